//! The runner on made-up plans, which reach sums and costs that no quick board does.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::deal::{deal, units_of};
use super::drive::drive;
use super::execute::Pass;
use super::saver::Saver;
use super::*;
use crate::checkpoint::{Header, Journal};
use crate::engine::{Block, Counter, Halt, Plan, Probe, Sampler, Work, in_one_part};
use crate::event::Stage;
use crate::job::{Engine, Job, PlanName, Problem, Shard};
use crate::pool::thread_pool;
use crate::simd::Simd;
use crate::stop::Stop;

/// Every unit has the same count.
struct MadeUp {
    costs: Vec<u64>,
    count: u128,
}

impl Plan for MadeUp {
    fn name(&self) -> PlanName {
        "reference-1".parse().unwrap()
    }
    fn units(&self) -> usize {
        self.costs.len()
    }
    fn cost(&self, unit: usize) -> u64 {
        self.costs[unit]
    }
    fn memory(&self, _threads: usize) -> u64 {
        0
    }
    fn counter(&self, _simd: Simd, _threads: usize, _memory: u64) -> Box<dyn Sampler + '_> {
        Box::new(self)
    }
    fn auditor(&self, _: crate::Method, _: Simd) -> Box<dyn crate::engine::Auditor + '_> {
        unreachable!("no test audits a made-up plan")
    }
}

impl Counter for &MadeUp {
    fn simd(&self) -> Simd {
        Simd::Portable
    }
    fn open(&self, _units: &[u32], _stop: &Stop) -> Result<Box<dyn Block + '_>, Halt> {
        Ok(in_one_part(move |_| Ok(self.count)))
    }
    fn work(&self) -> Work {
        Work::default()
    }
}

impl Sampler for &MadeUp {
    fn probe(&self, _position: f64, _seed: u64, _stop: &Stop) -> Result<Probe, Halt> {
        Ok(Probe::default())
    }
}

fn header_of(n: usize, plan: &dyn Plan) -> Header {
    Header::new(&Job::new(Problem::whole(n), None).unwrap(), plan)
}

#[test]
fn sums_cross_32_and_64_bits_in_units_threads_and_files() {
    for count in [(1 << 32) - 1, 1 << 32, (1 << 64) - 1, (1 << 64) + 1] {
        let plan = Box::new(MadeUp { costs: vec![1; 1000], count });
        let (header, setup) = (header_of(30, &*plan), Count::new(30).threads(3).setup().unwrap());
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("wide.ckpt");
        let mut saver = Saver::new(Journal::new(&path), &header, None, Vec::new());

        let pass = Pass::new(Stage::Count, &header, plan, None, None, &setup).unwrap();
        let pool = thread_pool(3).unwrap();
        let (tally, ..) =
            pass.run(&setup, &pool, Some(&mut saver), &Stop::new(), &mut |_| {}).unwrap();
        assert_eq!(tally.count(), Some(1000 * count));

        assert!(saver.finish(&[], &mut |_| {}).error.is_none());
        let ledger = Journal::open(&path, &Stop::new(), &mut |_| {}).unwrap().1.unwrap();
        assert_eq!(ledger.records().map(|record| record.count).sum::<u128>(), 1000 * count);
    }
}

fn finished(n: usize, count: u128) -> Tally {
    let mut tally = Tally::new(&header_of(n, &MadeUp { costs: vec![1], count }), None, 1, 1);
    tally.add(count, 1, Duration::ZERO);
    tally
}

#[test]
fn a_count_is_judged_by_what_is_published() {
    assert_eq!(finished(8, 92).verdict(), Verdict::Match);
    assert_eq!(finished(8, 92 + (1 << 64)).verdict(), Verdict::Mismatch);
    assert_eq!(finished(30, 92).verdict(), Verdict::Unknown);
}

#[test]
fn a_second_engine_judges_a_count_that_is_not_published() {
    for (count, verdict) in [(92, Verdict::Match), (93, Verdict::Mismatch)] {
        let mut tally = finished(30, 92);
        tally.cross_check = Some(CrossCheck { engine: Engine::Backtrack, count });
        assert_eq!(tally.verdict(), verdict);
    }
}

#[test]
fn burnsides_lemma_can_refute_a_count_but_not_confirm_it() {
    for (classes, verdict) in [(Some(1), Verdict::Unknown), (None, Verdict::Mismatch)] {
        let mut tally = finished(30, 92);
        tally.unique = Some(Unique { classes, half_turn: 14_589_438_024, quarter_turn: 0 });
        assert_eq!(tally.verdict(), verdict);
    }
}

