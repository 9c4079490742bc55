//! The units of `split-2`, from docs/plan-split-2.md alone. Single letters are that page's.

use std::cmp::Reverse;
use std::ops::Range;

use super::sets::{Set, all, half, levels, lines, reversed, sets_of};
use super::terms::{Reading, Terms};

pub(super) struct Leads {
    n: usize,
    levels: Vec<Level>,
    leads: Vec<Lead>,
}

struct Level {
    a: usize,
    even_is_heavy: bool,
    /// The sets of even lines, A and X, and those of odd lines, B and Y.
    halves: [Half; 2],
}

/// The sets of one half that have a level's size. The tables are indexed by the set.
struct Half {
    /// In the order of rising places.
    sets: Vec<Set>,
    places: Vec<u32>,
    ranks: Vec<u16>,
    loads: Vec<u32>,
}

struct Lead {
    level: usize,
    k: u16,
    x_sets: Vec<Set>,
    c: u128,
    /// P and L.
    parts: [usize; 2],
    units: Range<usize>,
}

impl Leads {
    pub fn new(n: usize) -> Leads {
        let used = levels(n).into_iter().filter(|a| n % 2 == 1 || 4 * a >= n);
        let levels = Vec::from_iter(used.map(|a| Level::new(n, a)));
        let mut leads = Vec::from_iter((0..levels.len()).flat_map(|at| leads_of(n, &levels, at)));
        let u = match n {
            ..=22 => 1,
            23 | 24 => 4_000,
            25..=27 => 24_000,
            28 => 36_000,
            29 => 400_000,
            30 => 1_200_000,
            _ => 2_000_000,
        };
        let t = leads.iter().map(|lead| lead.c).sum();
        for lead in &mut leads {
            let w = (lead.c * u).div_ceil(t) as usize;
            let l = w.div_ceil(100);
            lead.parts = [w.div_ceil(l), l];
        }
        let units = |lead: &Lead| lead.parts[0] * lead.parts[1];
        leads.sort_by_key(|lead| {
            (Reverse(lead.c.div_ceil(units(lead) as u128)), levels[lead.level].a, lead.k)
        });
        let mut first = 0;
        for lead in &mut leads {
            lead.units = first..first + units(lead);
            first = lead.units.end;
        }
        Leads { n, levels, leads }
    }
}

impl Reading for Leads {
    fn units(&self) -> usize {
        self.leads.last().map_or(0, |lead| lead.units.end)
    }

    fn terms(&self, unit: usize) -> Vec<Terms<'_>> {
        let lead = &self.leads[self.leads.partition_point(|lead| lead.units.end <= unit)];
        let (n, k, level) = (self.n, lead.k, &self.levels[lead.level]);
        let ([p, l], j) = (lead.parts, unit - lead.units.start);
        let mut cuts = [(j % p, p), (j / p, l)];
        if !level.even_is_heavy {
            cuts.reverse();
        }
        let [a_sets, b_sets] = [0, 1].map(|parity| {
            let half = &level.halves[parity];
            let is_listed =
                |set: &Set| least_k(n, level, parity, *set).is_some_and(|from| from <= k);
            half.part(&Vec::from_iter(half.sets.iter().copied().filter(is_listed)), cuts[parity])
        });
        let [even, odd] = &level.halves;
        let doubled = |is_doubled: bool| 1 + u8::from(is_doubled);
        let u = move |set| doubled(set != reversed(set, half(n, 0)));
        let weight = move |[a, b, x]: [Set; 3], y| match n {
            0 => 1,
            _ if n % 2 == 1 => u(x) * u(a) * doubled(even.rank(a) < k),
            _ if odd.rank(y) > k => 0,
            _ => 2 * doubled(odd.rank(y) < k) * doubled(even.rank(a) < k && odd.rank(b) < k),
        };
        vec![Terms { a_sets, b_sets, x_sets: lead.x_sets.clone(), weights: Box::new(weight) }]
    }
}

/// The leads of one level, not yet cut into units.
fn leads_of(n: usize, levels: &[Level], at: usize) -> Vec<Lead> {
    let level = &levels[at];
    let [even, odd] = &level.halves;
    let may_lead = |&x: &Set| match n % 2 {
        1 => least_k(n, level, 0, x).is_some(),
        _ => 4 * level.a > n || n == 0 || x & 1 == 1,
    };
    let mut leaders = Vec::from_iter(even.sets.iter().copied().filter(may_lead));
    leaders.sort_by_key(|&x| (even.rank(x), x));

    // For each K, the load of the list of A, and that of the lists of B and of Y.
    let [a_loads, b_loads] = [0, 1].map(|parity| {
        let (half, mut loads) = (&level.halves[parity], vec![0; even.ranks.len()]);
        for &set in &half.sets {
            if let Some(k) = least_k(n, level, parity, set) {
                loads[usize::from(k)] += half.load(&[set]);
            }
        }
        (1..loads.len()).for_each(|k| loads[k] += loads[k - 1]);
        loads
    });
    let z = odd.load(&odd.sets);
    let lead = |x_sets: &[Set]| {
        let k = even.rank(x_sets[0]);
        let (x, a, b) = (even.load(x_sets), a_loads[usize::from(k)], b_loads[usize::from(k)]);
        let c = 1 + ((x * a * b * (b + 2 * z)) >> 23);
        Lead { level: at, k, x_sets: x_sets.to_vec(), c, parts: [1; 2], units: 0..0 }
    };
    leaders.chunk_by(|&s, &t| even.rank(s) == even.rank(t)).map(lead).collect()
}

