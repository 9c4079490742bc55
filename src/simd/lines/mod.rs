//! The operations of the split engine's join, on lines of 512 bits.
//!
//! Every back end works on whole lines, in as many registers as that takes, so the join and its
//! data have one shape everywhere. A back end's value proves that the CPU has its instructions.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod portable;
#[cfg(test)]
mod tests;

use bytemuck::{Pod, Zeroable};

use super::Simd;

/// One cache line: 512 bits, 64 bytes, 32 halves of 16 bits, or 8 words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line(pub [u64; 8]);

pub(crate) type Quarter = [u64; 2];

impl Line {
    #[inline(always)]
    pub fn quarter(&self, index: usize) -> &Quarter {
        &self.0.as_chunks().0[index]
    }
}

// The join reads the same line as words, halves and bytes.
const _: () = assert!(cfg!(target_endian = "little"), "nq-par needs a little-endian CPU");

pub(crate) trait Backend: Copy {
    /// A line in registers.
    type V: Copy;

    /// Whether there are registers enough to work on two lines side by side.
    const TWO_LINES: bool;
    /// Whether [`popcount_bytes`](Self::popcount_bytes) is a single instruction.
    const NATIVE_POPCOUNT: bool;

    /// Runs `hot_loop`, which must be `#[inline(always)]`, with these instructions enabled.
    fn enable<R>(self, hot_loop: impl FnOnce() -> R) -> R;

    fn load(self, line: &Line) -> Self::V;
    fn store(self, v: Self::V) -> Line;

    fn and(self, a: Self::V, b: Self::V) -> Self::V;
    fn or(self, a: Self::V, b: Self::V) -> Self::V;
    fn xor(self, a: Self::V, b: Self::V) -> Self::V;

    fn popcount_bytes(self, v: Self::V) -> Self::V;
    /// Saturates at 255.
    fn add_bytes(self, a: Self::V, b: Self::V) -> Self::V;
    fn max_bytes(self, a: Self::V, b: Self::V) -> Self::V;
    /// Wraps.
    fn add_halves(self, a: Self::V, b: Self::V) -> Self::V;
    /// The low byte and the high byte of each half, both widened to halves.
    fn split_halves(self, v: Self::V) -> [Self::V; 2];
    /// Within each quarter, half j of line i becomes half i of line j.
    fn transpose_halves(self, lines: &mut [Line; 8]);
    fn load_quarters(self, quarters: [&Quarter; 4]) -> Self::V;

    /// Bit i says that word i is not zero.
    fn nonzero_words(self, v: Self::V) -> u8;

    /// Writes the `words` whose `masks` miss `taken` to the front of `out`, and anything behind
    /// them. Returns how many they are.
    #[inline(always)]
    fn keep_words(self, words: &Line, masks: &Line, taken: u64, out: &mut [u64; 8]) -> usize {
        let mut kept = 0;
        for (word, mask) in words.0.iter().zip(&masks.0) {
            out[kept] = *word;
            kept += usize::from(mask & taken == 0);
        }
        kept
    }

    #[inline(always)]
    fn splat(self, word: u64) -> Self::V {
        self.load(&Line([word; 8]))
    }

    #[inline(always)]
    fn load_words(self, words: &[u64; 8]) -> Self::V {
        self.load(&Line(*words))
    }

    /// Byte `index` of `word`, one of its low seven, times the words in `LINES` lines.
    #[inline(always)]
    fn byte_times<const LINES: usize>(self, word: u64, index: usize) -> usize {
        usize::from((word >> (8 * index)) as u8) * 8 * LINES
    }

    #[inline(always)]
    fn any(self, v: Self::V) -> bool {
        self.nonzero_words(v) != 0
    }

    /// The bits of `set` where `mask` has ones, and those of `clear` elsewhere.
    #[inline(always)]
    fn select(self, mask: Self::V, set: Self::V, clear: Self::V) -> Self::V {
        self.xor(clear, self.and(mask, self.xor(set, clear)))
    }

    /// A full adder on each bit: `[sum, carry]`.
    #[inline(always)]
    fn add_bits(self, a: Self::V, b: Self::V, c: Self::V) -> [Self::V; 2] {
        let odd = self.xor(a, b);
        [self.xor(odd, c), self.or(self.and(a, b), self.and(odd, c))]
    }
}

/// [`Backend::transpose_halves`] for registers of type `R`, from an instruction that makes
/// `a0 b0 a1 b1 a2 b2 a3 b3` and `a4 b4 .. a7 b7` of each quarter.
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
#[inline(always)]
fn transpose_by_interleaving<R: Pod, const PARTS: usize>(
    lines: &mut [[R; PARTS]; 8],
    interleave: impl Fn(R, R) -> [R; 2],
) {
    // One part at a time, so that all eight rows stay in registers.
    #[allow(clippy::needless_range_loop, reason = "it is the second index")]
    for part in 0..PARTS {
        let mut rows = [R::zeroed(); 8];
        for i in 0..8 {
            rows[i] = lines[i][part];
        }
        for _ in 0..3 {
            let before = rows;
            for i in 0..4 {
                [rows[2 * i], rows[2 * i + 1]] = interleave(before[i], before[i + 4]);
            }
        }
        for i in 0..8 {
            lines[i][part] = rows[i];
        }
    }
}

/// Work that is written once for all back ends.
pub(crate) trait Kernel {
    type Output;
    fn run<B: Backend>(self, backend: B) -> Self::Output;
}

/// A back end that this CPU has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum AnyBackend {
    #[cfg(target_arch = "x86_64")]
    Avx512Popcount(avx512::Avx512<true>),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512<false>),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon(neon::Neon),
    Portable(portable::Portable),
}

impl AnyBackend {
    /// The fastest form of `simd`, or plain words if this CPU lacks it.
    pub fn new(simd: Simd) -> AnyBackend {
        Self::forms(simd).next().unwrap_or(AnyBackend::Portable(portable::Portable))
    }

    /// Every form of `simd` that this CPU has, fastest first.
    pub fn forms(simd: Simd) -> impl Iterator<Item = AnyBackend> {
        let forms = match simd {
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => [
                avx512::Avx512::detect().map(AnyBackend::Avx512Popcount),
                avx512::Avx512::detect().map(AnyBackend::Avx512),
            ],
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => [avx2::Avx2::detect().map(AnyBackend::Avx2), None],
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Simd::Neon => [Some(AnyBackend::Neon(neon::Neon)), None],
            Simd::Portable => [Some(AnyBackend::Portable(portable::Portable)), None],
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

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            #[cfg(target_arch = "x86_64")]
            AnyBackend::Avx512Popcount(backend) => kernel.run(backend),
            #[cfg(target_arch = "x86_64")]
            AnyBackend::Avx512(backend) => kernel.run(backend),
            #[cfg(target_arch = "x86_64")]
            AnyBackend::Avx2(backend) => kernel.run(backend),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            AnyBackend::Neon(backend) => kernel.run(backend),
            AnyBackend::Portable(backend) => kernel.run(backend),
        }
    }
}
