//! Pins `split-2`. Checkpoints hold its units, so no figure here may ever change.
//!
//! The fingerprints come from a separate program that follows docs/plan-split-2.md.

use super::fingerprint;
use crate::engine::Plan;
use crate::engine::split::Split2Plan;
use crate::engine::split::plan::split_2::Units;
use crate::simd::Simd;
use crate::stop::Stop;

#[test]
fn the_examples_of_the_manual_hold() {
    let examples: [(usize, &[(u64, u128)]); 2] = [
        (7, &[(1, 0), (1, 0), (1, 8), (1, 24), (1, 8), (1, 0)]),
        (8, &[(6, 92), (5, 0), (3, 0), (1, 0), (1, 0)]),
    ];
    for (n, expected) in examples {
        let (plan, stop) = (Split2Plan::new(n), Stop::new());
        let counter = plan.counter(Simd::best(), 1, u64::MAX);
        let unit = |unit| (plan.cost(unit), counter.count(unit, &(&stop).into()).unwrap());
        assert_eq!(Vec::from_iter((0..plan.units()).map(unit)), expected);
        assert_eq!(plan.name().to_string(), "split-2");
    }
}

/// The lists of A, B, X and Y of seven units, each in rising order.
fn some_lists(units: &Units) -> impl Iterator<Item = u128> {
    (0..7).flat_map(|i| {
        let unit = units.unit(units.len() * i / 7);
        let rows = unit.rows.map(|half| half.iter().map(|rows| rows.set).collect::<Vec<_>>());
        let columns = [unit.xs, unit.ys].map(|half| half.iter().map(|own| own.set).collect());
        rows.into_iter().chain(columns).flat_map(|mut sets| {
            sets.sort_unstable();
            sets.into_iter().map(u128::from)
        })
    })
}

#[test]
fn units_keep_their_order_costs_and_sets() {
    for (n, len, costs, lists) in [
        (12, 15, 0x5660_d863_dd8d_1c52, 0x085a_4db9_d546_57aa),
        (13, 62, 0x493e_1115_67d7_de0f, 0x30e4_a2d2_4926_7568),
        (22, 491, 0xbec3_8b68_f53a_caa6, 0xc1b6_46a3_a406_1226),
        (23, 5_167, 0x896e_16f1_e654_8cd2, 0x99db_cec0_6220_745f),
        (24, 4_588, 0xcc23_8e30_2e52_72d7, 0xb64f_1b1f_5940_39b8),
        (25, 26_135, 0x12b4_0932_86f1_1028, 0x8335_0026_af29_4938),
        (26, 25_122, 0x7a81_7d5e_eb38_4617, 0xbd7b_fba4_dd29_0fb0),
        (27, 28_635, 0x6080_ce45_3db8_76b3, 0x8e4c_5915_dd14_4da9),
        (28, 38_349, 0x5cd1_f5b0_a831_701c, 0xe0fc_4d74_8087_5ec4),
        (29, 408_521, 0x8a04_2397_257a_49a0, 0x86d8_4d22_24b5_ceb8),
        (30, 1_208_652, 0x55f6_420d_8ec1_3923, 0xa011_e3c4_8af5_ca88),
        (31, 2_021_356, 0xefde_8a3d_588e_a119, 0x2f38_2496_3c29_a984),
        (32, 2_015_559, 0xccde_3f06_b536_cec9, 0x8e9b_58ce_e9a4_ae94),
    ] {
        let units = Units::new(n);
        let found = fingerprint((0..units.len()).map(|unit| units.cost(unit).into()));
        assert_eq!(
            (units.len(), found, fingerprint(some_lists(&units))),
            (len, costs, lists),
            "{n}"
        );
    }
}

#[test]
fn long_runs_have_many_units_of_nearly_the_same_cost() {
    for n in 25..=32 {
        let units = Units::new(n);
        assert!(2 * units.cost(20_000) > units.cost(0), "n = {n}");
    }
}
