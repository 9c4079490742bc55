//! The passes of a count. After the main one, a unique count needs the solutions that each turn
//! leaves unchanged, and a cross-check needs the count of a second engine.

use crate::checkpoint::{Header, Ledger, Pass, Purpose, Request};
use crate::engine::Wanted;
use crate::error::Error;
use crate::event::{Observer, Stage};
use crate::job::{Problem, Turn};
use crate::run::answer::{CrossCheck, Tally, Unique};
use crate::run::deal::Share;
use crate::run::planned::Planned;
use crate::run::runner::{Assignment, Ended, Runner};

pub(in crate::run) struct ExtraPass {
    purpose: Purpose,
    pub planned: Planned,
}

impl ExtraPass {
    fn pass(&self) -> Pass {
        Pass::Extra(self.purpose, self.planned.header.plan)
    }

    fn stage(&self) -> Stage {
        if self.purpose == Purpose::CrossCheck { Stage::CrossCheck } else { Stage::Symmetric }
    }
}

/// Refuses further passes that make no sense for this problem or for a shard.
pub(in crate::run) fn check_request(request: &Request, problem: &Problem) -> Result<(), Error> {
    let Request { unique, cross_check, shard, .. } = *request;
    let clash = if unique && problem.by().is_some() {
        "a table counts every solution, and a unique count only one of each class"
    } else if cross_check && problem.by().is_some() {
        "a cross-check compares one number, and a table has many"
    } else if unique && problem.turn().is_some() {
        "a unique count needs all solutions, and a symmetric count has only some"
    } else if unique && !problem.is_unconstrained() {
        "a unique count needs the board's symmetry, which constraints and row sets break"
    } else if unique && shard.is_some() {
        "a unique count needs the total, which comes from merging, not from one shard"
    } else if cross_check && shard.is_some() {
        "a cross-check cannot compare one shard, since each engine has its own"
    } else {
        return Ok(());
    };
    Err(Error::Incompatible(clash))
}

/// The passes that a request asks for after the main one. A pass that has begun keeps its plan.
pub(in crate::run) fn extra_passes(
    main: &Header,
    request: &Request,
    saved: Option<&Ledger>,
) -> Result<Vec<ExtraPass>, Error> {
    let plan = |purpose, problem: &Problem, wanted: Wanted| {
        let begun = saved.and_then(|ledger| ledger.plan_of(purpose));
        let name = begun.unwrap_or_else(|| wanted.best_plan(problem));
        saved.map_or(Ok(()), |ledger| ledger.check_disputes_in(purpose, name))?;
        Ok::<_, Error>(ExtraPass { purpose, planned: Planned::new(problem, name)? })
    };
    let mut passes = Vec::new();
    if request.unique {
        for (purpose, turn) in
            [(Purpose::HalfTurn, Turn::Half), (Purpose::QuarterTurn, Turn::Quarter)]
        {
            let problem = main.problem.clone().under(main.problem.rules(), Some(turn));
            passes.push(plan(purpose, &problem, Wanted::Any)?);
        }
    }
    if request.cross_check {
        let engine = main.plan.engine().second_opinion(&main.problem);
        passes.push(plan(Purpose::CrossCheck, &main.problem, Wanted::Engine(engine))?);
    }
    Ok(passes)
}

/// Counts what the runner's ledger lacks of a share, and then of each extra pass.
pub(in crate::run) fn count_passes(
    runner: Runner,
    request: Request,
    main: &Planned,
    share: &Share,
    extras: &[ExtraPass],
    observe: Observer,
) -> Result<Ended, Error> {
    let is_done = |pass| {
        let results = runner.ledger.results(pass);
        move |unit| results.has(unit)
    };
    let mut works =
        vec![Assignment::new(Stage::Count, Pass::Main, main, share.units(), is_done(Pass::Main))];
    for extra @ ExtraPass { planned, .. } in extras {
        works.push(Assignment::new(
            extra.stage(),
            extra.pass(),
            planned,
            planned.units(),
            is_done(extra.pass()),
        ));
    }
    works.iter().try_for_each(|work| runner.check(work))?;

    runner.run(request, observe, |runner, observe| {
        for work in &works {
            if !runner.count(work, observe)? {
                break;
            }
        }
        Ok(())
    })
}

/// What a ledger holds of a share, and of the extra passes once the count is whole.
pub(in crate::run) fn tally_of(
    ledger: &Ledger,
    main: &Planned,
    share: &Share,
    extras: &[ExtraPass],
) -> Tally {
    let mut tally = Tally::of(main, share, ledger.main());
    let Some(total) = tally.count() else { return tally };
    let mut half_turn = 0;
    for extra @ ExtraPass { purpose, planned } in extras {
        let sum = Tally::of(planned, &Share::whole(planned), ledger.results(extra.pass()));
        let Some(count) = sum.count() else {
            tally.stopped_in = Some(extra.stage());
            tally.stage_units = Some((sum.units_done, sum.units_total));
            break;
        };
        match purpose {
            Purpose::HalfTurn => half_turn = count,
            Purpose::QuarterTurn => {
                tally.unique = Some(Unique::new(tally.n(), total, half_turn, count))
            }
            _ => tally.cross_check = Some(CrossCheck { engine: sum.engine, count }),
        }
    }
    tally
}
