//! A node of the search tree: what the queens of the rows above leave free, as three bitmasks.

/// Bit c of each mask speaks of column c, in the row that is filled next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    /// Columns that hold a queen.
    pub columns: u64,
    /// Squares attacked along a diagonal that runs down and to the right.
    pub falling: u64,
    /// Squares attacked along a diagonal that runs down and to the left.
    pub rising: u64,
}

impl Node {
    /// The empty board.
    pub const ROOT: Node = Node { columns: 0, falling: 0, rising: 0 };

    /// The node below queens in these columns of the first rows.
    pub fn after(columns: &[u8]) -> Node {
        columns.iter().fold(Node::ROOT, |node, column| node.place(1 << column))
    }

    /// The node one row down, with a queen on the one square of `queen`.
    #[inline(always)]
    pub fn place(self, queen: u64) -> Node {
        Node {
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

/// Each square of a mask as a mask of its own, lowest column first.
#[inline(always)]
pub(super) fn each_square(mut squares: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let lowest = squares & squares.wrapping_neg();
        squares &= squares.wrapping_sub(1);
        (lowest != 0).then_some(lowest)
    })
}
