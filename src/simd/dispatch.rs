//! The one place where a [`Simd`] chosen at run time becomes a token, and so a type.

use super::Simd;
use super::fields::Fields;
use super::lanes::Lanes;
use super::planes::Planes;
use super::slabs::Slabs;
use super::tokens::*;

/// A token with every vector trait. A new trait joins this list, in both places.
///
/// The traits share names such as `and`, so a kernel hands its token on to functions that ask for
/// just the trait that they use.
pub(crate) trait Backend: Slabs + Lanes + Fields + Planes {}

impl<T: Slabs + Lanes + Fields + Planes> Backend for T {}

/// Work that is written once for all back ends. Its hot loops go inside [`Token::enable`].
pub(crate) trait OnBackend {
    type Output;
    fn run<B: Backend>(self, backend: B) -> Self::Output;
}

/// A back end that this CPU has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum AnyBackend {
    #[cfg(target_arch = "x86_64")]
    Avx512Popcount(Avx512<true>),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512<false>),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon(Neon),
    Portable(Portable),
}

impl AnyBackend {
    /// The fastest form of `simd`, or plain words if this CPU lacks it.
    pub fn new(simd: Simd) -> AnyBackend {
        Self::forms(simd).next().unwrap_or(AnyBackend::Portable(Portable))
    }

    /// Every form of `simd` that this CPU has, fastest first.
    fn forms(simd: Simd) -> impl Iterator<Item = AnyBackend> {
        let forms = match simd {
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => [
                Avx512::detect().map(AnyBackend::Avx512Popcount),
                Avx512::detect().map(AnyBackend::Avx512),
            ],
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => [Avx2::detect().map(AnyBackend::Avx2), None],
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Simd::Neon => [Some(AnyBackend::Neon(Neon)), None],
            Simd::Portable => [Some(AnyBackend::Portable(Portable)), None],
            _ => [None, None],
        };
        forms.into_iter().flatten()
    }

    /// Every back end that a test can run here.
    #[cfg(test)]
    pub fn testable() -> impl Iterator<Item = AnyBackend> {
        Simd::testable().into_iter().flat_map(Self::forms)
    }

    pub fn simd(self) -> Simd {
        match self {
            #[cfg(target_arch = "x86_64")]
            AnyBackend::Avx512Popcount(_) | AnyBackend::Avx512(_) => Simd::Avx512,
            #[cfg(target_arch = "x86_64")]
            AnyBackend::Avx2(_) => Simd::Avx2,
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            AnyBackend::Neon(_) => Simd::Neon,
            AnyBackend::Portable(_) => Simd::Portable,
        }
    }

    pub fn run<W: OnBackend>(self, work: W) -> W::Output {
        match self {
            #[cfg(target_arch = "x86_64")]
            AnyBackend::Avx512Popcount(backend) => work.run(backend),
            #[cfg(target_arch = "x86_64")]
            AnyBackend::Avx512(backend) => work.run(backend),
            #[cfg(target_arch = "x86_64")]
            AnyBackend::Avx2(backend) => work.run(backend),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            AnyBackend::Neon(backend) => work.run(backend),
            AnyBackend::Portable(backend) => work.run(backend),
        }
    }
}
