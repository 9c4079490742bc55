//! The reader against every kind of damage, and the journal against a file that changes under it.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufReader, Read};
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::format::Entry;
use super::read::{Damage, MAX_LINE_BYTES, Reader};
use super::*;
use crate::error::{CheckpointFault, Error};
use crate::job::{Job, Problem, Shard};
use crate::limits::MAX_FILE_BYTES;
use crate::stop::Stop;

fn header(n: usize) -> Header {
    let job = Job::new(Problem::whole(n), None).unwrap();
    Header { job, plan: "reference-1".parse().unwrap(), units: 64, cost: 64, audit: None }
}

fn records() -> [Record; 3] {
    [(7, 0), (0, 92), (63, 1 << 70)].map(|(unit, count)| Record { unit, count, milliseconds: 12 })
}

fn entries() -> Vec<Entry> {
    let shard = Entry::Shard(Shard::new(2, 3).unwrap());
    [shard].into_iter().chain(records().map(Entry::Unit)).collect()
}

fn text(header: &Header, entries: &[Entry]) -> String {
    entries.iter().fold(header.text(), |text, &entry| text + &header.codec().line(entry))
}

fn read(input: impl Read) -> Result<(Header, Vec<Entry>, Damage), CheckpointFault> {
    let mut reader = Reader::new(BufReader::new(input))?.expect("the input is not empty");
    let entries =
        std::iter::from_fn(|| reader.next_entry().transpose()).collect::<Result<_, _>>()?;
    Ok((reader.header().clone(), entries, reader.condition().0))
}

/// A damaged file may be refused or lose entries, but it must never say anything new, nor lose
/// anything in silence.
fn assert_no_false_entry(bytes: &[u8], must_report: bool) {
    if let Ok((found, kept, damage)) = read(bytes) {
        let shown = String::from_utf8_lossy(bytes);
        assert_eq!(found, header(8), "{shown}");
        assert!(kept.iter().all(|entry| entries().contains(entry)), "{shown}");
        assert!(!must_report || kept == entries() || damage.lines > 0, "{shown}");
    }
}

#[test]
fn no_change_of_one_byte_gives_a_false_entry() {
    let sound = text(&header(8), &entries()).into_bytes();
    for position in 0..sound.len() {
        for byte in 0..=u8::MAX {
            let mut changed = sound.clone();
            changed[position] = byte;
            assert_no_false_entry(&changed, true);
        }
    }
}

#[test]
fn editors_and_transfers_change_nothing() {
    let sound = text(&header(8), &entries());
    let variants = [
        sound.replace('\n', "\r\n"),
        sound.replace('\n', " \t\n"),
        sound.replace('\n', "\n\n"),
        format!("\u{feff}{sound}"),
        format!("\n{sound}\n\n"),
        sound.trim_end().to_owned(),
        text(&header(8), &entries()[..2]) + &text(&header(8), &entries()[2..]),
    ];
    for variant in variants {
        assert_eq!(read(variant.as_bytes()).unwrap(), (header(8), entries(), Damage::default()));
    }
}

#[test]
fn a_line_of_another_job_is_damage() {
    let mixed = header(8).text() + &header(9).codec().line(entries()[1]);
    let (_, kept, damage) = read(mixed.as_bytes()).unwrap();
    assert_eq!((kept, damage), (vec![], Damage { lines: 1, first_line: 11 }));
}

#[test]
fn a_fitting_checksum_does_not_excuse_an_impossible_record() {
    for (unit, count) in [(64, 1), (u32::MAX, 1), (0, 1 << 96), (0, u128::MAX)] {
        let forged = text(&header(8), &[Entry::Unit(Record { unit, count, milliseconds: 0 })]);
        let (_, kept, damage) = read(forged.as_bytes()).unwrap();
        assert_eq!((kept, damage.lines), (vec![], 1));
    }
}

