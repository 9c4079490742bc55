//! Pins `split-1`. Checkpoints hold its units, so no figure here may ever change.
//!
//! The figures come from a separate program that follows docs/plan-split.md.

use super::*;
use crate::simd::Simd;

fn counts(problem: &Problem) -> Vec<u128> {
    unit_counts(&Split1Plan::new(problem), AnyBackend::new(Simd::best()))
}

fn without_diagonal(n: usize) -> Problem {
    Problem::with_open((0..n).map(|row| !(1 << row)).collect())
}

#[test]
fn the_examples_of_the_manual_hold() {
    assert_eq!(Split1Plan::new(&Problem::whole(8)).name().to_string(), "split-1");
    assert_eq!(counts(&Problem::whole(8)), [0, 0, 68, 24, 0, 0]);
    assert_eq!(counts(&Problem::whole(7)), [0, 4, 4, 8, 16, 8]);
}

#[test]
fn units_keep_their_counts() {
    for (problem, golden) in [
        (Problem::whole(10), 0xf84e_4551_f621_d80c),
        (Problem::whole(11), 0x5301_451e_57fb_7600),
        (Problem::whole(12), 0x0108_a0ea_e158_4844),
        (Problem::whole(13), 0xac8b_f2ac_f201_6150),
        (without_diagonal(12), 0x42b0_eb44_c65f_f2f0),
        (Problem::whole(17).within_row_set(0x4fe1), 0x0004_5b0c_960d_1e5a),
    ] {
        assert_eq!(fingerprint(counts(&problem)), golden, "{problem:x?}");
    }
}

#[test]
fn units_keep_their_order_and_costs() {
    let without_corner = Problem::with_open((0..28).map(|row| !u32::from(row == 0)).collect());
    for (problem, units, golden) in [
        (Problem::whole(12), 31, 0xbbd2_395c_57dd_97a9),
        (Problem::whole(13), 91, 0x4a0a_0957_6e99_2800),
        (Problem::whole(20), 2443, 0x1213_73a8_dd42_a331),
        (Problem::whole(22), 8262, 0x0b43_c74a_03a1_c8d3),
        (Problem::whole(23), 43_120, 0x0730_4e00_0e49_ce3d),
        (Problem::whole(24), 28_844, 0x4e53_f6d0_9a81_38f7),
        (Problem::whole(26), 101_185, 0xe7b1_da66_acca_a2d2),
        (Problem::whole(27), 632_203, 0x7a7f_4aa3_b288_29db),
        (without_corner, 1_260_272, 0x74e8_bc03_31b8_f598),
        (Problem::whole(28).within_row_set(0x9d1_7b28), 64, 0xefdc_9a58_3d05_1940),
        (without_diagonal(12), 70, 0x4ee9_3459_de27_4a64),
    ] {
        let plan = Split1Plan::new(&problem);
        let costs = (0..plan.units()).map(|unit| plan.cost(unit).into());
        assert_eq!((plan.units(), fingerprint(costs)), (units, golden), "{problem:x?}");
    }
}
