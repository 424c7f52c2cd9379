//! Random numbers. Only ChaCha's raw stream is stable across versions of its crate, so the rest is ours.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: [u64; 4]) -> Self {
        let mut bytes = [0; 32];
        bytes.copy_from_slice(seed.map(u64::to_le_bytes).as_flattened());
        Self(ChaCha8Rng::from_seed(bytes))
    }

    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// From 0 up to, but not including, `count`.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// Both ends included. `low` when the range is empty.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let span = if low < high { high.abs_diff(low) } else { 0 };
        let offset = if span < 1 << 32 {
            (u128::from(self.bits()) * (span + 1)) >> 64
        } else {
            let bits = u128::from(self.bits()) << 64 | u128::from(self.bits());
            span.checked_add(1).map_or(bits, |count| bits % count)
        };
        low.wrapping_add_unsigned(offset)
    }

    /// From 0 to `most`, with every number of binary digits as likely as any other.
    pub fn any_magnitude(&mut self, most: i128) -> i128 {
        let digits = self.below(128 - most.max(1).leading_zeros() as usize);
        let least = 1 << digits;
        self.between(least, least.saturating_mul(2).min(most).max(least)).min(most)
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
