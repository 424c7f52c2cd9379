mod cooking {
    use soup_kitchen::cook_all;

    #[test]
    fn each_order_gets_its_soup() {
        let soups = cook_all(vec!["leek", "pea", "miso"], 2, |order| format!("{order} soup"));
        assert_eq!(soups, ["leek soup", "pea soup", "miso soup"]);
    }
}

mod together {
    use std::sync::Barrier;

    use soup_kitchen::cook_all;

    /// No order is done until all three have begun, so this never ends unless they are cooked at once.
    #[test]
    fn three_cooks_work_at_once() {
        let all_have_begun = Barrier::new(3);
        let cook = |order| {
            all_have_begun.wait();
            order * 10
        };
        assert_eq!(cook_all(vec![1, 2, 3], 3, cook), [10, 20, 30]);
    }
}

mod serving {
    use soup_kitchen::Hatch;

    #[test]
    fn the_oldest_bowl_is_taken_first() {
        let hatch = Hatch::new(2);
        assert_eq!([hatch.put("leek"), hatch.put("pea")], [Ok(()), Ok(())]);
        assert_eq!([hatch.take(), hatch.take()], [Some("leek"), Some("pea")]);
    }

    #[test]
    fn a_closed_hatch_gives_the_bowl_back() {
        let hatch = Hatch::new(2);
        hatch.close();
        assert_eq!(hatch.put("leek"), Err("leek"));
        assert_eq!(hatch.take(), None);
    }
}

mod waiting {
    use std::sync::Arc;
    use std::thread;
    use std::time::Duration;

    use soup_kitchen::Hatch;

    #[test]
    fn a_waiter_waits_for_a_bowl() {
        let hatch = Arc::new(Hatch::new(1));
        let shared = Arc::clone(&hatch);
        let waiter = thread::spawn(move || shared.take());
        while hatch.waiting() == 0 {
            assert!(!waiter.is_finished(), "`take` did not wait at an empty hatch");
            thread::sleep(Duration::from_millis(1));
        }
        assert_eq!(hatch.put("miso"), Ok(()));
        assert_eq!(waiter.join().unwrap(), Some("miso"));
    }
}
