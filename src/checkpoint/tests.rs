//! The reader against every kind of damage, and the writer against a file that changes under it.

use std::fs::{self, TryLockError};
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::time::{Duration, SystemTime};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::entry::{Codec, Entry};
use super::header::NEWEST_FORMAT;
use super::heartbeat::Heartbeat;
use super::lines::MAX_LINE_BYTES;
use super::lock::Lock;
use super::reader::{Damage, Reader};
use super::*;
use crate::error::{CheckpointFault, Error};
use crate::job::{Problem, Shard};
use crate::limits::MAX_FILE_BYTES;
use crate::origin::{Machine, Run};
use crate::simd::Simd;
use crate::stop::Stop;

const UNITS: [(u32, u128); 3] = [(7, 0), (0, 92), (63, 1 << 70)];
const TIME: Duration = Duration::from_millis(12);

fn header(n: usize) -> Header {
    let (problem, plan) = (Problem::whole(n), "reference-1".parse().unwrap());
    Header { problem, plan, units: 64, cost: 64, audit: None }
}

fn run_on(host: &str) -> Run {
    let machine = Some(Machine { host: host.into(), cpu: "Some CPU @ 2.1GHz".into() });
    Run { machine, started: SystemTime::UNIX_EPOCH, ..Run::here(Simd::Portable, 4) }
}

fn request() -> Request {
    Request { shard: Shard::new(2, 3).ok(), ..Request::default() }
}

fn unit((unit, count): (u32, u128)) -> Entry {
    Entry::Unit { pass: Pass::Main, unit, result: [count].into(), time: TIME }
}

fn entries() -> Vec<Entry> {
    let shard = Entry::Shard(Shard::new(2, 3).unwrap());
    let notes = [Entry::Asked(request()), shard, Entry::Run(Some(run_on("alpha")))];
    notes.into_iter().chain(UNITS.map(unit)).collect()
}

fn line(header: &Header, entry: &Entry) -> String {
    Codec::new(header, NEWEST_FORMAT).line(entry)
}

fn text(header: &Header, entries: &[Entry]) -> String {
    entries.iter().fold(header.text(NEWEST_FORMAT), |text, entry| text + &line(header, entry))
}

/// Without the entries by which the reader forgets whose run it is.
fn read(input: impl Read) -> Result<(Header, Vec<Entry>, Damage), CheckpointFault> {
    let mut reader = Reader::new(BufReader::new(input))?.expect("the input is not empty");
    let mut entries: Vec<_> =
        std::iter::from_fn(|| reader.next_entry().transpose()).collect::<Result<_, _>>()?;
    entries.retain(|entry| *entry != Entry::Run(None));
    Ok((reader.header, entries, reader.damage))
}

fn ledger_of(bytes: &[u8]) -> Option<Ledger> {
    Ledger::read(Path::new("file"), &mut Reader::new(bytes).ok()??).ok()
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
    let mixed = text(&header(8), &[]) + &line(&header(9), &unit(UNITS[0]));
    let (_, kept, damage) = read(mixed.as_bytes()).unwrap();
    assert_eq!((kept, damage), (vec![], Damage { lines: 1, first_line: 11, is_torn: false }));
}

#[test]
fn a_fitting_checksum_does_not_excuse_an_impossible_record() {
    for impossible in [(64, 1), (u32::MAX, 1), (0, 1 << 96), (0, u128::MAX)] {
        let forged = text(&header(8), &[unit(impossible)]);
        let (_, kept, damage) = read(forged.as_bytes()).unwrap();
        assert_eq!((kept, damage.lines), (vec![], 1));
    }
}

#[test]
fn a_line_past_the_limit_is_one_damaged_line() {
    for length in [MAX_LINE_BYTES - 1, MAX_LINE_BYTES, 3 * MAX_LINE_BYTES, 100_000] {
        let last = line(&header(8), &unit(UNITS[0]));
        let input = text(&header(8), &[]) + &"\0".repeat(length) + "\n" + &last;
        let (_, kept, damage) = read(input.as_bytes()).unwrap();
        assert_eq!(
            (kept, damage),
            (vec![unit(UNITS[0])], Damage { lines: 1, first_line: 11, is_torn: false })
        );
    }
}

