mod departures {
    use tram_board::Departures;

    #[test]
    fn trams_leave_at_even_steps() {
        assert_eq!(Vec::from_iter(Departures::new(5, 35, 10)), [5, 15, 25, 35]);
        assert_eq!(Vec::from_iter(Departures::new(0, 25, 10)), [0, 10, 20]);
    }

    #[test]
    fn the_last_trams_can_be_read_first() {
        assert_eq!(Vec::from_iter(Departures::new(5, 35, 10).rev().take(2)), [35, 25]);
    }

    #[test]
    fn the_length_is_what_is_left() {
        let mut departures = Departures::new(5, 35, 10);
        departures.next();
        assert_eq!(departures.len(), 3);
    }
}

mod merging {
    use tram_board::merge;

    #[test]
    fn two_lines_share_a_board() {
        assert_eq!(Vec::from_iter(merge([1, 4, 9].into_iter(), [2, 3, 10, 12].into_iter())), [1, 2, 3, 4, 9, 10, 12]);
    }

    #[test]
    fn the_size_is_the_sum() {
        assert_eq!(merge(0..3, 0..4).size_hint(), (7, Some(7)));
    }
}

mod bunching {
    use tram_board::bunches;

    #[test]
    fn equal_neighbours_are_counted() {
        assert_eq!(Vec::from_iter(bunches([4, 4, 7, 4].into_iter())), [(4, 2), (7, 1), (4, 1)]);
    }
}
