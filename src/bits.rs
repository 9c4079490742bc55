//! Sets of up to 32 rows or columns, as bitmasks.

/// The `count` lowest bits.
pub(crate) fn low_bits(count: usize) -> u32 {
    ((1u64 << count) - 1) as u32
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn members(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}