#[test]
fn a_line_past_the_limit_is_one_damaged_line() {
    for length in [MAX_LINE_BYTES - 1, MAX_LINE_BYTES, 3 * MAX_LINE_BYTES, 100_000] {
        let last = header(8).codec().line(entries()[1]);
        let input = header(8).text() + &"\0".repeat(length) + "\n" + &last;
        let (_, kept, damage) = read(input.as_bytes()).unwrap();
        assert_eq!((kept, damage), (vec![entries()[1]], Damage { lines: 1, first_line: 11 }));
    }
}

#[test]
fn endless_input_is_refused() {
    for byte in [0, b'\n', b' ', b'x'] {
        assert!(matches!(read(io::repeat(byte)), Err(CheckpointFault::NotACheckpoint)));
    }
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert!(matches!(Reader::open(file.path(), &Stop::new()), Err(CheckpointFault::TooLarge)));
}

#[test]
fn a_plan_with_other_units_is_refused() {
    assert!(header(8).rebuild_plan().is_ok());
    for other in [Header { units: 65, ..header(8) }, Header { cost: 65, ..header(8) }] {
        assert!(matches!(other.rebuild_plan(), Err(CheckpointFault::UnknownPlan(_))));
    }
    let newer = forge(5, "split-99");
    assert!(matches!(read(newer.as_bytes()), Err(CheckpointFault::UnknownPlan(_))));
}

/// A header with one value replaced, and a checksum that fits.
fn forge(line: usize, value: &str) -> String {
    let mut lines: Vec<_> = header(8).text().lines().take(9).map(String::from).collect();
    lines[line] = format!("{} {value}", lines[line].split(' ').next().unwrap());
    let fields = lines.join("\n") + "\n";
    format!("{fields}checksum {:08x}\n", crc32fast::hash(fields.as_bytes()))
}

/// Saves two records, lets `meddle` at the file, and saves the third.
fn save_around(meddle: impl FnOnce(&Path)) -> (Result<(), Error>, Vec<u8>) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("run.ckpt");
    let shards = BTreeSet::from([Shard::new(2, 3).unwrap()]);
    let mut journal = Journal::new(&path);
    journal.save(&header(8), &shards, &records()[..2], &mut |_| {}).unwrap();
    meddle(&path);
    let saved = journal.save(&header(8), &shards, &records(), &mut |_| {});
    (saved, fs::read(&path).unwrap())
}

#[test]
fn a_file_that_is_lost_or_cut_in_mid_run_is_made_whole_again() {
    let whole = text(&header(8), &entries()).into_bytes();
    assert_eq!(save_around(|path| fs::remove_file(path).unwrap()).1, whole);
    for length in [0, header(8).text().len(), header(8).text().len() + 25] {
        assert_eq!(save_around(|path| fs::write(path, &whole[..length]).unwrap()).1, whole);
    }
}

#[test]
fn a_file_that_is_replaced_in_mid_run_is_left_alone() {
    for other in [header(10).text(), "a shopping list".into()] {
        let (saved, bytes) = save_around(|path| fs::write(path, &other).unwrap());
        assert!(saved.is_err());
        assert_eq!(bytes, other.as_bytes());
    }
}