/// From which K on a lead lists this set, if it ever does: as an A for parity 0, and as a B or a Y
/// for parity 1.
fn least_k(n: usize, level: &Level, parity: usize, set: Set) -> Option<u16> {
    let (rank, p) = (level.halves[parity].rank(set), half(n, 0));
    match (n % 2, parity) {
        (0, _) => Some(rank),
        (_, 0) => (key(set, p) <= key(reversed(set, p), p)).then_some(rank),
        _ => Some(0),
    }
}

impl Level {
    fn new(n: usize, a: usize) -> Level {
        let even_queens = 2 * a - n % 2;
        let (m, even_is_heavy) = (even_queens.max(n - even_queens), 2 * even_queens >= n);
        let e = ((2 * m - n + 2) / 4).min(3) as u32;
        let is_paired = n >= 26 && n.is_multiple_of(2);
        let halves = [0, 1].map(|parity| {
            let w = half(n, parity);
            let as_taken = |set| if parity == 1 { reversed(set, w) } else { set };
            let reach = |&set: &Set| {
                let heavy = if even_is_heavy { set } else { set ^ all(w) };
                let squares =
                    lines(heavy).map(|line| (2 * (2 * line + parity) + 1).abs_diff(n).pow(2));
                let f = if is_paired && parity == 0 { 2 + u128::from(heavy % 2) } else { 1 };
                f * (1 + squares.sum::<usize>() as u128).pow(e)
            };
            let place = |set: Set| {
                let least = |other| u32::from(key(set, w).min(key(other, w)));
                match parity {
                    _ if !is_paired => key(as_taken(set), w).into(),
                    0 => least(twin(set, w)) + (u32::from(set % 2) << w),
                    _ => least(reversed(set, w)),
                }
            };
            let mut sets = sets_of(a - parity * (n % 2), w);
            sets.sort_by_cached_key(|&set| place(set));
            let reaches: u128 = sets.iter().map(reach).sum();
            let (mut places, mut ranks, mut loads) =
                (vec![0; 1 << w], vec![0; 1 << w], vec![0; 1 << w]);
            let g = if is_paired && parity == 0 && e <= 1 { 13 } else { 1 };
            for set in &sets {
                places[usize::from(*set)] = place(*set);
                ranks[usize::from(*set)] = rank(n, a, as_taken(*set), w);
                loads[usize::from(*set)] =
                    (16 * sets.len() as u128 * reach(set)).div_ceil(reaches).max(g) as u32;
            }
            Half { sets, places, ranks, loads }
        });
        Level { a, even_is_heavy, halves }
    }
}

impl Half {
    fn rank(&self, set: Set) -> u16 {
        self.ranks[usize::from(set)]
    }

    fn load(&self, list: &[Set]) -> u128 {
        list.iter().map(|&set| u128::from(self.loads[usize::from(set)])).sum()
    }

    fn part(&self, list: &[Set], (part, parts): (usize, usize)) -> Vec<Set> {
        let (whole, mut before) = (self.load(list), 0);
        let is_in_part = |alike: &&[Set]| {
            let its_part = parts as u128 * before / whole;
            before += self.load(alike);
            its_part == part as u128
        };
        let place = |set: &Set| self.places[usize::from(*set)];
        list.chunk_by(|s, t| place(s) == place(t)).filter(is_in_part).flatten().copied().collect()
    }
}

fn key(set: Set, w: usize) -> u16 {
    let place = |line: usize| (2 * line).min(2 * (w - 1 - line) + 1);
    lines(set).map(|line| 1 << place(line)).sum()
}

fn twin(set: Set, w: usize) -> Set {
    lines(set).map(|line| 1 << ((w - line) % w)).sum()
}

fn rank(n: usize, a: usize, set: Set, w: usize) -> u16 {
    let with_twin = |set: Set| key(set, w).min(key(twin(set, w), w));
    match n % 2 {
        1 => key(set, w),
        _ if 4 * a > n => with_twin(set),
        _ => with_twin(set).min(with_twin(set ^ all(w))),
    }
}
