//! Pairs off two lists whose items need only be close. Sorting cannot, as a small error may swap two rows.

use std::collections::{BTreeSet, VecDeque};

/// Whether each of `count` left items can have a right item of its own that fits.
/// It is quick when both sides are in nearly the same order.
pub fn has_perfect_pairing(count: usize, fits: &dyn Fn(usize, usize) -> bool) -> bool {
    let mut pairing = Pairing { left_of: vec![None; count], right_of: vec![None; count], free: (0..count).collect() };
    (0..count).all(|left| pairing.place(left, fits))
}

struct Pairing {
    left_of: Vec<Option<usize>>,
    right_of: Vec<Option<usize>>,
    /// The right items that have no partner yet.
    free: BTreeSet<usize>,
}

impl Pairing {
    fn place(&mut self, left: usize, fits: &dyn Fn(usize, usize) -> bool) -> bool {
        match self.free.iter().copied().find(|right| fits(left, *right)) {
            Some(right) => {
                self.join(left, right);
                true
            }
            None => self.make_room(left, fits),
        }
    }

    /// Looks breadth first for a chain of partners that can each move on to another.
    fn make_room(&mut self, start: usize, fits: &dyn Fn(usize, usize) -> bool) -> bool {
        let mut reached_from = vec![start; self.left_of.len()];
        let (mut unseen, mut queue) = (Vec::from_iter(0..self.left_of.len()), VecDeque::from([start]));
        while let Some(left) = queue.pop_front() {
            for right in unseen.extract_if(.., |right| fits(left, *right)) {
                reached_from[right] = left;
                let Some(partner) = self.left_of[right] else {
                    let mut vacant = Some(right);
                    while let Some(right) = vacant {
                        vacant = self.join(reached_from[right], right);
                    }
                    return true;
                };
                queue.push_back(partner);
            }
        }
        false
    }

    /// Returns the partner that `left` had before.
    fn join(&mut self, left: usize, right: usize) -> Option<usize> {
        self.free.remove(&right);
        self.left_of[right] = Some(left);
        self.right_of[left].replace(right)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_trying_every_pairing_of_four() {
        fn by_force(left: usize, taken: u32, fits: &dyn Fn(usize, usize) -> bool) -> bool {
            let is_open = |right: &usize| taken >> right & 1 == 0 && fits(left, *right);
            left == 4 || (0..4).filter(is_open).any(|right| by_force(left + 1, taken | 1 << right, fits))
        }
        for table in 0..=u16::MAX {
            let fits = |left: usize, right: usize| table >> (4 * left + right) & 1 == 1;
            assert_eq!(has_perfect_pairing(4, &fits), by_force(0, 0, &fits), "{table:016b}");
        }
    }
}