#[test]
fn a_file_in_utf16_is_refused_for_that() {
    for mark in ["", "\u{feff}"] {
        for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
            let text = mark.to_owned() + &text(&header(8), &entries());
            let wide: Vec<u8> = text.encode_utf16().flat_map(bytes_of).collect();
            assert!(matches!(read(&wide[..]), Err(CheckpointFault::Utf16)));
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_cannot_be_synced_is_saved_all_the_same() {
    let file = fs::File::options().write(true).open("/dev/null").unwrap();
    assert!(file.sync_all().is_err());
    assert!(journal::sync(&file).is_ok());
}

fn is_in_use(path: &Path) -> bool {
    let opened = Journal::open(path, &Stop::new(), &mut |_| {});
    matches!(opened, Err(Error::Checkpoint { fault: CheckpointFault::InUse, .. }))
}

#[test]
#[cfg(unix)]
fn links_to_a_file_that_is_not_there_yet_share_its_lock() {
    let directory = tempfile::tempdir().unwrap();
    let [file, link, far_link] = ["q", "sub/link", "far"].map(|name| directory.path().join(name));
    fs::create_dir(link.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink("../q", &link).unwrap();
    std::os::unix::fs::symlink(&link, &far_link).unwrap();
    let _first = Journal::open(&far_link, &Stop::new(), &mut |_| {}).unwrap();
    assert!(is_in_use(&file) && is_in_use(&link));
}

#[test]
#[cfg(unix)]
fn a_lock_file_that_is_deleted_is_made_again_by_the_next_save() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("q");
    let mut journal = Journal::open(&path, &Stop::new(), &mut |_| {}).unwrap().0;
    fs::remove_file(directory.path().join(".q.lock")).unwrap();
    journal.save(&header(8), &BTreeSet::new(), &records(), &mut |_| {}).unwrap();
    assert!(is_in_use(&path));
}

#[test]
fn a_run_that_starts_while_someone_looks_at_the_lock_waits() {
    let directory = tempfile::tempdir().unwrap();
    let lock = directory.path().join(".q.lock");
    fs::write(&lock, "").unwrap();
    let looking = fs::File::open(&lock).unwrap();
    looking.lock_shared().unwrap();
    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(50));
        drop(looking);
    });
    assert!(!is_in_use(&directory.path().join("q")));
}

#[test]
fn a_fresh_pulse_from_another_node_stands_in_for_its_lock() {
    let directory = tempfile::tempdir().unwrap();
    let (path, lock) = (directory.path().join("q"), directory.path().join(".q.lock"));
    let host = "another-node".into();
    let pulse = pulse::Pulse { fraction: 0.25, remaining: None, process: 7, host };
    fs::write(&lock, pulse.line()).unwrap();
    assert_eq!(Holder::of(&path).unwrap().pulse, Some(pulse));

    let file = fs::File::options().write(true).open(&lock).unwrap();
    file.set_modified(std::time::SystemTime::now() - std::time::Duration::from_secs(61)).unwrap();
    assert!(Holder::of(&path).is_none());
}

fn any_header() -> impl Strategy<Value = Header> {
    let open = prop::collection::vec(prop_oneof![Just(u32::MAX), any::<u32>()], 0..=32);
    (open, any::<Option<u32>>(), any::<u64>()).prop_map(|(open, row_set, cost)| {
        let row_set = row_set.map(|rows| rows & crate::bits::low_bits(open.len()));
        Header { job: Job::new(Problem::with_open(open), row_set).unwrap(), cost, ..header(8) }
    })
}

fn any_record() -> impl Strategy<Value = Entry> {
    (0..64u32, 0..1u128 << 96, any::<u32>())
        .prop_map(|(unit, count, milliseconds)| Entry::Unit(Record { unit, count, milliseconds }))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::with_cases(512)
    })]

    #[test]
    fn what_is_written_reads_back(
        header in any_header(),
        entries in prop::collection::vec(any_record(), 0..20),
    ) {
        let found = read(text(&header, &entries).as_bytes()).unwrap();
        prop_assert_eq!(found, (header, entries, Damage::default()));
    }

    #[test]
    fn no_splice_gives_a_false_entry(
        start in any::<prop::sample::Index>(),
        removed in 0..40usize,
        inserted in prop::collection::vec(any::<u8>(), 1..40),
    ) {
        let mut bytes = text(&header(8), &entries()).into_bytes();
        let start = start.index(bytes.len());
        bytes.splice(start..bytes.len().min(start + removed), inserted);
        assert_no_false_entry(&bytes, false);
    }

    /// Past the checksum, the header's values are all that stands between a forger and the plans.
    #[test]
    fn a_forged_header_is_read_faithfully_or_refused(
        line in 1..9usize,
        value in "(0x)?[0-9a-f]{0,3}( [0-9a-f]{1,9}){0,9}|backtrack-1/[0-9]{1,2}|\\PC{0,12}",
    ) {
        let forged = forge(line, &value);
        if let Ok((found, ..)) = read(forged.as_bytes()) {
            prop_assert_eq!(found.text(), forged);
        }
    }
}
