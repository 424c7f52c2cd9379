impl CarouselHorse for Solution {
    fn find_horse(horses: &[u32], number: u32) -> Option<usize> {
        let first = horses[0];
        let drop = horses.partition_point(|&horse| horse >= first);
        if number >= first {
            horses[..drop].binary_search(&number).ok()
        } else {
            horses[drop..].binary_search(&number).ok().map(|at| drop + at)
        }
    }
}
