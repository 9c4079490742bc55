//! The runner on made-up plans, which reach sums and costs that no quick board does.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::deal::{Share, fixed_deal};
use super::options::{Destination, Options};
use super::planned::Planned;
use super::runner::{Assignment, Runner, Saved};
use super::workers::run_workers;
use super::*;
use crate::checkpoint::{Header, Ledger, Loader, Pass, Request};
use crate::engine::{Block, Counter, Halt, Plan, Probe, Sampler, Watch};
use crate::event::Stage;
use crate::job::{Engine, PlanName, Problem};
use crate::pool::thread_pool;
use crate::simd::Simd;
use crate::stop::Stop;

/// Unit u counts `count + u` in each of its block's parts.
struct MadeUp {
    costs: Vec<u64>,
    count: u128,
    units_in_block: usize,
    parts: usize,
}

impl MadeUp {
    fn with_costs(costs: Vec<u64>) -> MadeUp {
        MadeUp { costs, count: 0, units_in_block: 1, parts: 1 }
    }

    fn planned(self, n: usize) -> Planned {
        Planned { header: Header::new(&Problem::whole(n), &self), plan: Box::new(self) }
    }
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
    fn rerun(&self, _simd: Simd, _threads: usize, _memory: u64) -> Box<dyn Counter + '_> {
        unreachable!("no test audits a made-up plan")
    }
    fn auditor(&self, _: crate::Method, _: Simd) -> Box<dyn crate::engine::Auditor + '_> {
        unreachable!("no test audits a made-up plan")
    }
}

impl Counter for &MadeUp {
    fn simd(&self) -> Simd {
        Simd::Portable
    }
    fn block_len(&self, _pending: &[u32], _within: Duration) -> usize {
        self.units_in_block
    }
    fn open(&self, units: &[u32], _stop: &Stop) -> Result<Box<dyn Block + '_>, Halt> {
        let results = units.iter().map(|&unit| self.count + u128::from(unit)).collect();
        Ok(Box::new(MadeUpBlock { results, parts: self.parts }))
    }
}

struct MadeUpBlock {
    results: Vec<u128>,
    parts: usize,
}

impl Block for MadeUpBlock {
    fn parts(&self) -> usize {
        self.parts
    }
    fn count(&self, _part: usize, _watch: &Watch) -> Result<Vec<u128>, Halt> {
        Ok(self.results.clone())
    }
}

impl Sampler for &MadeUp {
    fn probe(&self, _position: f64, _seed: u64, _stop: &Stop) -> Result<Probe, Halt> {
        Ok(Probe::default())
    }
}

#[test]
fn sums_cross_32_and_64_bits_in_parts_units_threads_and_files() {
    let counts = [(1 << 32) - 1, 1 << 32, (1 << 64) - 1, (1 << 64) + 1];
    for (count, (units_in_block, parts)) in
        counts.into_iter().zip([(1, 1), (1, 5), (7, 1), (64, 9)])
    {
        let planned = MadeUp { costs: vec![1; 1000], count, units_in_block, parts }.planned(30);
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("wide.ckpt");
        let destination = Destination::Checkpoint(path.clone());
        let options = Options { destination, threads: Some(3), ..Options::default() };
        let (resources, observe) = (options.resources().unwrap(), &mut |_: crate::Event| {});

        let work = Assignment::new(Stage::Count, Pass::Main, &planned, planned.units(), |_| false);
        let runner = Runner::new(
            &resources,
            Saved::of_a_count(&resources, &|| None, observe).unwrap(),
            &planned.header,
        );
        let ended = runner
            .run(Request::default(), observe, |it, observe| it.count(&work, observe).map(drop));
        assert_eq!(ended.unwrap().effort.units_counted, 1000);

        let saved = Loader::new(&Stop::new(), observe).counts(&[path]).unwrap();
        let results = saved.main().records().map(|record| record.result[0]);
        assert!(results.eq((0..1000).map(|unit| parts as u128 * (count + unit))));
        let total = Tally::of(&planned, &Share::whole(&planned), saved.main()).count();
        assert_eq!(total, Some(parts as u128 * (1000 * count + 499_500)));
    }
}