#[test]
#[should_panic(expected = "the observer failed")]
fn a_panic_in_the_observer_does_not_wait_for_the_count() {
    drive(&thread_pool(2).unwrap(), 2, usize::MAX / 2, Ok, |_| panic!("the observer failed"))
        .unwrap();
}

#[test]
fn a_lack_of_memory_ends_the_work_with_an_error_and_keeps_the_finished_units() {
    let work = |task| {
        crate::engine::reserve(&mut Vec::<u8>::new(), if task < 5 { 1 } else { usize::MAX })?;
        Ok(task)
    };
    let mut finished = Vec::new();
    let ended = drive(&thread_pool(1).unwrap(), 1, 100, work, |tasks| finished.extend(tasks));
    assert!(matches!(ended, Err(crate::Error::OutOfMemory { .. })), "{ended:?}");
    assert_eq!(finished, [0, 1, 2, 3, 4]);
}

/// Shards of different releases must fit together, so this assignment never changes.
#[test]
fn the_deal_is_frozen() {
    let plan =
        MadeUp { costs: (1..=200).rev().map(|unit| unit % 7 + unit / 50 + 1).collect(), count: 0 };
    let owners: String = deal(&plan, 2)
        .flat_map(|(shard, run)| run.map(move |_| shard.index().to_string()))
        .collect();
    let expected = [
        "11222211122212221112112211212112212122112121221121",
        "21122121122121222112121122121211212121121212112121",
        "21121122112121122121221121211221212211212112212122",
        "11211221121122112112211211221121122112112211211221",
    ];
    assert_eq!(owners, expected.concat());
}

/// Each line has a plan's units and cost, and then for K = 8 and 1000 the CRC-32 of every unit's
/// shard, as four little-endian bytes.
#[test]
fn the_shards_of_the_real_plans_are_frozen() {
    let describe = |(name, n, row_set): (&str, usize, Option<u32>)| {
        let job = Job::new(Problem::whole(n), row_set).unwrap();
        let plan = name.parse::<PlanName>().unwrap().build(&job.problem()).unwrap();
        let [few, many] = [8, 1000].map(|shards| {
            let owners = deal(&*plan, shards).flat_map(|(shard, run)| run.map(move |_| shard));
            crc32fast::hash(&Vec::from_iter(owners.flat_map(|shard| shard.index().to_le_bytes())))
        });
        let header = Header::new(&job, &*plan);
        format!("{header}: {} {} {few:08x} {many:08x}", header.units, header.cost)
    };
    let jobs = [
        ("split-1", 20, None),
        ("split-1", 21, None),
        ("split-1", 24, None),
        ("split-1", 25, None),
        ("split-1", 26, None),
        ("split-1", 28, Some(0x0ff_c03f)),
        ("backtrack-1/3", 20, None),
        ("backtrack-1/3", 21, None),
        ("reference-1", 12, None),
    ];
    let frozen = [
        "n = 20 by split-1: 2443 27190659 2e940910 241c768d",
        "n = 21 by split-1: 11550 89216163 15b536d4 2dfe6a73",
        "n = 24 by split-1: 28844 5273445683 ec6df346 74d88528",
        "n = 25 by split-1: 165792 18845372348 e37de633 6f929616",
        "n = 26 by split-1: 101185 75962931976 cab523a6 fb6f58fe",
        "n = 28 in row set 0xffc03f by split-1: 64 246630 622f652f 9bc50ff0",
        "n = 20 by backtrack-1/3: 2482 5744551041026 cefe21eb c87a3c2d",
        "n = 21 by backtrack-1/3: 2943 6685888228612 4292c1b9 2be556ed",
        "n = 12 by reference-1: 144 144 26966e61 073ca2a6",
    ];
    assert_eq!(jobs.map(describe), frozen);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::with_cases(64)
    })]

    #[test]
    fn shards_divide_the_units_and_differ_by_at_most_one(
        costs in prop::collection::vec(1..1000u64, 0..2000),
        shards in 1..40u32,
    ) {
        let plan = MadeUp { costs, count: 0 };
        let parts: Vec<Vec<u32>> =
            (1..=shards).map(|index| units_of(Shard::new(index, shards).unwrap(), &plan).collect()).collect();
        let mut all = parts.concat();
        all.sort_unstable();
        prop_assert_eq!(all, Vec::from_iter(0..plan.units() as u32));

        let load = |part: &Vec<u32>| part.iter().map(|&unit| plan.costs[unit as usize]).sum::<u64>();
        let spread = parts.iter().map(load).max().unwrap() - parts.iter().map(load).min().unwrap();
        prop_assert!(spread <= plan.costs.iter().copied().max().unwrap_or(0));
    }
}
