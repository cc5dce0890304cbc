//! Stands in for the `rand` crate that LeetCode offers: the calls that solutions make, under the names of its versions
//! 0.8 and 0.9. A generator without a stated seed draws from the harness, which is seeded for each case.
use std::ops::{Range, RangeInclusive};

pub mod prelude {
    pub use crate::{random, rngs::*, seq::*, thread_rng, Rng, RngCore, SeedableRng};
}

pub use {thread_rng as rng, Rng as RngCore};

pub fn thread_rng() -> rngs::ThreadRng {
    rngs::ThreadRng
}

pub fn random<T: Random>() -> T {
    thread_rng().gen()
}

pub fn random_range<T>(range: impl SampleRange<T>) -> T {
    thread_rng().gen_range(range)
}

pub trait Rng {
    fn next_u64(&mut self) -> u64;

    fn next_u32(&mut self) -> u32 {
        self.gen()
    }
    fn gen<T: Random>(&mut self) -> T {
        T::from_bits(self.next_u64())
    }
    fn gen_range<T, R: SampleRange<T>>(&mut self, range: R) -> T {
        range.pick(self.next_u64())
    }
    fn gen_bool(&mut self, probability: f64) -> bool {
        self.gen::<f64>() < probability
    }
    fn random<T: Random>(&mut self) -> T {
        self.gen()
    }
    fn random_range<T, R: SampleRange<T>>(&mut self, range: R) -> T {
        self.gen_range(range)
    }
    fn random_bool(&mut self, probability: f64) -> bool {
        self.gen_bool(probability)
    }
}

impl<R: Rng + ?Sized> Rng for &mut R {
    fn next_u64(&mut self) -> u64 {
        (**self).next_u64()
    }
}

pub trait SeedableRng: Sized {
    fn seed_from_u64(seed: u64) -> Self;

    fn from_entropy() -> Self {
        Self::seed_from_u64(random())
    }
    fn from_os_rng() -> Self {
        Self::from_entropy()
    }
}

pub trait Random {
    fn from_bits(bits: u64) -> Self;
}

pub trait Uniform: Sized {
    fn between(low: Self, high: Self, inclusive: bool, bits: u64) -> Self;
}

pub trait SampleRange<T> {
    fn pick(self, bits: u64) -> T;
}

impl<T: Uniform> SampleRange<T> for Range<T> {
    fn pick(self, bits: u64) -> T {
        T::between(self.start, self.end, false, bits)
    }
}

impl<T: Uniform> SampleRange<T> for RangeInclusive<T> {
    fn pick(self, bits: u64) -> T {
        let (low, high) = self.into_inner();
        T::between(low, high, true, bits)
    }
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Random for $type {
            fn from_bits(bits: u64) -> Self {
                bits as Self
            }
        }
        impl Uniform for $type {
            fn between(low: Self, high: Self, inclusive: bool, bits: u64) -> Self {
                let count = high as i128 - low as i128 + inclusive as i128;
                assert!(count > 0, "cannot sample empty range");
                (low as i128 + (bits as u128 * count as u128 >> 64) as i128) as Self
            }
        }
    )*};
}
integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

macro_rules! floats {
    ($($type:ty)*) => {$(
        impl Random for $type {
            fn from_bits(bits: u64) -> Self {
                (bits >> (64 - Self::MANTISSA_DIGITS)) as Self / (1u64 << Self::MANTISSA_DIGITS) as Self
            }
        }
        impl Uniform for $type {
            fn between(low: Self, high: Self, _inclusive: bool, bits: u64) -> Self {
                low + (high - low) * <Self as Random>::from_bits(bits)
            }
        }
    )*};
}
floats!(f32 f64);

impl Random for bool {
    fn from_bits(bits: u64) -> Self {
        bits >> 63 == 1
    }
}

pub mod rngs {
    pub use StdRng as SmallRng;

    extern "C" {
        fn getrandom(buffer: *mut u8, length: usize, flags: u32) -> isize;
    }

    #[derive(Clone, Debug, Default)]
    pub struct ThreadRng;

    impl crate::Rng for ThreadRng {
        fn next_u64(&mut self) -> u64 {
            let mut bytes = [0; 8];
            unsafe { getrandom(bytes.as_mut_ptr(), bytes.len(), 0) };
            u64::from_le_bytes(bytes)
        }
    }

    /// A 128-bit linear congruential generator.
    #[derive(Clone, Debug)]
    pub struct StdRng(u128);

    impl crate::SeedableRng for StdRng {
        fn seed_from_u64(seed: u64) -> Self {
            Self(seed.into())
        }
    }

    impl crate::Rng for StdRng {
        fn next_u64(&mut self) -> u64 {
            self.0 = self.0.wrapping_add(1).wrapping_mul(0x2360ed051fc65da44385df649fccf645);
            (self.0 >> 64) as u64
        }
    }
}

pub mod seq {
    pub use SliceRandom as IndexedRandom;

    use crate::Rng;

    pub trait SliceRandom<T> {
        fn choose<R: Rng + ?Sized>(&self, rng: &mut R) -> Option<&T>;
        fn choose_multiple<R: Rng + ?Sized>(&self, rng: &mut R, amount: usize) -> std::vec::IntoIter<&T>;
        fn shuffle<R: Rng + ?Sized>(&mut self, rng: &mut R);
    }

    impl<T> SliceRandom<T> for [T] {
        fn choose<R: Rng + ?Sized>(&self, rng: &mut R) -> Option<&T> {
            self.get(rng.gen_range(0..self.len().max(1)))
        }
        fn choose_multiple<R: Rng + ?Sized>(&self, rng: &mut R, amount: usize) -> std::vec::IntoIter<&T> {
            self.iter().choose_multiple(rng, amount).into_iter()
        }
        fn shuffle<R: Rng + ?Sized>(&mut self, rng: &mut R) {
            for last in (1..self.len()).rev() {
                self.swap(last, rng.gen_range(0..=last));
            }
        }
    }

    pub trait IteratorRandom: Iterator + Sized {
        fn choose<R: Rng + ?Sized>(self, rng: &mut R) -> Option<Self::Item> {
            self.choose_multiple(rng, 1).pop()
        }
        fn choose_multiple<R: Rng + ?Sized>(self, rng: &mut R, amount: usize) -> Vec<Self::Item> {
            let mut items: Vec<_> = self.collect();
            items.shuffle(rng);
            items.truncate(amount);
            items
        }
    }

    impl<I: Iterator> IteratorRandom for I {}
}
