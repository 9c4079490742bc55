//! Which words govern the squares of each item: its own, or those of a heading above it.
//!
//! ```text
//! Blocked:             blocked: c4          # blocked
//! c4                   d1                   c4
//! d1
//! ```
//!
//! A heading holds until the next. A label holds for its own line, so the `d1` in the middle may be
//! blocked or a queen. So may the `c4` on the right, since a comment is never read.

use std::sync::Arc;

use super::choose::Item;
use super::refusal::{quoted, refusal};
use super::spellings::attempt::Piece;
use super::words::label::{Label, Role};
use crate::board::Error;

/// A role, and the words that give it.
#[derive(Clone, Default)]
pub struct Said {
    pub role: Role,
    pub label: Option<Arc<Label>>,
}

impl Said {
    /// The error for squares whose role these words leave open.
    pub fn unclear(&self, line: u64) -> Error {
        let words = self.label.as_ref().map_or("this line".into(), |label| quoted(&label.text));
        let kinds = "only \"queens: b4\", \"blocked: c4\" and grids of Q, X and . are read";
        refusal(line, format_args!("cannot tell what {words} lists; {kinds}"))
    }
}

#[derive(Default)]
pub struct Headings {
    current: Said,
    has_data: bool,
}

impl Headings {
    /// What is said of an item's squares. Each item must come here, in order.
    pub fn govern(&mut self, item: &Item) -> Said {
        if let Some(comment) = &item.comment {
            self.current = Said { role: comment.role, label: Some(comment.clone()) };
        }
        let labelled = item.label.as_ref().map_or(Role::Unstated, |label| label.role);
        let (own, has_blocked) = match &item.piece {
            Piece::Size(_) | Piece::Header => return Said::default(),
            Piece::Title => {
                // Unknown words above all data are a title, unless they point to what follows.
                let is_heading =
                    self.has_data || item.label.as_ref().is_some_and(|l| l.points_ahead());
                if labelled != Role::Unstated && (labelled != Role::Unknown || is_heading) {
                    self.current = Said { role: labelled, label: item.label.clone() };
                }
                return Said::default();
            }
            Piece::Squares(squares) => (squares.role, !squares.blocked.is_empty()),
            Piece::Boards(_) | Piece::Numbers { .. } => (Role::Unstated, false),
        };
        self.has_data = true;

        let role = match (labelled, own) {
            (Role::Unstated, Role::Unstated) if !has_blocked => return self.current.clone(),
            (role, Role::Unstated) | (Role::Unstated | Role::Unknown, role) => role,
            (labelled, own) if labelled == own => own,
            _ => Role::Doubtful,
        };
        let said = Said { role, label: item.label.clone() };
        self.current = match role {
            Role::Queens if !has_blocked => Said::default(),
            Role::Unknown => said.clone(),
            _ => Said { role: Role::Doubtful, ..said.clone() },
        };
        said
    }
}
