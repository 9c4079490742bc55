//! Vectors of 16-bit fields, for the audit's search: one row of a sub-board in each field.

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod portable;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::{Pod, Zeroable};

use super::tokens::Token;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Sixteen(pub [u16; 16]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Eight(pub [u16; 8]);

/// Which eight of sixteen fields to take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Picker {
    /// The source of each byte, within the first and within the last eight fields. The one that
    /// does not hold it has 128, for which every back end's shuffle gives zero.
    sources: [[u8; 16]; 2],
}

impl Picker {
    /// Takes up to eight `fields`, in this order, and fills up with zeros.
    pub fn new(fields: &[u8]) -> Picker {
        let mut sources = [[128; 16]; 2];
        for (place, &field) in fields.iter().enumerate() {
            let first = field % 8 * 2;
            sources[usize::from(field / 8)][2 * place..][..2].copy_from_slice(&[first, first + 1]);
        }
        Picker { sources }
    }
}

/// A counter of one byte for each bit of an [`Eight`]. Those of bits `k` and `k + 8` of field `f`
/// are the low and the high byte of `planes[k][f]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Counters {
    planes: [[u16; 8]; 8],
}

impl Counters {
    /// How often `bit` was set, in each field.
    #[inline(always)]
    pub fn of_bit(&self, bit: usize) -> [u16; 8] {
        let mut counts = self.planes[bit % 8];
        counts.iter_mut().for_each(|count| *count = *count >> (bit & 8) & 0xff);
        counts
    }
}

/// What the audit's search needs from an instruction set.
pub(crate) trait Fields: Token {
    /// `a & b`.
    fn common(self, a: &Sixteen, b: &Sixteen) -> Sixteen;

    /// How many of the fields that are all ones in `among` are zero in `a`. The other fields of
    /// `among` must be zero.
    fn count_empty(self, a: &Sixteen, among: &Sixteen) -> u32;

    fn pick(self, a: &Sixteen, picker: &Picker) -> Eight;

    /// Adds each bit of `a & b` to its counter, and tells whether any counter has reached 128.
    /// They must all be below that before, so none can wrap.
    fn tally(self, a: Eight, b: &Eight, counters: &mut Counters) -> bool;
}
