use std::cell::Cell;
use std::cmp::Ordering;

/// Compared by its time alone, and never cloned.
#[derive(Debug)]
struct Tram {
    time: u32,
    line: char,
}

impl Ord for Tram {
    fn cmp(&self, other: &Self) -> Ordering {
        self.time.cmp(&other.time)
    }
}

impl PartialOrd for Tram {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Tram {
    fn eq(&self, other: &Self) -> bool {
        self.time == other.time
    }
}

impl Eq for Tram {}

/// Counts the items that are read. It stops the test, and does not hang, if something reads on and on.
fn counted(items: impl Iterator<Item = u32>, count: &Cell<usize>) -> impl Iterator<Item = u32> {
    items.inspect(|_| {
        count.set(count.get() + 1);
        assert!(count.get() < 1000, "far more items were read than were asked for");
    })
}

/// Every list of up to four of the numbers 0, 1 and 2.
fn short_lists() -> Vec<Vec<u32>> {
    let list = |length: u32, code: u32| (0..length).map(|place| code / 3_u32.pow(place) % 3).collect();
    (0..=4).flat_map(|length| (0..3_u32.pow(length)).map(move |code| list(length, code))).collect()
}

mod departures {
    use std::collections::VecDeque;

    use tram_board::Departures;

    fn small_timetables() -> impl Iterator<Item = (Departures, VecDeque<u32>)> {
        let bounds = (0..8).flat_map(|first| (0..12).map(move |last| (first, last)));
        bounds.flat_map(|(first, last)| {
            (1..5).map(move |every| {
                (Departures::new(first, last, every), (first..=last).step_by(every as usize).collect())
            })
        })
    }

    #[test]
    fn every_small_timetable_from_the_front() {
        for (mut departures, times) in small_timetables() {
            for time in times {
                assert_eq!(departures.next(), Some(time));
            }
            assert_eq!([departures.next(), departures.next()], [None, None]);
        }
    }

    #[test]
    fn the_two_ends_meet_once() {
        for turns in [0b0000, 0b0101, 0b1010, 0b0011] {
            for (mut departures, mut times) in small_timetables() {
                for turn in 0..14 {
                    if turns >> (turn % 4) & 1 == 1 {
                        assert_eq!(departures.next(), times.pop_front());
                    } else {
                        assert_eq!(departures.next_back(), times.pop_back());
                    }
                }
            }
        }
    }

    #[test]
    fn the_length_shrinks_from_either_end() {
        for (mut departures, times) in small_timetables() {
            for left in (0..=times.len()).rev() {
                assert_eq!(departures.size_hint(), (left, Some(left)));
                if left % 2 == 0 {
                    departures.next()
                } else {
                    departures.next_back()
                };
            }
            assert_eq!(departures.len(), 0);
        }
    }

    #[test]
    fn the_latest_times_do_not_overflow() {
        const END: u32 = u32::MAX;
        assert_eq!(Vec::from_iter(Departures::new(END - 4, END, 2).take(9)), [END - 4, END - 2, END]);
        assert_eq!(Vec::from_iter(Departures::new(7, END, END).take(9)), [7]);
        assert_eq!(Vec::from_iter(Departures::new(0, END, END).rev().take(9)), [END, 0]);
    }

    #[test]
    fn a_huge_timetable_is_not_stored() {
        let mut departures = Departures::new(0, u32::MAX, 1);
        assert_eq!(departures.len() as u64, 1 << 32);
        assert_eq!([departures.next(), departures.next_back()], [Some(0), Some(u32::MAX)]);
    }
}

mod merging {
    use std::cell::Cell;

    use tram_board::merge;

    use super::{Tram, counted, short_lists};

    #[test]
    fn every_pair_of_short_lists() {
        let sorted: Vec<_> = short_lists().into_iter().filter(|list| list.is_sorted()).collect();
        for (left, right) in sorted.iter().flat_map(|left| sorted.iter().map(move |right| (left, right))) {
            let mut all: Vec<_> = left.iter().chain(right).collect();
            all.sort();
            assert_eq!(Vec::from_iter(merge(left.iter(), right.iter()).take(9)), all);
        }
    }

    #[test]
    fn the_left_goes_first_in_a_tie() {
        let trams = |line, times: [u32; 4]| times.into_iter().map(move |time| Tram { time, line });
        let merged = merge(trams('L', [1, 3, 3, 6]), trams('R', [0, 3, 3, 6]));
        assert_eq!(String::from_iter(merged.map(|tram| tram.line)), "RLLLRRLR");
    }

    #[test]
    fn endless_lines_are_read_only_as_needed() {
        let (left, right) = (Cell::new(0), Cell::new(0));
        let mut merged = merge(counted((0..).step_by(2), &left), counted(5.., &right));
        assert_eq!((left.get(), right.get()), (0, 0));
        assert_eq!([(); 4].map(|()| merged.next().unwrap()), [0, 2, 4, 5]);
        assert!(left.get() <= 4 && right.get() <= 2, "{left:?} and {right:?} items were read");
    }

    #[test]
    fn the_size_counts_items_in_hand() {
        let mut merged = merge([1, 2, 8].into_iter(), [4, 5].into_iter());
        for left in (0..=5).rev() {
            assert_eq!(merged.size_hint(), (left, Some(left)));
            merged.next();
        }
        assert_eq!(merge(0..3, (0..4).filter(|time| *time > 1)).size_hint(), (3, Some(7)));
    }

    #[test]
    fn a_size_may_be_too_large_to_tell() {
        assert_eq!(merge(0_usize.., 0..5).size_hint(), (usize::MAX, None));
        assert_eq!(merge(0..5, 0_usize..).size_hint(), (usize::MAX, None));
        assert_eq!(merge(0..usize::MAX, 0..5).size_hint(), (usize::MAX, None));
    }
}

mod bunching {
    use std::cell::Cell;

    use tram_board::bunches;

    use super::{Tram, counted, short_lists};

    #[test]
    fn every_short_list() {
        for list in short_lists() {
            let runs: Vec<_> = list.chunk_by(|a, b| a == b).map(|run| (&run[0], run.len())).collect();
            assert_eq!(Vec::from_iter(bunches(list.iter()).take(9)), runs);
        }
    }

    #[test]
    fn a_bunch_is_known_by_its_first_item() {
        let trams = [(3, 'a'), (3, 'b'), (5, 'c'), (5, 'd'), (5, 'e')].map(|(time, line)| Tram { time, line });
        let found = bunches(trams.into_iter()).map(|(tram, length)| (tram.line, length));
        assert_eq!(Vec::from_iter(found), [('a', 2), ('c', 3)]);
    }

    #[test]
    fn an_endless_line_is_read_only_as_needed() {
        let read = Cell::new(0);
        let mut found = bunches(counted((0..).map(|minute| minute / 3), &read));
        assert_eq!(read.get(), 0);
        assert_eq!([found.next(), found.next()], [Some((0, 3)), Some((1, 3))]);
        assert_eq!(read.get(), 7);
    }

    #[test]
    fn a_long_bunch_is_counted() {
        assert_eq!(Vec::from_iter(bunches(std::iter::repeat_n('x', 300_000))), [('x', 300_000)]);
    }
}
