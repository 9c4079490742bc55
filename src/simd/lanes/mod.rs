//! Vectors of 32-bit lanes, for the backtrack engine: one search node in each lane.
//!
//! A back end's value can be made only where the CPU has its instructions. Holding one is the
//! proof on which all of its unsafe blocks rest, so [`Lanes`] is safe to use.

mod avx2;
mod avx512;

pub(crate) use avx2::Avx2;
pub(crate) use avx512::Avx512;

/// The most lanes that any back end has.
pub(crate) const MAX_WIDTH: usize = 16;

/// Work that is written once for every back end.
pub(crate) trait Kernel {
    type Output;

    /// It must be `#[inline(always)]`, with all that it calls, to be compiled for `L`.
    fn run<L: Lanes>(self, lanes: L) -> Self::Output;
}

/// What the vector search needs from an instruction set. Operations work lane by lane.
pub(crate) trait Lanes: Copy {
    /// Lanes in a vector.
    const WIDTH: usize;

    type Vector: Copy;

    /// A set of lanes.
    type Mask: Copy;

    /// A mask, prepared for [`pack`](Lanes::pack).
    type Packing: Copy;

    /// Runs `kernel` in a function that is compiled with this back end's instructions.
    fn enter<K: Kernel>(self, kernel: K) -> K::Output;

    fn splat(self, value: u32) -> Self::Vector;

    /// The first `WIDTH` words of `from`.
    fn load(self, from: &[u32]) -> Self::Vector;

    /// Overwrites the first `WIDTH` words of `to`.
    fn store(self, vector: Self::Vector, to: &mut [u32]);

    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// `a & !b`.
    fn without(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// `a - 1`, wrapping.
    fn decrement(self, a: Self::Vector) -> Self::Vector;

    /// `a << 1`.
    fn shift_up(self, a: Self::Vector) -> Self::Vector;

    /// `a >> 1`.
    fn shift_down(self, a: Self::Vector) -> Self::Vector;

    /// The lanes in which `a` is not zero.
    fn nonzero(self, a: Self::Vector) -> Self::Mask;

    /// The lanes that are in both masks.
    fn both(self, a: Self::Mask, b: Self::Mask) -> Self::Mask;

    /// Prepares to pack the lanes of `mask`, and counts them.
    fn packing(self, mask: Self::Mask) -> (Self::Packing, usize);

    /// Moves the chosen lanes to the front, in order. The other lanes hold anything.
    fn pack(self, a: Self::Vector, packing: Self::Packing) -> Self::Vector;
}
