//! One token for each back end: a value without contents, which proves that the CPU has its
//! instructions.
//!
//! Only this file can make an x86 token, and it asks the CPU first. Every unsafe block in the
//! vector traits rests on that, so the traits themselves are safe to use.

#[cfg(target_arch = "x86_64")]
pub(crate) use x86::{Avx2, Avx512};

pub(crate) trait Token: Copy {
    /// Runs `hot_loop` in a function that is compiled with this back end's instructions.
    ///
    /// The closure and all that it calls must be `#[inline(always)]`. What is not inlined is
    /// compiled without those instructions, and is many times slower.
    fn enable<R>(self, hot_loop: impl FnOnce() -> R) -> R;
}

/// Plain words, on any CPU.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Token for Portable {
    #[inline(never)]
    fn enable<R>(self, hot_loop: impl FnOnce() -> R) -> R {
        hot_loop()
    }
}

/// NEON. The type exists only where the target always has it.
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon;

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
impl Token for Neon {
    #[inline(always)]
    fn enable<R>(self, hot_loop: impl FnOnce() -> R) -> R {
        Portable.enable(hot_loop)
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86 {
    use super::Token;
    use crate::simd::Simd;

    /// AVX2, with BMI1, BMI2 and POPCNT.
    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Avx2(());

    impl Avx2 {
        pub fn detect() -> Option<Self> {
            Simd::Avx2.is_available().then_some(Avx2(()))
        }
    }

    impl Token for Avx2 {
        #[inline(always)]
        fn enable<R>(self, hot_loop: impl FnOnce() -> R) -> R {
            // SAFETY: `detect` found these features before it made `self`.
            unsafe { with_avx2(hot_loop) }
        }
    }

    /// All that [`Avx2`] proves, and AVX-512 F and BW. `POPCOUNT` adds BITALG and VPOPCNTDQ, which
    /// count the bits in lanes of every width, and VBMI and GFNI, which came with them.
    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Avx512<const POPCOUNT: bool>(());

    impl<const POPCOUNT: bool> Avx512<POPCOUNT> {
        pub fn detect() -> Option<Self> {
            let has_popcount = is_x86_feature_detected!("avx512bitalg")
                && is_x86_feature_detected!("avx512vpopcntdq")
                && is_x86_feature_detected!("avx512vbmi")
                && is_x86_feature_detected!("gfni");
            (Simd::Avx512.is_available() && (has_popcount || !POPCOUNT)).then_some(Avx512(()))
        }

        #[inline(always)]
        pub fn avx2(self) -> Avx2 {
            Avx2(())
        }
    }

    impl<const POPCOUNT: bool> Token for Avx512<POPCOUNT> {
        #[inline(always)]
        fn enable<R>(self, hot_loop: impl FnOnce() -> R) -> R {
            // SAFETY: `detect` found these features before it made `self`.
            unsafe { if POPCOUNT { with_popcount(hot_loop) } else { with_avx512(hot_loop) } }
        }
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn with_avx2<R>(hot_loop: impl FnOnce() -> R) -> R {
        hot_loop()
    }

    #[target_feature(enable = "avx512f,avx512bw,bmi1,bmi2,popcnt")]
    fn with_avx512<R>(hot_loop: impl FnOnce() -> R) -> R {
        hot_loop()
    }

    #[target_feature(enable = "avx512f,avx512bw,bmi1,bmi2,popcnt")]
    #[target_feature(enable = "avx512bitalg,avx512vpopcntdq,avx512vbmi,gfni")]
    fn with_popcount<R>(hot_loop: impl FnOnce() -> R) -> R {
        hot_loop()
    }
}
