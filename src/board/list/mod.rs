//! Every solution, in lexicographic order, in constant memory and on any number of threads.
//!
//! The search tree is cut into small subtrees, in order. Threads search a few of them ahead of the
//! reader, who takes the results strictly in turn, so the order never depends on the threads.

mod canonical;
mod tree;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use rayon::ThreadPool;

use tree::{Found, Subtrees, Tree};

use crate::board::{Constraints, Error, MAX_BITMASK_SIZE, Solution, within_limit};
use crate::job::Rules;
use crate::pool::thread_pool;
use crate::stop::Stop;

/// Enough to keep every thread busy while one subtree takes longer than the rest.
const SUBTREES_PER_THREAD: usize = 4;

/// An iterator over the solutions of a board up to n = 64, in lexicographic order of their columns.
///
/// The lower bound of its [`size_hint`](Iterator::size_hint) is how many it can give without
/// searching, which tells a writer when to flush.
///
/// ```
/// use nq_par::board::{Constraints, Solutions, Square};
///
/// assert_eq!(Solutions::new(&Constraints::new(8)?)?.count(), 92);
/// assert_eq!(Solutions::unique(8)?.threads(2)?.count(), 12);
///
/// let given = [Square::parse("b4", 8)?, Square::parse("d5", 8)?];
/// assert_eq!(Solutions::new(&Constraints::new(8)?.place(given)?)?.count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Solutions {
    tree: Arc<Tree>,
    subtrees: Subtrees,
    pool: Option<ThreadPool>,
    /// The subtrees that the pool has been given, in order.
    ahead: VecDeque<Receiver<Found>>,
    found: Found,
    stop: Stop,
}

impl Solutions {
    /// The solutions that keep the given queens and avoid the blocked squares.
    ///
    /// # Errors
    /// If n is above 64.
    pub fn new(constraints: &Constraints) -> Result<Solutions, Error> {
        Solutions::under(constraints, Rules::default())
    }

    /// As [`new`](Self::new), for queens that attack by these rules.
    ///
    /// # Errors
    /// If n is above 64.
    pub fn under(constraints: &Constraints, rules: Rules) -> Result<Solutions, Error> {
        Ok(Solutions::of(Tree::new(open_rows(constraints)?, false, rules)))
    }

    /// The first of each class of solutions that rotation and reflection turn into one another.
    ///
    /// # Errors
    /// If n is above 64.
    pub fn unique(n: usize) -> Result<Solutions, Error> {
        Solutions::unique_under(n, Rules::default())
    }

    /// As [`unique`](Self::unique), for queens that attack by these rules.
    ///
    /// # Errors
    /// If n is above 64.
    pub fn unique_under(n: usize, rules: Rules) -> Result<Solutions, Error> {
        let mut open = open_rows(&Constraints::new(n)?)?;
        // A top queen in the right half has a mirror image that comes earlier.
        if let Some(top) = open.first_mut() {
            *top >>= n / 2;
        }
        Ok(Solutions::of(Tree::new(open, true, rules)))
    }

    fn of(tree: Tree) -> Solutions {
        let tree = Arc::new(tree);
        let subtrees = Subtrees::new(Arc::clone(&tree));
        let (ahead, found) = (VecDeque::new(), Found::default());
        Solutions { tree, subtrees, pool: None, ahead, found, stop: Stop::new() }
    }

    /// Searches ahead on a pool of its own. By default the caller's thread does all the work.
    ///
    /// # Errors
    /// If the number is out of range, or the system refuses the threads.
    pub fn threads(mut self, threads: usize) -> Result<Solutions, crate::Error> {
        self.pool = if threads == 1 { None } else { Some(thread_pool(threads)?) };
        Ok(self)
    }

    /// Lets another thread end the iterator early, even during a long search for the next solution.
    /// Ask [`Stop::is_requested`] afterwards to learn whether the list may have been cut short.
    #[must_use]
    pub fn stop(self, stop: &Stop) -> Solutions {
        Solutions { stop: stop.clone(), ..self }
    }

    fn next_subtree(&mut self) -> Option<Found> {
        if let Some(pool) = &self.pool {
            let window = SUBTREES_PER_THREAD * pool.current_num_threads();
            while self.ahead.len() < window
                && let Some(root) = self.subtrees.next(&self.stop)
            {
                let (tree, (sender, receiver)) = (Arc::clone(&self.tree), mpsc::sync_channel(1));
                // If nobody listens, the iterator has been dropped.
                pool.spawn_fifo(move || _ = sender.send(tree.search(root)));
                self.ahead.push_back(receiver);
                // Finding the next root can be slow, so hand over what is ready first.
                if let Ok(found) = self.ahead[0].try_recv() {
                    self.ahead.pop_front();
                    return Some(found);
                }
            }
        }
        match self.ahead.pop_front() {
            Some(receiver) => {
                Some(receiver.recv().expect("the pool runs every job that it is given"))
            }
            None => Some(self.tree.search(self.subtrees.next(&self.stop)?)),
        }
    }
}

fn open_rows(constraints: &Constraints) -> Result<Vec<u64>, Error> {
    within_limit("a list of solutions", constraints.n(), MAX_BITMASK_SIZE)?;
    Ok(constraints.open_rows())
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        // What is already found is still given, as `size_hint` has promised.
        while self.found.count == 0 {
            self.stop.check().ok()?;
            self.found = self.next_subtree()?;
        }
        self.found.count -= 1;
        let columns = self.found.columns.drain(..self.tree.n());
        Some(Solution::stored(columns.map(u32::from).collect()))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.found.count, None)
    }
}
