//! Gives each row set to the family of one chosen stem, so that few batches are needed.
//!
//! A family starts with the seats of one batch. A row set that finds its families full moves others
//! to theirs, as in a bipartite matching. If that fails, the cheapest family within reach of such
//! moves gets a further batch.

use std::cmp::Reverse;

use super::MOST_BATCHES;
use super::links::Links;
use crate::simd::planes::PAIRS;

struct Seating {
    /// For each row set, the families that it can join.
    options: Vec<Vec<usize>>,
    /// For each family.
    seated: Vec<Vec<usize>>,
    seats: Vec<usize>,
    reached: Vec<bool>,
}

/// The row sets for each of `stems`, in which the cheapest batches must come first. A stem gets
/// more than one family can hold only if there is no other way.
pub(super) fn seat(links: &Links, stems: &[usize]) -> Vec<Vec<usize>> {
    let mut options = vec![Vec::new(); links.stems_of.len()];
    for (family, &stem) in stems.iter().enumerate() {
        links.sets_of[stem].iter().for_each(|&set| options[usize::from(set)].push(family));
    }
    let mut least_choice_first: Vec<usize> = (0..options.len()).collect();
    least_choice_first.sort_by_key(|&set| (options[set].len(), Reverse(options[set][0])));
    let mut seating = Seating {
        options,
        seated: vec![Vec::new(); stems.len()],
        seats: vec![PAIRS; stems.len()],
        reached: vec![false; stems.len()],
    };
    for set in least_choice_first {
        seating.reached.fill(false);
        if !seating.find_seat(set) {
            seating.add_batch();
            assert!(seating.find_seat(set), "the new batch is within reach");
        }
    }
    seating.seated
}

impl Seating {
    fn find_seat(&mut self, set: usize) -> bool {
        let has_room = |&&family: &&usize| self.seated[family].len() < self.seats[family];
        if let Some(&family) = self.options[set].iter().find(has_room) {
            self.seated[family].push(set);
            return true;
        }
        for option in 0..self.options[set].len() {
            let family = self.options[set][option];
            if std::mem::replace(&mut self.reached[family], true) {
                continue;
            }
            for seat in 0..self.seats[family] {
                if self.find_seat(self.seated[family][seat]) {
                    self.seated[family][seat] = set;
                    return true;
                }
            }
        }
        false
    }

    fn add_batch(&mut self) {
        let reached = (0..self.seats.len()).filter(|&family| self.reached[family]);
        let must_split = |&family: &usize| self.seats[family].is_multiple_of(MOST_BATCHES * PAIRS);
        let family = reached.min_by_key(must_split).expect("a row set has a chosen stem");
        self.seats[family] += PAIRS;
        self.reached.fill(false);
    }
}
