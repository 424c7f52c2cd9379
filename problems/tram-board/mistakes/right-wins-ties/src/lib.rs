//! Iterators for the departure board of a tram stop.

use std::iter::Peekable;
use std::ops::Range;

/// The times from `first` as far as `last`, `every` apart.
pub struct Departures {
    first: u32,
    every: u32,
    /// Of the departures that are left, counting from 0.
    positions: Range<usize>,
}

impl Departures {
    pub fn new(first: u32, last: u32, every: u32) -> Self {
        let count = last.checked_sub(first).map_or(0, |span| (span / every) as usize + 1);
        Self { first, every, positions: 0..count }
    }

    fn time(&self, position: usize) -> u32 {
        self.first + position as u32 * self.every
    }
}

impl Iterator for Departures {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        self.positions.next().map(|position| self.time(position))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.positions.size_hint()
    }
}

impl DoubleEndedIterator for Departures {
    fn next_back(&mut self) -> Option<u32> {
        self.positions.next_back().map(|position| self.time(position))
    }
}

impl ExactSizeIterator for Departures {}

pub struct Merge<L: Iterator, R: Iterator> {
    left: Peekable<L>,
    right: Peekable<R>,
}

/// One sorted sequence of two. Of equal items, those of `left` come first.
pub fn merge<L: Iterator, R: Iterator<Item = L::Item>>(left: L, right: R) -> Merge<L, R> {
    Merge { left: left.peekable(), right: right.peekable() }
}

impl<T: Ord, L: Iterator<Item = T>, R: Iterator<Item = T>> Iterator for Merge<L, R> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        match (self.left.peek(), self.right.peek()) {
            (Some(left), Some(right)) if right <= left => self.right.next(),
            (Some(_), _) => self.left.next(),
            (None, _) => self.right.next(),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let (left, right) = (self.left.size_hint(), self.right.size_hint());
        let most = left.1.zip(right.1).and_then(|(left, right)| left.checked_add(right));
        (left.0.saturating_add(right.0), most)
    }
}

pub struct Bunches<I: Iterator> {
    items: Peekable<I>,
}

/// Each run of equal neighbours, as its first item and its length.
pub fn bunches<I: Iterator>(items: I) -> Bunches<I> {
    Bunches { items: items.peekable() }
}

impl<T: PartialEq, I: Iterator<Item = T>> Iterator for Bunches<I> {
    type Item = (T, usize);

    fn next(&mut self) -> Option<(T, usize)> {
        let first = self.items.next()?;
        let mut length = 1;
        while self.items.next_if_eq(&first).is_some() {
            length += 1;
        }
        Some((first, length))
    }
}
