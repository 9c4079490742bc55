//! Vectors of 32-bit lanes, for searches that keep one node in each lane.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod single;
#[cfg(test)]
mod tests;

use super::tokens::Token;

/// The most lanes that any back end has.
pub(crate) const MAX_WIDTH: usize = 16;

/// What the vector search needs from an instruction set. Operations work lane by lane.
pub(crate) trait Lanes: Token {
    /// Lanes in a vector.
    const WIDTH: usize;

    type Vector: Copy;

    /// A set of lanes.
    type Mask: Copy;

    /// A mask, prepared for [`pack`](Lanes::pack).
    type Packing: Copy;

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

    /// `a << by`, for `by` below 32.
    fn shift_left(self, a: Self::Vector, by: Self::Vector) -> Self::Vector;

    /// `a >> by`, for `by` below 32.
    fn shift_right(self, a: Self::Vector, by: Self::Vector) -> Self::Vector;

    /// The lanes in which `a` is not zero.
    fn nonzero(self, a: Self::Vector) -> Self::Mask;

    /// The lanes that are in both masks.
    fn both(self, a: Self::Mask, b: Self::Mask) -> Self::Mask;

    /// Prepares to pack the lanes of `mask`, and counts them.
    fn packing(self, mask: Self::Mask) -> (Self::Packing, usize);

    /// Moves the chosen lanes to the front, in order. The other lanes hold anything.
    fn pack(self, a: Self::Vector, packing: Self::Packing) -> Self::Vector;

    /// The lanes of `a` and `b` by turns, in two vectors.
    fn zip(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
}
