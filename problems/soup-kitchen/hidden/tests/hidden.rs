mod cooking {
    use std::collections::HashSet;
    use std::panic::catch_unwind;
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::{Condvar, Mutex};
    use std::thread;
    use std::time::Duration;

    use soup_kitchen::cook_all;

    #[test]
    fn any_number_of_orders_suits_any_number_of_cooks() {
        for (orders, cooks) in [(0, 1), (0, 3), (1, 1), (1, 4), (5, 1), (7, 3), (8, 4)] {
            assert_eq!(
                cook_all((0..orders).collect(), cooks, |order| 100 - order),
                Vec::from_iter((101 - orders..=100).rev())
            );
        }
    }

    #[test]
    fn each_order_is_cooked_once() {
        let times = [const { AtomicUsize::new(0) }; 40];
        let before = cook_all(times.iter().collect(), 4, |times| times.fetch_add(1, Ordering::SeqCst));
        assert_eq!(before, [0; 40]);
        assert_eq!(times.map(AtomicUsize::into_inner), [1; 40]);
    }

    /// The first orders linger, which gives a thread too many its chance. A right answer passes however long they take.
    #[test]
    fn there_are_no_more_threads_than_cooks() {
        for cooks in [1, 3] {
            let (begun, changed) = (Mutex::new(0), Condvar::new());
            let cook = |()| {
                let mut begun = begun.lock().unwrap();
                *begun += 1;
                changed.notify_all();
                drop(changed.wait_timeout_while(begun, Duration::from_millis(50), |begun| *begun <= cooks));
                thread::current().id()
            };
            let threads: HashSet<_> = cook_all(vec![(); 12], cooks, cook).into_iter().collect();
            assert!((1..=cooks).contains(&threads.len()), "{} threads did the work of {cooks}", threads.len());
        }
    }

    #[test]
    fn a_cooks_panic_is_passed_on() {
        assert_eq!(cook_all(vec![1], 2, |order| order), [1]);
        assert!(catch_unwind(|| cook_all(vec![1, 2, 3], 2, |order| assert_ne!(order, 2))).is_err());
    }
}

mod together {
    use std::sync::{Barrier, Condvar, Mutex};

    use soup_kitchen::cook_all;

    #[test]
    fn every_cook_goes_on_to_another_order() {
        let all_have_begun = Barrier::new(4);
        let cook = |order| {
            all_have_begun.wait();
            order
        };
        assert_eq!(cook_all((0..12).collect(), 4, cook), Vec::from_iter(0..12));
    }

    /// The slow order ends only after all the others, and its result must still be in its place.
    #[test]
    fn a_slow_order_holds_up_no_other() {
        for slow in [0, 3] {
            let (done, changed) = (Mutex::new(0), Condvar::new());
            let cook = |order| {
                if order == slow {
                    drop(changed.wait_while(done.lock().unwrap(), |done| *done < 9));
                } else {
                    *done.lock().unwrap() += 1;
                    changed.notify_all();
                }
                order
            };
            assert_eq!(cook_all((0..10).collect(), 2, cook), Vec::from_iter(0..10));
        }
    }
}

mod serving {
    use soup_kitchen::Hatch;

    #[test]
    fn taking_makes_room() {
        let hatch = Hatch::new(3);
        assert_eq!([hatch.put(0), hatch.put(1)], [Ok(()), Ok(())]);
        for bowl in 2..20 {
            assert_eq!((hatch.put(bowl), hatch.take()), (Ok(()), Some(bowl - 2)));
        }
        assert_eq!(hatch.waiting(), 0);
    }

    #[test]
    fn closing_loses_no_soup() {
        let hatch = Hatch::new(2);
        assert_eq!([hatch.put(1), hatch.put(2)], [Ok(()), Ok(())]);
        hatch.close();
        assert_eq!([hatch.take(), hatch.take(), hatch.take(), hatch.take()], [Some(1), Some(2), None, None]);
    }

    #[test]
    fn a_full_hatch_that_is_closed_refuses_at_once() {
        let hatch = Hatch::new(1);
        assert_eq!(hatch.put(1), Ok(()));
        hatch.close();
        hatch.close();
        assert_eq!((hatch.put(2), hatch.waiting()), (Err(2), 0));
    }
}

mod waiting {
    use std::sync::Arc;
    use std::thread::{self, JoinHandle};
    use std::time::Duration;

    use soup_kitchen::Hatch;

    type Shared = Arc<Hatch<u32>>;

    fn start<R: Send + 'static>(hatch: &Shared, work: impl FnOnce(Shared) -> R + Send + 'static) -> JoinHandle<R> {
        let hatch = Arc::clone(hatch);
        thread::spawn(move || work(hatch))
    }

    /// However long that takes. The nap only spares the processor.
    fn until_blocked<R>(hatch: &Shared, threads: &[JoinHandle<R>]) {
        while hatch.waiting() < threads.len() {
            assert!(!threads.iter().any(JoinHandle::is_finished), "a thread did not wait");
            thread::sleep(Duration::from_millis(1));
        }
        assert_eq!(hatch.waiting(), threads.len());
    }

    #[test]
    fn a_cook_waits_for_room() {
        let hatch = Arc::new(Hatch::new(2));
        assert_eq!([hatch.put(1), hatch.put(2)], [Ok(()), Ok(())]);
        let cooks = [start(&hatch, |hatch| hatch.put(3))];
        until_blocked(&hatch, &cooks);
        assert_eq!(hatch.take(), Some(1));
        assert_eq!(cooks.map(|cook| cook.join().unwrap()), [Ok(())]);
        assert_eq!((hatch.take(), hatch.take(), hatch.waiting()), (Some(2), Some(3), 0));
    }

    #[test]
    fn closing_wakes_every_waiter() {
        let hatch = Arc::new(Hatch::new(1));
        let waiters = [(); 3].map(|()| start(&hatch, |hatch| hatch.take()));
        until_blocked(&hatch, &waiters);
        hatch.close();
        assert_eq!(waiters.map(|waiter| waiter.join().unwrap()), [None; 3]);
        assert_eq!(hatch.waiting(), 0);
    }

    #[test]
    fn closing_gives_every_cook_their_bowl_back() {
        let hatch = Arc::new(Hatch::new(1));
        assert_eq!(hatch.put(1), Ok(()));
        let cooks = [2, 3, 4].map(|bowl| start(&hatch, move |hatch| hatch.put(bowl)));
        until_blocked(&hatch, &cooks);
        hatch.close();
        assert_eq!(cooks.map(|cook| cook.join().unwrap()), [Err(2), Err(3), Err(4)]);
    }

    #[test]
    fn in_a_rush_every_bowl_is_served_once() {
        let hatch = Arc::new(Hatch::new(1));
        let waiters = [(); 3].map(|()| start(&hatch, |hatch| [(); 50].map(|()| hatch.take())));
        until_blocked(&hatch, &waiters);
        let cooks = [0, 50, 100]
            .map(|first| start(&hatch, move |hatch| (first..first + 50).all(|bowl| hatch.put(bowl).is_ok())));
        let mut served = waiters.map(|waiter| waiter.join().unwrap()).concat();
        served.sort();
        assert_eq!(served, Vec::from_iter((0..150).map(Some)));
        assert_eq!(cooks.map(|cook| cook.join().unwrap()), [true; 3]);
    }
}
