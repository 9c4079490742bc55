//! A node of the search tree: what the queens of the rows above attack, as three bitmasks.

/// Bit c of each mask speaks of column c, in the row that is filled next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attacks {
    /// Columns that hold a queen.
    pub columns: u64,
    /// Squares attacked along a diagonal that runs down and to the right.
    pub falling: u64,
    /// Squares attacked along a diagonal that runs down and to the left.
    pub rising: u64,
}

impl Attacks {
    /// Those of no queen.
    pub const NONE: Attacks = Attacks { columns: 0, falling: 0, rising: 0 };

    /// The node one row down, with a queen on the one square of `queen`.
    #[inline(always)]
    pub fn place(self, queen: u64) -> Attacks {
        Attacks {
            columns: self.columns | queen,
            falling: (self.falling | queen) << 1,
            rising: (self.rising | queen) >> 1,
        }
    }

    /// The squares of `open` that no queen attacks, in the row `ahead` rows below the next.
    #[inline(always)]
    pub fn safe(self, open: u32, ahead: usize) -> u64 {
        u64::from(open) & !(self.columns | self.falling << ahead | self.rising >> ahead)
    }
}
