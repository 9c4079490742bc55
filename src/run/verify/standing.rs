//! What all of a campaign's audits together say of a unit.
//!
//! The search makes both its second count and the third, so a fault in the search would outvote a
//! right count. A recorded count is therefore replaced only if the kernel's rerun agrees with the
//! search. Where those two stand against each other, the plain method has the last word.

use super::decision::{Decision, decide};
use crate::checkpoint::{Ledger, Record, Results};
use crate::job::Method;

#[derive(Clone, Copy)]
pub(super) enum Standing<'a> {
    /// Nothing speaks against the recorded count.
    Settled,
    /// A recorded count is wrong. This record of this audit is right.
    Replace(&'a Record, &'a Ledger),
    /// It takes a further count: by this method, or by the plan's default.
    Needs(Option<Method>),
}

pub(super) fn standing<'a>(unit: u32, counts: &Results, audits: &'a [Ledger]) -> Standing<'a> {
    let by = |method| {
        let audit =
            audits.iter().find(|it| it.header.audit == Some(method) && it.main().has(unit))?;
        Some((decide(unit, counts, audit), audit))
    };
    let confirms = |decision: Decision| decision.confirms(unit, counts);
    let by_plain = Standing::Needs(Some(Method::Plain));
    match (by(Method::Plain), by(Method::Search), by(Method::Rerun)) {
        (Some((plain, _)), ..) if confirms(plain) => Standing::Settled,
        (Some((Decision::Right(right), audit)), ..) => Standing::Replace(right, audit),
        (Some(_), ..) => by_plain,

        (_, Some((search, _)), rerun) if confirms(search) => match rerun {
            Some((rerun @ Decision::Right(_), _)) if !confirms(rerun) => by_plain,
            _ => Standing::Settled,
        },
        (_, Some((Decision::Right(right), audit)), rerun) => match rerun {
            None => Standing::Needs(Some(Method::Rerun)),
            Some((_, rerun)) if rerun.main().holds(unit, &right.result) => {
                Standing::Replace(right, audit)
            }
            Some(_) => by_plain,
        },

        (_, None, Some((rerun, _))) if confirms(rerun) => Standing::Settled,
        (_, None, None) if counts.all_of(unit).count() == 1 => Standing::Settled,
        _ => Standing::Needs(None),
    }
}

/// The recorded units that have two counts, or against which some audit has a case.
pub(in crate::run) fn unsettled_units(counts: &Results, audits: &[Ledger]) -> Vec<u32> {
    let is_unsettled = |&unit: &u32| !matches!(standing(unit, counts, audits), Standing::Settled);
    counts.records().map(|record| record.unit).filter(is_unsettled).collect()
}
