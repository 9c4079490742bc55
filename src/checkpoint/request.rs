//! What a run was asked to do, and the words of its `asked` line.
//!
//! The header names the problem, which all runs share. This is the rest: enough to tell whether
//! the run is finished, and to go on with it.

use crate::job::Shard;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Request {
    /// `None` for all units.
    pub shard: Option<Shard>,
    /// Whether the run was part of a campaign, which deals its shards in its own way.
    pub in_campaign: bool,
    pub unique: bool,
    pub cross_check: bool,
    /// The size at which the run's range of boards ends, if it goes on after this board.
    pub last_size: Option<usize>,
    pub audit: Option<AuditRequest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AuditRequest {
    pub draw: Draw,
    /// How many units the run was to check. Which those are depends on the audited files, so the
    /// audit's own file could not tell.
    pub units: usize,
    /// How many of them lack a second count.
    pub left: usize,
}

/// How an audit chose its units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Draw {
    pub size: DrawSize,
    pub seed: u64,
    /// Whether the seed came from a digest, and not from the user or from chance.
    pub is_default: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum DrawSize {
    All,
    Sample(usize),
    /// As many random units as fit in a given time.
    Timed,
    /// The units were named, and not drawn.
    Listed,
}

impl Request {
    pub(super) fn spell(&self) -> String {
        let mut words = vec![self.shard.map_or("whole".into(), |shard| format!("shard={shard}"))];
        let flags = [
            (self.in_campaign, "campaign"),
            (self.unique, "unique"),
            (self.cross_check, "cross-check"),
        ];
        words.extend(flags.iter().filter(|(is_set, _)| *is_set).map(|(_, word)| word.to_string()));
        words.extend(self.last_size.map(|n| format!("last-size={n}")));
        if let Some(AuditRequest { draw, units, left }) = self.audit {
            let size = match draw.size {
                DrawSize::All => "all".into(),
                DrawSize::Sample(units) => units.to_string(),
                DrawSize::Timed => "timed".into(),
                DrawSize::Listed => "listed".into(),
            };
            let seed = if draw.is_default { "default-seed" } else { "seed" };
            words.push(format!("sample={size} {seed}={} units={units} left={left}", draw.seed));
        }
        words.join(" ")
    }

    /// Words that this release does not know are passed over.
    pub(super) fn parse(text: &str) -> Option<Request> {
        let has = |flag| text.split(' ').any(|word| word == flag);
        let value =
            |key| text.split(' ').find_map(|word| word.strip_prefix(key)?.strip_prefix('='));
        let audit = |size: &str| {
            let size = match size {
                "all" => DrawSize::All,
                "timed" => DrawSize::Timed,
                "listed" => DrawSize::Listed,
                units => DrawSize::Sample(units.parse().ok()?),
            };
            let default_seed = value("default-seed");
            let seed = default_seed.or(value("seed"))?.parse().ok()?;
            Some(AuditRequest {
                draw: Draw { size, seed, is_default: default_seed.is_some() },
                units: value("units")?.parse::<u32>().ok()? as usize,
                left: value("left")?.parse::<u32>().ok()? as usize,
            })
        };
        Some(Request {
            shard: value("shard").map(str::parse).transpose().ok()?,
            in_campaign: has("campaign"),
            unique: has("unique"),
            cross_check: has("cross-check"),
            last_size: value("last-size").map(str::parse).transpose().ok()?,
            audit: value("sample").map(|size| audit(size).ok_or(())).transpose().ok()?,
        })
    }

    /// What the files of two runs stand for once they are joined: the whole job, unless both were
    /// asked the same.
    pub(super) fn joined(self, other: Request) -> Request {
        if self == other {
            return self;
        }
        let audit = self.audit.zip(other.audit).map(|(first, second)| AuditRequest {
            draw: second.draw,
            units: first.units + second.units,
            left: first.left + second.left,
        });
        Request { in_campaign: self.in_campaign || other.in_campaign, audit, ..Request::default() }
    }
}
