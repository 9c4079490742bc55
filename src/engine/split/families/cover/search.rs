//! Chooses stems of a low total cost, among which every set has one.
//!
//! It is a local search for a weighted set cover. A set with no chosen stem is *bare*.
//!
//! ```text
//! until no set is bare: choose the best stem of a random bare one
//! for each move:
//!     while no set is bare: keep the cover if it is the cheapest yet, and drop the worst stem
//!     choose the best stem of a random bare set
//!     drop the worst stems, until the total is below the cheapest cover's
//!     make each bare set more urgent
//! ```

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::links::Links;

/// A dropped stem waits so many moves, or the search would only undo its last one.
const WAIT: usize = 2;

/// The cover that the search is changing, which need not be whole.
struct Cover<'a> {
    links: &'a Links,
    costs: &'a [f64],
    random: Xoshiro256PlusPlus,
    now: usize,
    chosen: Vec<u16>,
    total: f64,
    bare: Vec<u16>,
    sets: Vec<Set>,
    stems: Vec<Stem>,
}

#[derive(Clone)]
struct Set {
    /// How many of its stems are chosen, and the xor of their numbers, which names a lone one.
    chosen: u8,
    chosen_xor: u16,
    urgency: u32,
}

struct Stem {
    /// The urgency of the sets that are bare without it and not with it. An urgency grows by
    /// one in a move, so this fits for 2^25 moves.
    stake: u32,
    per_cost: f32,
    /// When it was last chosen or dropped.
    changed: usize,
}

impl Stem {
    /// The bits of a float that is not negative, which sort as it does.
    fn worth(&self) -> u32 {
        (self.stake as f32 * self.per_cost).to_bits()
    }
}

/// `moves` says how long to search, given the cost of the first cover.
pub(super) fn choose(
    links: &Links,
    costs: &[f64],
    random: Xoshiro256PlusPlus,
    moves: impl Fn(f64) -> usize,
) -> Vec<usize> {
    let mut cover = Cover::new(links, costs, random);
    while !cover.bare.is_empty() {
        cover.choose_one();
    }
    let (mut best, mut least) = (cover.chosen.clone(), cover.total);
    let mut moves = 0..moves(least);
    assert!(moves.end < 1 << 25);
    loop {
        while cover.bare.is_empty() {
            if cover.total < least {
                (best, least) = (cover.chosen.clone(), cover.total);
            }
            cover.drop_worst(None);
        }
        if moves.next().is_none() {
            return best.into_iter().map(usize::from).collect();
        }
        let newest = cover.choose_one();
        while cover.total >= least && cover.drop_worst(Some(newest)) {}
        cover.urge();
    }
}

impl<'a> Cover<'a> {
    fn new(links: &'a Links, costs: &'a [f64], random: Xoshiro256PlusPlus) -> Self {
        let stem = |(sets, cost): (&Vec<u16>, &f64)| Stem {
            stake: sets.len() as u32,
            per_cost: cost.recip() as f32,
            changed: 0,
        };
        Cover {
            links,
            costs,
            random,
            now: WAIT,
            chosen: Vec::new(),
            total: 0.0,
            bare: (0..links.stems_of.len() as u16).collect(),
            sets: vec![Set { chosen: 0, chosen_xor: 0, urgency: 1 }; links.stems_of.len()],
            stems: links.sets_of.iter().zip(costs).map(stem).collect(),
        }
    }

    /// Chooses the best stem of a random bare set, and returns it.
    fn choose_one(&mut self) -> u16 {
        self.now += 1;
        let bare = self.bare[self.random.random_range(0..self.bare.len() as u32) as usize];
        let merit = |&&stem: &&u16| {
            let stem = &self.stems[usize::from(stem)];
            (stem.changed + WAIT < self.now, stem.worth())
        };
        let stems = &self.links.stems_of[usize::from(bare)];
        let best = *stems.iter().max_by_key(merit).expect("a set has a stem");
        self.chosen.push(best);
        self.total += self.costs[usize::from(best)];
        self.turn(best, true);
        self.bare.retain(|&set| self.sets[usize::from(set)].chosen == 0);
        best
    }

    /// Returns false if there is no stem but the spared one.
    fn drop_worst(&mut self, spared: Option<u16>) -> bool {
        let others = (0..).zip(&self.chosen).filter(|&(_, &stem)| Some(stem) != spared);
        // One word for the worth and the index, since comparing pairs takes several times as long.
        let key = |(index, &stem): (u64, &u16)| {
            u64::from(self.stems[usize::from(stem)].worth()) << 32 | index
        };
        let Some(least) = others.map(key).min() else { return false };
        let worst = self.chosen.swap_remove(least as u32 as usize);
        self.total -= self.costs[usize::from(worst)];
        self.turn(worst, false);
        true
    }

    /// Tells a stem's sets that it was chosen or dropped, and mends the other stems' stakes.
    fn turn(&mut self, stem: u16, is_chosen: bool) {
        for &number in &self.links.sets_of[usize::from(stem)] {
            let set = &mut self.sets[usize::from(number)];
            let before = (set.chosen, set.chosen_xor);
            set.chosen = if is_chosen { set.chosen + 1 } else { set.chosen - 1 };
            set.chosen_xor ^= stem;
            let concerned = match if is_chosen { before } else { (set.chosen, set.chosen_xor) } {
                (0, _) => &self.links.stems_of[usize::from(number)][..],
                (1, lone) => &[lone],
                _ => &[],
            };
            for &other in concerned.iter().filter(|&&other| other != stem) {
                let stake = &mut self.stems[usize::from(other)].stake;
                *stake = if is_chosen { *stake - set.urgency } else { *stake + set.urgency };
            }
            if set.chosen == 0 {
                self.bare.push(number);
            }
        }
        self.stems[usize::from(stem)].changed = self.now;
    }

    fn urge(&mut self) {
        for &set in &self.bare {
            self.sets[usize::from(set)].urgency += 1;
            for &stem in &self.links.stems_of[usize::from(set)] {
                self.stems[usize::from(stem)].stake += 1;
            }
        }
    }
}
