//! What all units of one lead share: their sets of columns, and the cells that belong together.

use super::cells::MOST_PRODUCTS;
use super::colour::{Colour, Way};
use super::columns::{Columns, Labels};
use crate::engine::split::plan::sets::reverse;
use crate::engine::split::plan::split_2::{Unit, Weighted, twin};

/// Some Y of one weight. Each has a label in the even colour and one in the odd, and the cells with
/// those labels are multiplied.
pub(super) struct Matches {
    pub weight: u8,
    pub labels: Vec<[u16; 2]>,
}

pub(super) struct Lead {
    pub colours: [Colour; 2],
    /// For each colour.
    pub columns: [Columns; 2],
    /// One set, or a set and its twin.
    pub xs: Vec<Weighted>,
    /// For each X.
    pub matches: Vec<Vec<Matches>>,
    /// If there are two X, the colour that leaves column 0 empty. It can be mirrored within the
    /// other columns, which turns X into its twin and reverses Y. So one fill serves both X.
    pub lacks_column_0: Option<usize>,
}

impl Lead {
    pub fn new(Unit { sizes, xs, ys, .. }: &Unit, way: Way) -> Lead {
        let colours = [0, 1].map(|parity| Colour::new(*sizes, parity, way));
        let lacks_column_0 = xs.get(1).map(|second| {
            assert!(
                xs.len() == 2 && second.set == twin(xs[0].set, colours[0].x_side.columns.count)
            );
            second.set as usize & 1
        });
        // The odd columns of the cell that a colour gives to a term.
        let columns_of_cell = |colour: Colour, x: usize, y: &Weighted| {
            let (lines, is_mirrored) =
                (colour.y_side.columns, lacks_column_0 == Some(colour.parity));
            let own = colour.own(y.set, lines);
            if x == 1 && is_mirrored { reverse(own, lines.count) } else { own }
        };
        let columns = colours.map(|colour| {
            let wanted = |x| ys.iter().map(move |y| columns_of_cell(colour, x, y));
            let labels = Labels::new(colour, (0..xs.len()).flat_map(wanted));
            Columns::new(colour, labels)
        });

        let mut by_weight = ys.clone();
        #[cfg(test)]
        by_weight.iter_mut().take(1).for_each(|y| crate::planted::in_weight(&mut y.weight));
        // Labels are in the order of their sets, so the products then read the cells in order.
        by_weight.sort_by_key(|y| (y.weight, y.set));
        let matches = |x: usize| {
            let labels =
                |y| colours.map(|of| columns[of.parity].labels.of(columns_of_cell(of, x, y)));
            let alike = by_weight.chunk_by(|a, b| a.weight == b.weight);
            let matches = alike.flat_map(|ys| ys.chunks(MOST_PRODUCTS)).map(|ys| Matches {
                weight: ys[0].weight * xs[x].weight,
                labels: ys.iter().map(labels).collect(),
            });
            matches.collect()
        };
        let matches = (0..xs.len()).map(matches).collect();
        Lead { colours, columns, xs: xs.clone(), matches, lacks_column_0 }
    }
}
