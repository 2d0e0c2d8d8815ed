//! Running tasks on scoped threads, with progress, cancellation and the same bits as on one thread.

use super::buffer::{collected, reserved};
use super::isa::Isa;
use super::random::{Purpose, Stream};
use crate::error::{Error, ErrorKind, Result};
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// The part of a test that is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Checking, coding and scaling the rows.
    Preparing,
    /// Fitting a network, locations, a bandwidth or a mixture.
    Training,
    /// Computing the statistic and its null distribution.
    Resampling,
}

/// How far a stage has come. A test may pass through a stage more than once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The stage that is running.
    pub stage: Stage,
    /// Steps finished.
    pub done: usize,
    /// Steps in the stage, at most.
    pub total: usize,
}

/// Hears of progress, on the calling thread only, and cancels by returning `Break`.
pub type ProgressCallback<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

/// What every step of one call shares.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub isa: Isa,
    pub threads: usize,
    pub seed: u64,
    pub progress: Option<ProgressCallback<'a>>,
}

/// A list of independent tasks.
#[derive(Clone, Copy)]
pub(crate) struct Tasks {
    pub stage: Stage,
    pub count: usize,
    /// Rough multiply-adds in each.
    pub cost: usize,
}

/// Multiply-adds in a list, below which starting a thread costs more than it saves.
#[cfg(feature = "std")]
const WORTH_A_THREAD: usize = 1 << 23;

const CANCELLED: Error = Error::new(ErrorKind::Cancelled, "the test was cancelled");

impl Run<'_> {
    #[cfg(test)]
    pub fn plain(isa: Isa) -> Self {
        Self { isa, threads: 1, seed: 0, progress: None }
    }

    pub fn stream(&self, purpose: Purpose, index: usize) -> Stream {
        Stream::new(self.seed, purpose, index)
    }

    pub fn report(&self, stage: Stage, done: usize, total: usize) -> Result<()> {
        match self.progress.map(|callback| callback(Progress { stage, done, total })) {
            Some(ControlFlow::Break(())) => Err(CANCELLED),
            _ => Ok(()),
        }
    }

    /// Runs `work` on each task, in a scratch value that later tasks reuse, and then `merge`.
    /// Merges happen in task order, and one may end the list early.
    pub fn fold<S: Send>(
        &self,
        tasks: Tasks,
        scratch: impl Fn() -> Result<S> + Sync,
        work: impl Fn(&Run, &mut S, usize) -> Result<()> + Sync,
        merge: impl FnMut(&mut S, usize) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        self.execute(tasks, true, scratch, work, merge)
    }

    /// The result of each task.
    pub fn map<T: Send>(
        &self,
        tasks: Tasks,
        work: impl Fn(&Run, usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut slots = collected((0..tasks.count).map(|_| None))?;
        let fill = |run: &Run, result: &mut Option<T>, task| {
            *result = Some(work(run, task)?);
            Ok(())
        };
        let keep = |result: &mut Option<T>, task: usize| {
            slots[task] = result.take();
            ControlFlow::Continue(())
        };
        self.execute(tasks, false, || Ok(None), fill, keep)?;
        let mut results = reserved(tasks.count)?;
        results.extend(slots.iter_mut().filter_map(Option::take));
        Ok(results)
    }

    #[cfg_attr(not(feature = "std"), allow(unused_variables))]
    fn execute<S: Send>(
        &self,
        tasks: Tasks,
        in_order: bool,
        scratch: impl Fn() -> Result<S> + Sync,
        work: impl Fn(&Run, &mut S, usize) -> Result<()> + Sync,
        mut merge: impl FnMut(&mut S, usize) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        #[cfg(feature = "std")]
        if self.threads.min(tasks.count) > 1
            && tasks.count.saturating_mul(tasks.cost) > WORTH_A_THREAD
        {
            use super::threads::{List, Poll, execute};
            let Self { isa, seed, threads, .. } = *self;
            let work = |poll: Poll, scratch: &mut S, task| {
                work(&Run { isa, seed, threads: 1, progress: Some(&|_| poll()) }, scratch, task)
            };
            let list = List { count: tasks.count, in_order, scratch: &scratch, work: &work };
            let report = |done| self.report(tasks.stage, done, tasks.count);
            return execute(threads.min(tasks.count), list, &mut merge, &report);
        }
        let mut scratch = scratch()?;
        for task in 0..tasks.count {
            self.report(tasks.stage, task, tasks.count)?;
            let relay = |_| self.relay(tasks, task);
            let inner = Run { threads: 1, progress: self.progress.and(Some(&relay)), ..*self };
            work(&inner, &mut scratch, task)?;
            if merge(&mut scratch, task).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Reports a task's own steps as the progress of its list, so long tasks can be cancelled.
    fn relay(&self, tasks: Tasks, done: usize) -> ControlFlow<()> {
        match self.report(tasks.stage, done, tasks.count) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    }
}
