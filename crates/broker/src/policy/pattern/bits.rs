//! A set of numbers below 256: bytes, or positions in a name.

use std::ops::{BitAnd, BitOr, Not};

#[derive(Clone, Copy, PartialEq)]
pub struct Bits([u64; 4]);

impl Bits {
    pub const NONE: Self = Self([0; 4]);

    pub fn of(number: u8) -> Self {
        [number].into_iter().collect()
    }

    /// From 0 to `last`.
    pub fn up_to(last: u8) -> Self {
        let ones = |word: usize| (usize::from(last) + 1).saturating_sub(word * 64).min(64);
        Self(std::array::from_fn(|word| {
            ((1u128 << ones(word)) - 1) as u64
        }))
    }

    pub fn contains(self, number: u8) -> bool {
        self.0[usize::from(number / 64)] >> (number % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn includes(&self, other: &Self) -> bool {
        let ([a, b, c, d], [e, f, g, h]) = (&self.0, &other.0);
        (e & !a) | (f & !b) | (g & !c) | (h & !d) == 0
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn iter(mut self) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || {
            let word = self.0.iter().position(|word| *word != 0)?;
            let bit = self.0[word].trailing_zeros();
            self.0[word] ^= 1 << bit;
            Some(word as u8 * 64 + bit as u8)
        })
    }
}

impl FromIterator<u8> for Bits {
    fn from_iter<I: IntoIterator<Item = u8>>(numbers: I) -> Self {
        let mut bits = Self::NONE;
        for number in numbers {
            bits.0[usize::from(number / 64)] |= 1 << (number % 64);
        }
        bits
    }
}

impl BitOr for Bits {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for Bits {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Not for Bits {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
