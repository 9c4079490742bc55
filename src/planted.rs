//! Faults that a test can plant in the family kernel, to see which check catches which. Only a test
//! build has this module. A fault is planted for the whole process.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    BitInNode,
    LostNode,
    BitInCell,
    BitInTotal,
    LostUnit,
    /// A fault of method, which strikes every time. The others strike once, as hardware does.
    WrongWeight,
}

/// The fault, and how many chances it lets pass before it strikes.
static PLANTED: Mutex<Option<(Fault, usize)>> = Mutex::new(None);

/// Spares all other tests the lock.
static IS_IN_USE: AtomicBool = AtomicBool::new(false);

pub(crate) fn plant(fault: Option<(Fault, usize)>) {
    IS_IN_USE.store(true, Relaxed);
    *PLANTED.lock().unwrap() = fault;
}

/// Whether this fault strikes here.
pub(crate) fn strikes(fault: Fault) -> bool {
    if !IS_IN_USE.load(Relaxed) {
        return false;
    }
    let mut planted = PLANTED.lock().unwrap();
    let Some((_, chances)) = planted.as_mut().filter(|(kind, _)| *kind == fault) else {
        return false;
    };
    if fault == Fault::WrongWeight {
        return true;
    }
    match chances.checked_sub(1) {
        Some(fewer) => *chances = fewer,
        None => *planted = None,
    }
    planted.is_none()
}

/// `node` has a bit for each diagonal that is taken.
pub(crate) fn in_node(node: &mut u64) {
    if strikes(Fault::BitInNode) {
        *node ^= 1 << node.trailing_zeros().min(63);
    }
    if strikes(Fault::LostNode) {
        *node = u64::MAX;
    }
}

pub(crate) fn in_cell(cell: &mut u32) {
    *cell ^= u32::from(strikes(Fault::BitInCell)) << 3;
}

/// `total` is what a part adds to a unit.
pub(crate) fn in_total(total: &mut u128) {
    *total ^= u128::from(strikes(Fault::BitInTotal)) << 20;
    if strikes(Fault::LostUnit) {
        *total = 0;
    }
}

pub(crate) fn in_weight(weight: &mut u8) {
    *weight += u8::from(strikes(Fault::WrongWeight));
}
