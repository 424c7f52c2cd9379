//! Iterators for the departure board of a tram stop.

/// The times from `first` as far as `last`, `every` apart.
pub struct Departures {}

impl Departures {
    pub fn new(first: u32, last: u32, every: u32) -> Self {
        todo!()
    }
}

impl Iterator for Departures {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        todo!()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        todo!()
    }
}

impl DoubleEndedIterator for Departures {
    fn next_back(&mut self) -> Option<u32> {
        todo!()
    }
}

impl ExactSizeIterator for Departures {}

pub struct Merge<L: Iterator, R: Iterator> {
    left: L,
    right: R,
}

/// One sorted sequence of two. Of equal items, those of `left` come first.
pub fn merge<L: Iterator, R: Iterator<Item = L::Item>>(left: L, right: R) -> Merge<L, R> {
    todo!()
}

impl<T: Ord, L: Iterator<Item = T>, R: Iterator<Item = T>> Iterator for Merge<L, R> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        todo!()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        todo!()
    }
}

pub struct Bunches<I: Iterator> {
    items: I,
}

/// Each run of equal neighbours, as its first item and its length.
pub fn bunches<I: Iterator>(items: I) -> Bunches<I> {
    todo!()
}

impl<T: PartialEq, I: Iterator<Item = T>> Iterator for Bunches<I> {
    type Item = (T, usize);

    fn next(&mut self) -> Option<(T, usize)> {
        todo!()
    }
}