#[test]
fn endless_input_is_refused() {
    assert!(matches!(read(io::repeat(0)), Err(CheckpointFault::Zeroed)));
    for byte in [b'\n', b' ', b'x'] {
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
    let mut lines: Vec<_> = text(&header(8), &[]).lines().take(9).map(String::from).collect();
    lines[line] = format!("{} {value}", lines[line].split(' ').next().unwrap());
    let fields = lines.join("\n") + "\n";
    format!("{fields}checksum {:08x}\n", crc32fast::hash(fields.as_bytes()))
}

/// Saves two records, lets `meddle` at the file, and saves the third.
fn save_around(meddle: impl FnOnce(&Path)) -> (Result<(), Error>, Vec<u8>) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("run.ckpt");
    let (mut writer, mut ledger) = (Writer::new(&path), Ledger::new(header(8)));
    ledger.history.ask(request());
    ledger.begin(Some(run_on("alpha")));
    let add =
        |ledger: &mut Ledger, (unit, count)| ledger.add(Pass::Main, unit, [count].into(), TIME);
    UNITS[..2].iter().for_each(|&unit| add(&mut ledger, unit).unwrap());
    writer.save(&ledger, &mut |_| {}).unwrap();
    meddle(&path);
    add(&mut ledger, UNITS[2]).unwrap();
    let saved = writer.save(&ledger, &mut |_| {});
    (saved, fs::read(&path).unwrap())
}

#[test]
fn a_file_that_is_lost_or_cut_in_mid_run_is_made_whole_again() {
    let whole = text(&header(8), &entries()).into_bytes();
    assert_eq!(save_around(|path| fs::remove_file(path).unwrap()).1, whole);
    for length in [0, text(&header(8), &[]).len(), text(&header(8), &[]).len() + 35] {
        assert_eq!(save_around(|path| fs::write(path, &whole[..length]).unwrap()).1, whole);
    }
}

#[test]
fn a_file_that_is_replaced_in_mid_run_is_left_alone() {
    for other in [text(&header(10), &[]), "a shopping list".into()] {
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
    assert!(disk::sync(&file).is_ok());
}

fn is_in_use(path: &Path) -> bool {
    let opened = Writer::open(path, &Stop::new(), &mut |_| {});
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
    let _first = Writer::open(&far_link, &Stop::new(), &mut |_| {}).unwrap();
    assert!(is_in_use(&file) && is_in_use(&link));
}

#[test]
#[cfg(unix)]
fn a_lock_file_that_is_deleted_is_made_again_by_the_next_save() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("q");
    let mut writer = Writer::open(&path, &Stop::new(), &mut |_| {}).unwrap().0;
    fs::remove_file(directory.path().join(".q.lock")).unwrap();
    writer.save(&Ledger::new(header(8)), &mut |_| {}).unwrap();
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
        std::thread::sleep(Duration::from_millis(50));
        drop(looking);
    });
    assert!(!is_in_use(&directory.path().join("q")));
}

#[test]
fn a_fresh_heartbeat_from_another_node_stands_in_for_its_lock() {
    let directory = tempfile::tempdir().unwrap();
    let (path, lock) = (directory.path().join("q"), directory.path().join(".q.lock"));
    let host = "another-node".into();
    let heartbeat = Heartbeat { fraction: 0.25, remaining: None, process: 7, host };
    fs::write(&lock, heartbeat.line()).unwrap();
    assert_eq!(Holder::of(&path).unwrap().heartbeat, Some(heartbeat));

    let file = fs::File::options().write(true).open(&lock).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(61)).unwrap();
    assert!(Holder::of(&path).is_none());
}