fn finished(n: usize, count: u128) -> Tally {
    let planned = MadeUp::with_costs(vec![1]).planned(n);
    let mut ledger = Ledger::new(planned.header.clone());
    ledger.add(Pass::Main, 0, [count].into(), Duration::ZERO).unwrap();
    Tally::of(&planned, &Share::whole(&planned), ledger.main())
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
    let fail = |_| panic!("the observer failed");
    run_workers(&thread_pool(2).unwrap(), |_| Ok(Some(())), fail).unwrap();
}

#[test]
fn a_lack_of_memory_ends_the_work_with_an_error_and_keeps_the_finished_units() {
    let (next, finished) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let work = |_| {
        let task = next.fetch_add(1, Ordering::Relaxed);
        crate::engine::reserve(&mut Vec::<u8>::new(), if task < 5 { 1 } else { usize::MAX })?;
        Ok(Some(task))
    };
    let keep = |tasks| {
        finished.lock().unwrap().extend(tasks);
        Ok(())
    };
    let ended = run_workers(&thread_pool(1).unwrap(), work, keep);
    assert!(matches!(ended, Err(crate::Error::OutOfMemory { .. })), "{ended:?}");
    assert_eq!(finished.into_inner().unwrap(), [0, 1, 2, 3, 4]);
}

#[test]
fn a_campaign_deals_record_boards_in_long_runs() {
    for (n, shards) in [(28, 100), (30, 100), (30, 1000)] {
        let planned = Planned::new(&Problem::whole(n), "split-2".parse().unwrap()).unwrap();
        let shares = Share::all(shards, true, &planned);
        let shortest = shares.iter().flat_map(|share| &share.runs).map(|run| run.len()).min();
        assert!(shortest >= Some(100), "{shortest:?} of n = {n} in {shards} shards");
    }
}

/// Shards of different releases must fit together, so this assignment never changes.
#[test]
fn the_deal_is_frozen() {
    let plan = MadeUp::with_costs((1..=200).rev().map(|unit| unit % 7 + unit / 50 + 1).collect());
    let owners: String = fixed_deal(&plan, 2)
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
        let problem = row_set.into_iter().fold(Problem::whole(n), Problem::within_row_set);
        let Planned { header, plan } = Planned::new(&problem, name.parse().unwrap()).unwrap();
        let [few, many] = [8, 1000].map(|shards| {
            let owners =
                fixed_deal(&*plan, shards).flat_map(|(shard, run)| run.map(move |_| shard));
            crc32fast::hash(&Vec::from_iter(owners.flat_map(|shard| shard.index().to_le_bytes())))
        });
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
    fn both_deals_divide_the_units_into_shards_of_about_equal_cost(
        costs in prop::collection::vec(1..1000u64, 0..4000),
        shards in 1..40u32,
        in_campaign: bool,
    ) {
        let heaviest = costs.iter().copied().max().unwrap_or(0);
        let planned = MadeUp::with_costs(costs).planned(8);
        let shares = Share::all(shards, in_campaign, &planned);
        let mut all = Vec::from_iter(shares.iter().flat_map(Share::units));
        all.sort_unstable();
        prop_assert_eq!(all, Vec::from_iter(planned.units()));

        // Each run of a campaign can be off by half a unit at either end.
        let runs = shares.iter().map(|share| share.runs.len() as u64).max().unwrap_or(0);
        let loads = || shares.iter().map(|share| share.cost);
        let spread = loads().max().unwrap() - loads().min().unwrap();
        let allowed = if in_campaign { 2 * runs * heaviest } else { heaviest };
        prop_assert!(spread <= allowed);
    }
}
