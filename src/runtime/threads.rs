//! A list of tasks on several threads. They live for that one list: a global pool would hang after
//! `fork`.
//!
//! A thread that finishes ahead of its turn hands in its scratch, with the result in it, and sleeps
//! until a scratch is free. Whichever thread completes the turn merges all that is ready. So no merge
//! waits for a thread to wake, which can take longer than a short task.

use super::buffer::reserved;
use crate::error::Result;
use alloc::vec::Vec;
use core::ops::ControlFlow;
use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

/// Tells a task under way whether to go on.
pub(super) type Poll<'a> = &'a (dyn Fn() -> ControlFlow<()> + Sync);
/// Hears how many tasks are merged, and may cancel with an error.
type Report<'a> = &'a (dyn Fn(usize) -> Result<()> + Sync);
type Work<'a, S> = &'a (dyn Fn(Poll, &mut S, usize) -> Result<()> + Sync);
type Merge<'a, S> = &'a mut (dyn FnMut(&mut S, usize) -> ControlFlow<()> + Send);

/// What is to be done, in scratch values of type `S`, of which each thread makes one.
pub(super) struct List<'a, S> {
    pub count: usize,
    /// Whether merges must happen in the order of the tasks.
    pub in_order: bool,
    pub scratch: &'a (dyn Fn() -> Result<S> + Sync),
    pub work: Work<'a, S>,
}

struct Finished<S> {
    task: usize,
    outcome: Result<()>,
    scratch: S,
}

struct Merger<'a, S> {
    merge: Merge<'a, S>,
    /// Tasks whose turn has not come.
    waiting: Vec<Finished<S>>,
    free: Vec<S>,
    /// The first reason to stop. Later errors only echo it.
    outcome: Result<()>,
}

struct Team<'a, S> {
    list: List<'a, S>,
    next: AtomicUsize,
    // These two change only under the lock, and are atomic so that a poll need not take it.
    merged: AtomicUsize,
    stopped: AtomicBool,
    merger: Mutex<Merger<'a, S>>,
    /// A scratch is free, or the list has stopped.
    changed: Condvar,
}

/// Runs the list on this thread and `threads` − 1 more. Only this one calls `report`.
pub(super) fn execute<'a, S: Send>(
    threads: usize,
    list: List<'a, S>,
    merge: Merge<'a, S>,
    report: Report,
) -> Result<()> {
    let merger =
        Merger { merge, waiting: reserved(threads)?, free: reserved(threads)?, outcome: Ok(()) };
    let team = Team {
        list,
        next: AtomicUsize::new(0),
        merged: AtomicUsize::new(0),
        stopped: AtomicBool::new(false),
        merger: Mutex::new(merger),
        changed: Condvar::new(),
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system refuses a thread, the others do its share.
            drop(thread::Builder::new().spawn_scoped(scope, || team.take_tasks(&|_| Ok(()))));
        }
        team.take_tasks(report);
    });
    team.merger.into_inner().unwrap_or_else(PoisonError::into_inner).outcome
}