#[test]
fn without_locks_a_second_run_is_refused_while_the_first_lives() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("q");
    let acquire =
        || Lock::acquire_by(&path, |_| Err(TryLockError::Error(io::ErrorKind::Unsupported.into())));
    let first = acquire().unwrap();
    assert!(!first.is_held());
    assert!(matches!(acquire(), Err(CheckpointFault::InUse)));
    drop(first);
    assert!(acquire().is_ok());
}

#[test]
#[cfg(unix)]
fn without_locks_a_killed_run_keeps_nobody_out() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("q");
    let acquire =
        || Lock::acquire_by(&path, |_| Err(TryLockError::Error(io::ErrorKind::Unsupported.into())));
    let mut other = std::process::Command::new("sleep").arg("60").spawn().unwrap();
    let heartbeat = Heartbeat { process: other.id(), ..Heartbeat::new(0.5, None) };
    fs::write(directory.path().join(".q.lock"), heartbeat.line()).unwrap();
    let while_it_lives = acquire().map(drop);
    other.kill().and_then(|()| other.wait()).unwrap();
    assert!(matches!(while_it_lives, Err(CheckpointFault::InUse)));
    assert!(acquire().is_ok());
}

#[test]
fn no_change_of_one_byte_lays_a_unit_at_the_wrong_machines_door() {
    let runs = [("alpha", UNITS[0]), ("beta", UNITS[1]), ("gamma", UNITS[2])];
    let lines = runs.map(|(host, counted)| [Entry::Run(Some(run_on(host))), unit(counted)]);
    let sound = text(&header(8), lines.as_flattened()).into_bytes();
    for position in text(&header(8), &[]).len()..sound.len() {
        for byte in [0, b'0', b' ', b'\n', b'x'] {
            let mut changed = sound.clone();
            changed[position] = byte;
            let ledger = ledger_of(&changed).unwrap();
            for (host, (unit, _)) in runs {
                let run = ledger.main().get(unit).and_then(|record| ledger.run_of(record));
                assert!(run.is_none_or(|run| run.host() == host), "{}", changed.escape_ascii());
            }
        }
    }
}

#[test]
fn files_of_both_formats_can_be_joined() {
    let old = header(8).text(1) + &Codec::new(&header(8), 1).line(&unit((5, 5)));
    let new = text(&header(8), &entries());
    for joined in [old.clone() + &new, new + &old] {
        assert_eq!(read(joined.as_bytes()).unwrap().2, Damage::default());
        let ledger = ledger_of(joined.as_bytes()).unwrap();
        assert_eq!((ledger.main().len(), ledger.history.request), (4, Some(Request::default())));
        assert_eq!(ledger.run_of(ledger.main().get(5).unwrap()), None);
    }
}

#[test]
fn a_name_from_a_file_is_only_text() {
    let hostile = Entry::Run(Some(run_on("=cmd|`x`\u{1b}[2J<b>")));
    let (_, entries, _) = read(text(&header(8), &[hostile]).as_bytes()).unwrap();
    assert_eq!(entries, [Entry::Run(Some(run_on("cmdx2Jb")))]);
}

fn any_header() -> impl Strategy<Value = Header> {
    let open = prop::collection::vec(prop_oneof![Just(u32::MAX), any::<u32>()], 0..=32);
    (open, any::<Option<u32>>(), any::<u64>()).prop_map(|(open, row_set, cost)| {
        let row_set = row_set.map(|rows| rows & crate::bits::low_bits(open.len()));
        let problem = row_set.into_iter().fold(Problem::with_open(open), Problem::within_row_set);
        Header { problem, cost, ..header(8) }
    })
}

fn any_record() -> impl Strategy<Value = Entry> {
    let extra = Pass::Extra(Purpose::CrossCheck, "backtrack-1/3".parse().unwrap());
    let pass = prop_oneof![Just(Pass::Main), Just(extra)];
    (pass, 0..64u32, 0..1u128 << 96, any::<u32>()).prop_map(|(pass, unit, count, time)| {
        Entry::Unit { pass, unit, result: [count].into(), time: Duration::from_millis(time.into()) }
    })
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
            prop_assert_eq!(found.text(NEWEST_FORMAT), forged);
        }
    }
}
