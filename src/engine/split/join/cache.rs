//! The lists that the threads of a run share, within a budget of memory.
//!
//! The first thread that needs a list builds it. Lists that nobody holds are dropped, oldest first,
//! to make room. A thread whose lists do not fit beside those in use waits until they do.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use crate::engine::{Halt, Stopwatch};
use crate::stop::Stop;

/// A stop wakes nobody, so a thread that waits for room looks for one this often.
const STOP_LATENCY: Duration = Duration::from_millis(100);

pub(super) struct Built<V> {
    pub value: V,
    pub took: Duration,
}

/// The place of one list. It stays in the cache for as long as anybody holds it.
pub(super) struct Entry<V> {
    built: OnceLock<Built<V>>,
    building: Mutex<()>,
    /// What is set aside for building it, and afterwards what it takes.
    bytes: AtomicU64,
}

impl<V> Entry<V> {
    pub fn get(&self) -> Option<&Built<V>> {
        self.built.get()
    }

    pub fn is_being_built(&self) -> bool {
        self.get().is_none() && self.building.try_lock().is_err()
    }
}

pub(super) struct Cache<K, V> {
    entries: Mutex<Entries<K, V>>,
    /// Signalled when a list has been built or let go, either of which may make room.
    room: Condvar,
    bytes: AtomicU64,
    build_nanos: AtomicU64,
    /// Idle lists are dropped beyond this.
    keep: u64,
    /// Threads wait rather than go beyond this.
    limit: u64,
}

struct Entries<K, V> {
    /// With the time of last use.
    by_key: HashMap<K, (Arc<Entry<V>>, u64)>,
    clock: u64,
    /// The threads that wait for room.
    waiting: usize,
}

/// Entries that cannot be dropped from the cache while this lives.
pub(super) struct Held<'a, K, V, const N: usize> {
    pub entries: [Arc<Entry<V>>; N],
    /// Fields are dropped in order, so those who wake find the entries idle.
    _wake: WakeOnDrop<'a, K, V>,
}

struct WakeOnDrop<'a, K, V>(&'a Cache<K, V>);

impl<K, V> Drop for WakeOnDrop<'_, K, V> {
    fn drop(&mut self) {
        self.0.wake();
    }
}

impl<K, V> Cache<K, V> {
    fn lock(&self) -> MutexGuard<'_, Entries<K, V>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wake(&self) {
        if self.lock().waiting > 0 {
            self.room.notify_all();
        }
    }
}

impl<K: Copy + Eq + Hash, V> Cache<K, V> {
    pub fn new(keep: u64, limit: u64) -> Self {
        let entries = Mutex::new(Entries { by_key: HashMap::new(), clock: 0, waiting: 0 });
        Cache {
            entries,
            room: Condvar::new(),
            bytes: 0.into(),
            build_nanos: 0.into(),
            keep: keep.min(limit),
            limit,
        }
    }

    /// Holds an entry for each key, all at once, so that no thread waits while it holds others.
    /// `needs` gives the bytes for building one. A thread that is alone never waits.
    pub fn hold<const N: usize>(
        &self,
        keys: [K; N],
        needs: impl Fn(&K) -> u64,
        stop: &Stop,
    ) -> Result<Held<'_, K, V, N>, Halt> {
        let held = |entries| Ok(Held { entries, _wake: WakeOnDrop(self) });
        // Declared first, so that a thread which need not wait frees lists outside the lock.
        let mut dropped = Vec::new();
        let mut entries = self.lock();
        loop {
            entries.clock += 1;
            let now = entries.clock;
            let present = keys.map(|key| {
                let (entry, last_use) = entries.by_key.get_mut(&key)?;
                *last_use = now;
                Some(entry.clone())
            });
            if present.iter().all(Option::is_some) {
                return held(present.map(|entry| entry.expect("all are present")));
            }

            let missing = keys.iter().zip(&present).filter(|(_, entry)| entry.is_none());
            let needed: u64 = missing.map(|(key, _)| needs(key)).sum();
            if self.bytes.load(Relaxed) + needed > self.keep {
                // An eighth more than is needed, so that not every new list sorts the idle ones.
                dropped = self.drop_idle(&mut entries, (self.keep / 8 * 7).saturating_sub(needed));
            }
            drop(present);
            let alone = || entries.by_key.values().all(|(entry, _)| Arc::strong_count(entry) == 1);
            if self.bytes.load(Relaxed) + needed <= self.limit || alone() {
                return held(keys.map(|key| {
                    let fresh = || (self.set_aside(needs(&key)), now);
                    entries.by_key.entry(key).or_insert_with(fresh).0.clone()
                }));
            }
            dropped.clear();
            stop.check()?;
            entries.waiting += 1;
            let woken = self.room.wait_timeout(entries, STOP_LATENCY);
            (entries, _) = woken.unwrap_or_else(PoisonError::into_inner);
            entries.waiting -= 1;
        }
    }

    fn set_aside(&self, bytes: u64) -> Arc<Entry<V>> {
        self.bytes.fetch_add(bytes, Relaxed);
        Arc::new(Entry { built: OnceLock::new(), building: Mutex::new(()), bytes: bytes.into() })
    }

    fn drop_idle(&self, entries: &mut Entries<K, V>, down_to: u64) -> Vec<Arc<Entry<V>>> {
        let mut idle: Vec<(u64, K)> = (entries.by_key.iter())
            .filter(|(_, (entry, _))| Arc::strong_count(entry) == 1)
            .map(|(&key, &(_, last_use))| (last_use, key))
            .collect();
        idle.sort_unstable_by_key(|&(last_use, _)| last_use);
        (idle.iter())
            .take_while(|_| self.bytes.load(Relaxed) > down_to)
            .filter_map(|(_, key)| entries.by_key.remove(key))
            .map(|(entry, _)| entry)
            .inspect(|entry| _ = self.bytes.fetch_sub(entry.bytes.load(Relaxed), Relaxed))
            .collect()
    }

    /// The entry's list, which this thread builds if no other has. `build` also returns its bytes.
    pub fn fill<'s>(
        &self,
        entry: &'s Entry<V>,
        build: impl FnOnce() -> Result<(V, usize), Halt>,
    ) -> Result<&'s Built<V>, Halt> {
        if let Some(built) = entry.get() {
            return Ok(built);
        }
        let _building = entry.building.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(built) = entry.get() {
            return Ok(built);
        }
        let start = Stopwatch::start();
        let (value, bytes) = build()?;
        let took = start.elapsed();
        self.build_nanos.fetch_add(took.as_nanos() as u64, Relaxed);
        self.bytes.fetch_add(bytes as u64, Relaxed);
        self.bytes.fetch_sub(entry.bytes.swap(bytes as u64, Relaxed), Relaxed);
        self.wake();
        Ok(entry.built.get_or_init(|| Built { value, took }))
    }

    /// Over all threads.
    pub fn build_time(&self) -> Duration {
        Duration::from_nanos(self.build_nanos.load(Relaxed))
    }
}
