//! A unit as the audit sees it: which S(R, C) it adds up, and with what weights.

use super::sets::Set;

/// The sum, over each A, B and X of the lists and over every Y, of a weight times S(R, C). Within
/// a list, all sets have the same size.
pub(crate) struct Terms<'a> {
    pub a_sets: Vec<Set>,
    pub b_sets: Vec<Set>,
    pub x_sets: Vec<Set>,
    pub weights: Box<dyn Weights + 'a>,
}

impl Terms<'_> {
    pub fn is_empty(&self) -> bool {
        self.a_sets.is_empty() || self.b_sets.is_empty() || self.x_sets.is_empty()
    }
}

/// Any function of A, B, X and Y. It is asked for many Y at once, since a call costs more than
/// the product that it weighs.
pub(crate) trait Weights: Send + Sync {
    fn fill(&self, a_b_x: [Set; 3], y_sets: &[Set], weights: &mut [u8]);
}

impl<F: Fn([Set; 3], Set) -> u8 + Send + Sync> Weights for F {
    fn fill(&self, a_b_x: [Set; 3], y_sets: &[Set], weights: &mut [u8]) {
        weights.iter_mut().zip(y_sets).for_each(|(weight, &y)| *weight = self(a_b_x, y));
    }
}

/// A plan, as the audit reads its page.
pub(super) trait Reading: Send + Sync {
    fn units(&self) -> usize;

    fn terms(&self, unit: usize) -> Vec<Terms<'_>>;
}
