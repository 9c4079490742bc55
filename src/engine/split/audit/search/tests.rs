//! What only large boards reach: long lists, full counters, and stems with many sets.

use super::SearchTables;
use super::tree::{Path, Tree, paths};
use super::walk::Walk;
use crate::engine::split::audit::plain;
use crate::engine::split::audit::sets::{Set, all, lines, sets_of};
use crate::job::Problem;
use crate::simd::{AnyBackend, Backend, OnBackend, Simd};
use crate::stop::Stop;

/// The even colour of n = 28 with this X side, for a stem's sets and for two sets apart from it.
#[derive(Clone, Copy)]
struct Cells {
    stem: Set,
    rows: Set,
    columns: Set,
}

impl OnBackend for Cells {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let Cells { stem, rows, columns } = self;
        let (problem, stop, size) = (Problem::whole(28), Stop::new(), rows.count_ones() as usize);
        let search = SearchTables::new(&problem, AnyBackend::new(Simd::Portable));
        let y_sets = sets_of(size, 14);
        let mut sets = Vec::from_iter(lines(stem ^ all(14)).map(|row| stem | 1 << row));
        sets.extend([y_sets[0], y_sets[y_sets.len() - 9]]);
        let paths = paths(&search.colours[0], &sets);
        let (tree, mut cells) = (Tree::new(&paths), vec![0; sets.len() * y_sets.len()]);
        let mut walk = Walk::new(backend, &search.colours[0], &tree, (&search.ranks, 14), &stop);
        walk.fill(rows, columns, &mut cells).unwrap();

        assert!(cells.iter().any(|&cell| cell > 127));
        for (path, cells) in paths.iter().zip(cells.chunks(y_sets.len())) {
            let plain = plain::cells(&problem, 0, [rows, path.set], columns, &stop).unwrap();
            let is_right = |(&y, &cell): (&Set, &u32)| plain[usize::from(y)] == u64::from(cell);
            assert!(y_sets.iter().zip(cells).all(is_right), "rows {:#b}", path.set);
        }
    }
}

#[test]
fn a_walk_over_many_sets_of_a_large_board_gives_the_plain_cells() {
    let (rows, columns) = (0b11_0001_0100_0011, 0b10_0100_1000_1101);
    let nine_sets = Cells { stem: 0b00_0100_1011_0100, rows, columns };
    let long_lists =
        Cells { stem: 0b10_0100_1011_0100, rows: rows | 8, columns: columns | 1 << 12 };
    for backend in AnyBackend::testable() {
        [nine_sets, long_lists].into_iter().for_each(|cells| backend.run(cells));
    }
}

#[test]
fn every_set_of_a_level_gets_a_path_through_its_own_rows() {
    let search = SearchTables::new(&Problem::whole(26), AnyBackend::new(Simd::Portable));
    for size in 0..=13 {
        let sets = sets_of(size, 13);
        let rows = |path: &Path| path.rows.iter().map(|row| 1 << row).sum::<Set>();
        let mut covered = Vec::from_iter(paths(&search.colours[1], &sets).iter().map(rows));
        covered.sort_unstable();
        assert_eq!(covered, sets);
    }
}
