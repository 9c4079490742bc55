//! The sweep in plain u64 bitmasks, one node at a time: the portable path.

use super::attacks::Attacks;
use super::{PILE_LIMIT, Pile, Sweeper};

#[derive(Clone, Copy)]
pub(super) struct Scalar;

impl Sweeper for Scalar {
    /// Each node with its untried squares.
    type Nodes = [(Attacks, u64); PILE_LIMIT];

    fn nodes(first: Attacks, untried: u64) -> Self::Nodes {
        [(first, untried); PILE_LIMIT]
    }

    /// Every node is written, and only the length says whether it stays. That takes no branch.
    fn sweep<const AHEAD: usize>(
        self,
        parents: &mut Pile<Self::Nodes>,
        start: usize,
        children: &mut Pile<Self::Nodes>,
        ahead: [u32; AHEAD],
    ) {
        let (mut parents_len, mut children_len) = (start, children.len);
        for at in start..parents.len {
            let (parent, untried) = parents.nodes[at];
            let others = untried & (untried - 1);
            parents.nodes[parents_len] = (parent, others);
            parents_len += usize::from(others != 0);

            let child = parent.place(untried ^ others);
            let safe: [u64; AHEAD] = std::array::from_fn(|row| child.safe(ahead[row], row));
            children.nodes[children_len] = (child, safe[0]);
            children_len += usize::from(safe.iter().fold(true, |alive, &row| alive & (row != 0)));
        }
        (parents.len, children.len) = (parents_len, children_len);
    }
}
