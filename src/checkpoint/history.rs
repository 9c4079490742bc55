//! What the runs that wrote some files were asked to do.

use std::collections::BTreeSet;

use super::entry::{Entry, Pass};
use super::request::{Draw, Request};
use crate::job::Shard;

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    /// The shards that were counted outside of a campaign.
    pub shards: BTreeSet<Shard>,
    /// That of the last run. Runs of format 1 left none.
    pub request: Option<Request>,
    /// How the runs of an audit chose their units.
    pub draws: BTreeSet<Draw>,
    /// The last unit that was saved after a `shard` line. In format 1 it is the only sign of what
    /// the last run was doing.
    pub last_unit: Option<u32>,
}

impl History {
    /// Records that a run begins.
    pub fn ask(&mut self, request: Request) {
        self.shards.extend(request.shard.filter(|_| !request.in_campaign));
        self.draws.extend(request.audit.map(|audit| audit.draw));
        self.request = Some(request);
    }

    /// Takes in the next line of a file.
    pub(super) fn note(&mut self, entry: &Entry) {
        match *entry {
            Entry::Asked(request) => {
                self.draws.extend(request.audit.map(|audit| audit.draw));
                self.request = Some(request);
            }
            Entry::Shard(shard) => {
                self.shards.insert(shard);
                self.last_unit = None;
            }
            Entry::Unit { pass: Pass::Main, unit, .. } => {
                self.last_unit = Some(unit);
                if let Some(audit) = self.request.as_mut().and_then(|asked| asked.audit.as_mut()) {
                    audit.left = audit.left.saturating_sub(1);
                }
            }
            Entry::Unit { .. } | Entry::Run(_) => {}
        }
    }

    /// Adds the history of another file.
    pub(super) fn join(&mut self, other: History) {
        self.request = match (self.request, other.request) {
            (None, None) => None,
            (first, second) => {
                let first = first.unwrap_or(self.request_by_shards());
                Some(first.joined(second.unwrap_or(other.request_by_shards())))
            }
        };
        self.shards.extend(other.shards);
        self.draws.extend(other.draws);
        self.last_unit = other.last_unit;
    }

    /// What format 1 implies: a file that names just one shard is of that shard.
    pub fn request_by_shards(&self) -> Request {
        let shard = self.shards.first().copied().filter(|_| self.shards.len() == 1);
        Request { shard, ..Request::default() }
    }
}
