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

/// Which `FIELDS` of sixteen fields to tally: 4 or 8.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Picker<const FIELDS: usize> {
    fields: [u8; FIELDS],
    /// The same as a shuffle that fills 16 bytes with them: the source of each byte within the
    /// first eight fields, and within the last. The half that does not hold it has 128, for zero.
    #[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(dead_code))]
    sources: [[u8; 16]; 2],
}

impl<const FIELDS: usize> Picker<FIELDS> {
    pub fn new(fields: [u8; FIELDS]) -> Self {
        const { assert!(FIELDS == 4 || FIELDS == 8) };
        let mut sources = [[128; 16]; 2];
        for byte in 0..16 {
            let field = fields[byte / 2 % FIELDS];
            sources[usize::from(field / 8)][byte] = field % 8 * 2 + byte as u8 % 2;
        }
        Picker { fields, sources }
    }
}

/// A counter of one byte for each bit of some fields. Those of bits `k` and `k + 8` of field `f`
/// are the low and the high byte of `planes[k][f]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Counters<const FIELDS: usize> {
    planes: [[u16; FIELDS]; 8],
}

impl<const FIELDS: usize> Counters<FIELDS> {
    pub const ZERO: Self = Counters { planes: [[0; FIELDS]; 8] };

    /// How often `bit` was set, in each field.
    #[inline(always)]
    pub fn of_bit(&self, bit: usize) -> [u16; FIELDS] {
        let mut counts = self.planes[bit % 8];
        counts.iter_mut().for_each(|count| *count = *count >> (bit & 8) & 0xff);
        counts
    }

    #[inline(always)]
    fn as_vectors<V: Pod>(&mut self) -> &mut [V] {
        bytemuck::cast_slice_mut(self.planes.as_flattened_mut())
    }
}

/// What the audit's search needs from an instruction set.
pub(crate) trait Fields: Token {
    /// `a & b`.
    fn common(self, a: &Sixteen, b: &Sixteen) -> Sixteen;

    /// How many of the fields that are all ones in `among` are zero in `a`. The other fields of
    /// `among` must be zero.
    fn count_empty(self, a: &Sixteen, among: &Sixteen) -> u32;

    /// Writes the words whose low field is not zero to the front of `to`, in order, and counts
    /// them. The rest of `to` holds anything.
    fn keep_nonempty(self, words: [u32; 8], to: &mut [u32; 8]) -> usize;

    /// Adds each bit of the picked fields to its counter, and tells whether any counter has reached
    /// 128. They must all be below that before, so none can wrap.
    fn tally<const FIELDS: usize>(
        self,
        a: Sixteen,
        picker: &Picker<FIELDS>,
        counters: &mut Counters<FIELDS>,
    ) -> bool;
}
