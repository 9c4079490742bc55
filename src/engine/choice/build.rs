//! The plan behind each name.

use crate::engine::Plan;
use crate::engine::backtrack::{self, BacktrackPlan};
use crate::engine::reference::{self, ReferencePlan};
use crate::engine::split::{self, LeaperPlan, Split1Plan, Split2Plan};
use crate::engine::tables::{DepthPlan, SquaresPlan};
use crate::engine::theorem::PolyaPlan;
use crate::error::Error;
use crate::job::{By, Engine, Named, PlanName, Problem};

impl PlanName {
    /// The plan of this name, with the code that counts its units.
    pub(crate) fn build(self, problem: &Problem) -> Result<Box<dyn Plan>, Error> {
        match (self.0, problem.by()) {
            (Named::Polya1, _) | (_, None) => self.build_count(problem),
            (_, Some(By::Depth)) => self.build_by_depth(problem),
            (_, Some(By::FirstRow | By::Square)) => self.build_by_square(problem),
        }
    }

    fn build_count(self, problem: &Problem) -> Result<Box<dyn Plan>, Error> {
        self.allow_the_split(problem)?;
        Ok(match self.0 {
            Named::Split1 | Named::Split2 | Named::Split2Quarters if problem.has_rules() => {
                Box::new(LeaperPlan::new(self, problem))
            }
            Named::Split1 => Box::new(Split1Plan::new(problem)),
            Named::Split2 | Named::Split2Quarters => Box::new(Split2Plan::new(problem.n())),
            Named::Backtrack1 { prefix_rows } => {
                Box::new(BacktrackPlan::of_prefixes(problem, prefix_rows)?)
            }
            Named::Backtrack2 => Box::new(BacktrackPlan::of_pieces(problem)),
            Named::Reference1 => Box::new(ReferencePlan::new(problem)),
            Named::Polya1 => Box::new(PolyaPlan::new(problem)?),
        })
    }

    fn build_by_square(self, problem: &Problem) -> Result<Box<dyn Plan>, Error> {
        self.allow_the_split(problem)?;
        Ok(Box::new(SquaresPlan::new(self, problem, PlanName::build)))
    }

    fn build_by_depth(self, problem: &Problem) -> Result<Box<dyn Plan>, Error> {
        if problem.turn().is_some() {
            return Err(Error::Incompatible(
                "a table by depth fills the rows from the top, and a symmetric count does not",
            ));
        }
        Ok(Box::new(match self.0 {
            Named::Backtrack1 { prefix_rows } => {
                let below = BacktrackPlan::by_depth(problem, prefix_rows);
                DepthPlan::new(problem, below.depth(), backtrack::ways_to_fill, Box::new(below))
            }
            Named::Reference1 => {
                let below = ReferencePlan::new(problem);
                DepthPlan::new(problem, below.depth(), reference::ways_to_fill, Box::new(below))
            }
            Named::Backtrack2 => {
                return Err(Error::Incompatible(
                    "a table by depth needs whole prefixes, and the plan backtrack-2 cuts them up",
                ));
            }
            _ => {
                return Err(Error::Incompatible(
                    "a table by depth fills the rows from the top, and the split engine does not",
                ));
            }
        }))
    }

    /// Refuses a plan of the split engine for a problem that it cannot count.
    fn allow_the_split(self, problem: &Problem) -> Result<(), Error> {
        if self.engine() != Engine::Split {
            return Ok(());
        }
        split::allows(problem).map_err(Error::Incompatible)?;
        if self.0 == Named::Split2Quarters && !problem.has_rules() {
            return Err(Error::Incompatible(
                "the plan split-2/4 is for leapers, and these queens do not leap",
            ));
        }
        // A table puts a queen on one square after another, which closes others if there are any.
        let closes_squares = problem.by().is_some() && problem.n() > 1;
        if self.0 != Named::Split1 && (problem.has_closed_squares() || closes_squares) {
            return Err(Error::Incompatible(
                "the plan split-2 needs the board's symmetry, which constraints, row sets and \
                 tables break",
            ));
        }
        Ok(())
    }
}
