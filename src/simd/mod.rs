//! The instruction sets, and the only home of intrinsics.
//!
//! `tokens` has a type for each back end, and `dispatch` picks one at run time. Each folder holds
//! a small vector trait, and implements it on all of the tokens.

mod dispatch;
pub(crate) mod fields;
pub(crate) mod lanes;
pub(crate) mod planes;
mod prefetch;
pub(crate) mod slabs;
mod tokens;

use std::fmt;

pub(crate) use dispatch::{AnyBackend, Backend, OnBackend};
pub(crate) use prefetch::prefetch;

/// A set of vector instructions. It changes the speed of a count, never its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Simd {
    /// x86-64 with AVX-512 F and BW.
    Avx512,
    /// x86-64 with AVX2.
    Avx2,
    /// 64-bit Arm.
    Neon,
    /// Plain words, on any CPU.
    Portable,
}

impl Simd {
    /// All of them, fastest first, whether or not this CPU has them.
    pub const ALL: &[Simd] = &[Simd::Avx512, Simd::Avx2, Simd::Neon, Simd::Portable];

    /// The fastest one that this CPU has.
    pub fn best() -> Simd {
        Simd::ALL.iter().copied().find(|simd| simd.is_available()).unwrap_or(Simd::Portable)
    }

    /// Whether this CPU has these instructions.
    pub fn is_available(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => {
                Simd::Avx2.is_available()
                    && is_x86_feature_detected!("avx512f")
                    && is_x86_feature_detected!("avx512bw")
            }
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => {
                is_x86_feature_detected!("avx2")
                    && is_x86_feature_detected!("bmi1")
                    && is_x86_feature_detected!("bmi2")
                    && is_x86_feature_detected!("popcnt")
            }
            Simd::Neon => cfg!(all(target_arch = "aarch64", target_feature = "neon")),
            other => other == Simd::Portable,
        }
    }

    /// The back ends that a test can run here. It names the others, past the harness's capture.
    #[cfg(test)]
    pub(crate) fn testable() -> Vec<Simd> {
        use std::io::Write;
        static TOLD: std::sync::Once = std::sync::Once::new();
        let (here, missing): (Vec<_>, Vec<_>) = Simd::ALL.iter().partition(|s| s.is_available());
        TOLD.call_once(|| {
            let _ =
                writeln!(std::io::stderr(), "not tested, since this CPU lacks them: {missing:?}");
        });
        here
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Simd::Avx512 => "avx512",
            Simd::Avx2 => "avx2",
            Simd::Neon => "neon",
            Simd::Portable => "portable",
        })
    }
}
