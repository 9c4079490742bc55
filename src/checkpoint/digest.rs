//! One line that names a job's counts, whoever made them and in whatever files they lie.

use std::fmt;

use sha2::{Digest as _, Sha256};

use super::entry::spell;
use super::header::NEWEST_FORMAT;
use super::ledger::Ledger;

/// The lines of a header that say what each unit counts.
const KEYS: [&str; 5] = ["n ", "row-set ", "open ", "plan ", "units "];

/// The SHA-256 of a job, its plan, and each recorded unit's count in order. Two groups who follow
/// one plan have the same counts if they have the same digest. It is displayed in hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest([u8; 32]);

impl Digest {
    pub(crate) fn of(ledger: &Ledger) -> Digest {
        let mut hasher = Sha256::new();
        let fields = ledger.header.fields(NEWEST_FORMAT);
        let is_kept = |line: &&str| KEYS.iter().any(|key| line.starts_with(key));
        fields.split_inclusive('\n').filter(is_kept).for_each(|line| hasher.update(line));
        for unit in ledger.main().records().map(|record| record.unit) {
            // A unit in dispute enters with each of its counts, whichever file was read first.
            let mut results = Vec::from_iter(ledger.main().all_of(unit).map(|it| &it.result));
            results.sort();
            for result in results {
                hasher.update(format!("{unit} {}\n", spell(result)));
            }
        }
        Digest(hasher.finalize().into())
    }

    /// The seed that an audit of these counts takes by default: the first twelve hex digits. Nobody
    /// can know it before the counts are fixed, and a JSON reader does not round it.
    pub fn seed(self) -> u64 {
        self.0[..6].iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}
