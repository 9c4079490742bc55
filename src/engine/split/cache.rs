//! The lists that the threads of a run share, within a budget of memory.
//!
//! The first thread that needs a list builds it. Lists that nobody holds are dropped, oldest first,
//! to make room. A thread whose lists do not fit beside those in use waits until they do.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crate::stop::{Stop, Stopped};

pub(super) struct Built<V> {
    pub value: V,
    pub took: Duration,
}

/// The place of one list. It stays in the cache for as long as anybody holds it.
pub(super) struct Slot<V> {
    built: OnceLock<Built<V>>,
    building: Mutex<()>,
    /// What is set aside for building it, and afterwards what it takes.
    bytes: AtomicU64,
}

impl<V> Slot<V> {
    pub fn get(&self) -> Option<&Built<V>> {
        self.built.get()
    }

    pub fn is_being_built(&self) -> bool {
        self.get().is_none() && self.building.try_lock().is_err()
    }
}

pub(super) struct Cache<K, V> {
    slots: Mutex<Slots<K, V>>,
    bytes: AtomicU64,
    build_nanos: AtomicU64,
    /// Idle lists are dropped beyond this.
    keep: u64,
    /// Threads wait rather than go beyond this.
    limit: u64,
}

struct Slots<K, V> {
    /// With the time of last use.
    by_key: HashMap<K, (Arc<Slot<V>>, u64)>,
    clock: u64,
}

impl<K: Copy + Eq + Hash, V> Cache<K, V> {
    pub fn new(keep: u64, limit: u64) -> Self {
        let slots = Mutex::new(Slots { by_key: HashMap::new(), clock: 0 });
        Cache { slots, bytes: 0.into(), build_nanos: 0.into(), keep: keep.min(limit), limit }
    }

    /// Holds a slot for each key, all at once, so that no thread waits while it holds others.
    /// `needs` gives the bytes for building one. A thread that is alone never waits.
    pub fn hold<const N: usize>(
        &self,
        keys: [K; N],
        needs: impl Fn(&K) -> u64,
        stop: &Stop,
    ) -> Result<[Arc<Slot<V>>; N], Stopped> {
        loop {
            // Declared first, so that lists are freed after the lock is released.
            let mut dropped = Vec::new();
            let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
            slots.clock += 1;
            let now = slots.clock;
            let present = keys.map(|key| {
                let (slot, last_use) = slots.by_key.get_mut(&key)?;
                *last_use = now;
                Some(slot.clone())
            });
            if present.iter().all(Option::is_some) {
                return Ok(present.map(|slot| slot.expect("all are present")));
            }

            let missing = keys.iter().zip(&present).filter(|(_, slot)| slot.is_none());
            let needed: u64 = missing.map(|(key, _)| needs(key)).sum();
            if self.bytes.load(Relaxed) + needed > self.keep {
                dropped = self.drop_idle(&mut slots, (self.keep / 8 * 7).saturating_sub(needed));
            }
            drop(present);
            let alone = || slots.by_key.values().all(|(slot, _)| Arc::strong_count(slot) == 1);
            if self.bytes.load(Relaxed) + needed <= self.limit || alone() {
                return Ok(keys.map(|key| {
                    let fresh = || (self.set_aside(needs(&key)), now);
                    slots.by_key.entry(key).or_insert_with(fresh).0.clone()
                }));
            }
            drop((slots, dropped));
            stop.check()?;
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn set_aside(&self, bytes: u64) -> Arc<Slot<V>> {
        self.bytes.fetch_add(bytes, Relaxed);
        Arc::new(Slot { built: OnceLock::new(), building: Mutex::new(()), bytes: bytes.into() })
    }

    fn drop_idle(&self, slots: &mut Slots<K, V>, down_to: u64) -> Vec<Arc<Slot<V>>> {
        let mut idle: Vec<(u64, K)> = (slots.by_key.iter())
            .filter(|(_, (slot, _))| Arc::strong_count(slot) == 1)
            .map(|(&key, &(_, last_use))| (last_use, key))
            .collect();
        idle.sort_unstable_by_key(|&(last_use, _)| last_use);
        (idle.iter())
            .take_while(|_| self.bytes.load(Relaxed) > down_to)
            .filter_map(|(_, key)| slots.by_key.remove(key))
            .map(|(slot, _)| slot)
            .inspect(|slot| _ = self.bytes.fetch_sub(slot.bytes.load(Relaxed), Relaxed))
            .collect()
    }

    /// The slot's list, which this thread builds if no other has. `build` also returns its bytes.
    pub fn fill<'s>(
        &self,
        slot: &'s Slot<V>,
        build: impl FnOnce() -> Result<(V, usize), Stopped>,
    ) -> Result<&'s Built<V>, Stopped> {
        if let Some(built) = slot.get() {
            return Ok(built);
        }
        let _building = slot.building.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(built) = slot.get() {
            return Ok(built);
        }
        let start = Instant::now();
        let (value, bytes) = build()?;
        let took = start.elapsed();
        self.build_nanos.fetch_add(took.as_nanos() as u64, Relaxed);
        self.bytes.fetch_add(bytes as u64, Relaxed);
        self.bytes.fetch_sub(slot.bytes.swap(bytes as u64, Relaxed), Relaxed);
        Ok(slot.built.get_or_init(|| Built { value, took }))
    }

    /// Over all threads.
    pub fn build_time(&self) -> Duration {
        Duration::from_nanos(self.build_nanos.load(Relaxed))
    }
}
