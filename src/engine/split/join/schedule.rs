//! The order in which the join takes a unit's terms, and how often a list then serves.
//!
//! None of this changes a count.

use crate::engine::split::plan::split_1::{Term, Units};

/// A term, and the way round in which it is counted.
pub(super) struct Scheduled {
    pub term: Term,
    /// Whether to count its left-right mirror image, which has the same sum. That exchanges the
    /// colours, as a rotation by one row does, so in a ring the two cancel out.
    pub mirrored: bool,
}

/// The unit's level, and its terms. Neighbouring terms may share the cells of one colour.
///
/// Neighbouring units begin at different terms, so that their threads do not all wait for one list.
/// A rerun `is_mirrored`, and takes each term of a ring the other way round.
pub(super) fn terms(units: &Units, unit: usize, is_mirrored: bool) -> (usize, Vec<Scheduled>) {
    let (level, terms) = units.terms(unit);
    let is_ring = matches!(units, Units::Rings(_));
    let scheduled =
        |(i, term)| Scheduled { term, mirrored: is_ring && (i % 2 == 1) != is_mirrored };
    let mut terms: Vec<_> = terms.into_iter().enumerate().map(scheduled).collect();

    // A ring begins where the colour with more queens needs a new join anyway.
    let may_start = |&i: &usize| !is_ring || terms[i].term.rows & 1 == 0;
    let starts: Vec<usize> = (0..terms.len()).filter(may_start).collect();
    terms.rotate_left(starts.get(unit % starts.len().max(1)).copied().unwrap_or(0));
    (level, terms)
}

/// About how many X go into one join whose Y have the labels below `ys`.
pub(super) fn usual_xs(units: &Units, level: usize, ys: usize) -> usize {
    let xs = units.levels()[level].columns[0].len();
    match units {
        Units::Rings(_) => ys,
        Units::Bands(bands) if bands.symmetric => xs.div_ceil(2),
        Units::Bands(bands) => xs / bands.row_sets[level].parts,
    }
}

/// How many joins a list serves once it is built. Only estimates use this.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reuse {
    /// The joins that it serves if it stays in memory for a whole level.
    pub kept: f64,
    /// Those that it serves if it stays only while neighbouring units need it.
    pub passing: f64,
}

pub(super) fn reuse(units: &Units, level: usize) -> Reuse {
    match units {
        Units::Rings(rings) => {
            let level = &rings.levels[level];
            Reuse { kept: level.columns[0].len() as f64 / 2.0, passing: level.sizes.n as f64 }
        }
        Units::Bands(bands) => {
            let rows = &bands.row_sets[level];
            let kept = rows.sets[0].len().min(rows.sets[1].len()) * rows.parts;
            Reuse { kept: kept as f64, passing: (bands.band * rows.parts).min(kept) as f64 }
        }
    }
}