impl<'a, S: Send> Team<'a, S> {
    fn take_tasks(&self, report: Report) {
        let _guard = StopOnPanic(self);
        let poll = || {
            if let Err(error) = report(self.merged.load(SeqCst)) {
                self.stop(&mut self.lock(), Err(error));
            }
            if self.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut scratch = match (self.list.scratch)() {
            Ok(scratch) => scratch,
            Err(error) => return self.stop(&mut self.lock(), Err(error)),
        };
        while poll().is_continue() {
            let task = self.next.fetch_add(1, SeqCst);
            if task >= self.list.count {
                return;
            }
            let outcome = (self.list.work)(&poll, &mut scratch, task);
            let Some(free) = self.hand_in(Finished { task, outcome, scratch }) else { return };
            scratch = free;
        }
    }

    /// Merges every task whose turn has come, and waits for a scratch for the next.
    fn hand_in(&self, finished: Finished<S>) -> Option<S> {
        let mut merger = self.lock();
        merger.waiting.push(finished);
        while let Some(Finished { task, outcome, mut scratch }) = self.next_due(&mut merger) {
            if outcome.is_err() || (merger.merge)(&mut scratch, task).is_break() {
                self.stop(&mut merger, outcome);
            }
            self.merged.fetch_add(1, SeqCst);
            merger.free.push(scratch);
        }
        // This thread takes one. Any other belongs to a sleeper.
        if merger.free.len() > 1 {
            self.changed.notify_all();
        }
        let must_wait = |merger: &mut Merger<S>| merger.free.is_empty() && !self.is_stopped();
        self.changed.wait_while(merger, must_wait).ok()?.free.pop()
    }

    fn next_due(&self, merger: &mut Merger<S>) -> Option<Finished<S>> {
        let turn = self.merged.load(SeqCst);
        let is_due = |finished: &Finished<S>| !self.list.in_order || finished.task == turn;
        let place = merger.waiting.iter().position(is_due)?;
        (!self.is_stopped()).then(|| merger.waiting.swap_remove(place))
    }

    fn stop(&self, merger: &mut Merger<S>, outcome: Result<()>) {
        if !self.stopped.swap(true, SeqCst) {
            merger.outcome = outcome;
        }
        self.changed.notify_all();
    }

    fn is_stopped(&self) -> bool {
        self.stopped.load(SeqCst)
    }

    /// A panic in a merge poisons the lock. It also stops the list, and the scope passes it on.
    fn lock(&self) -> MutexGuard<'_, Merger<'a, S>> {
        self.merger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Stops the other threads if this one unwinds, since they may be waiting for its task.
struct StopOnPanic<'t, 'a, S: Send>(&'t Team<'a, S>);

impl<S: Send> Drop for StopOnPanic<'_, '_, S> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.stop(&mut self.0.lock(), Ok(()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::{Error, ErrorKind};
    use core::time::Duration;

    /// The tasks that were merged, up to `last`, and how the list ended.
    fn merged(threads: usize, last: usize, work: Work<usize>) -> (Vec<usize>, Result<()>) {
        let mut merged = Vec::new();
        let mut merge = |result: &mut usize, task| {
            merged.push(*result);
            if task == last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let list = List { count: 300, in_order: true, scratch: &|| Ok(0), work };
        let outcome = execute(threads, list, &mut merge, &|_| Ok(()));
        (merged, outcome)
    }

    /// Some tasks are slow, so that later ones overtake them. Those from 200 on fail.
    fn uneven(_: Poll, result: &mut usize, task: usize) -> Result<()> {
        if task.is_multiple_of(50) {
            thread::sleep(Duration::from_millis(2));
        }
        *result = task;
        let kind = if task == 200 { ErrorKind::Numerical } else { ErrorKind::Value };
        if task < 200 { Ok(()) } else { Err(Error::new(kind, "failed")) }
    }

    #[test]
    fn merges_and_errors_come_in_the_order_of_the_tasks() {
        for threads in [2, 3, 9] {
            let (tasks, outcome) = merged(threads, 199, &uneven);
            assert!(tasks.into_iter().eq(0..200) && outcome.is_ok());
            let (tasks, outcome) = merged(threads, 299, &uneven);
            assert!(tasks.into_iter().eq(0..200));
            assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Numerical);
        }
    }

    #[test]
    fn a_panic_wakes_the_threads_that_wait_for_its_task() {
        let work = |poll: Poll, result: &mut usize, task| {
            uneven(poll, result, task).inspect(|()| assert_ne!(task, 50))
        };
        assert!(std::panic::catch_unwind(|| merged(3, 199, &work)).is_err());
    }

    #[test]
    fn a_waiting_thread_takes_no_processor_time() {
        let (pair, longest) = (std::sync::Barrier::new(2), Mutex::new(Duration::ZERO));
        let work = |_: Poll, _: &mut usize, task| {
            // Each thread gets one of tasks 0 and 1, and then one of tasks 2 and 3.
            pair.wait();
            if task == 0 {
                thread::sleep(Duration::from_millis(200));
            }
            let mut longest = longest.lock().unwrap();
            *longest = cpu_time::ThreadTime::now().as_duration().max(*longest);
            Ok(())
        };
        // On a new thread, whose clock starts at 0.
        thread::scope(|scope| scope.spawn(|| merged(2, 299, &work).1).join()).unwrap().unwrap();
        assert!(*longest.lock().unwrap() < Duration::from_millis(50));
    }
}
