//! The threaded side of [`Run::fold`]. Threads live for one list of tasks: a global pool would
//! hang after `fork`.

use super::workers::{CANCELLED, Run, Tasks};
use crate::error::{Error, Result};
use core::ops::ControlFlow;
use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::Mutex;
use std::thread;

type Work<'a, S> = &'a (dyn Fn(&Run, &mut S, usize) -> Result<()> + Sync);
type Merge<'a, S> = &'a mut (dyn FnMut(&mut S, usize) -> ControlFlow<()> + Send);

/// Stops the other threads if this one unwinds, since they may be waiting for its turn.
struct StopOnPanic<'a>(&'a AtomicBool);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(thread::panicking(), SeqCst);
    }
}

pub(super) fn execute<S>(
    run: &Run,
    tasks: Tasks,
    in_order: bool,
    scratch: &(dyn Fn() -> Result<S> + Sync),
    work: Work<S>,
    merge: Merge<S>,
) -> Result<()> {
    let (next, merged, stop) = (AtomicUsize::new(0), AtomicUsize::new(0), AtomicBool::new(false));
    let (merge, failure) = (Mutex::new(merge), Mutex::new(None::<Error>));
    let (isa, seed) = (run.isa, run.seed);
    // The first reason to stop is the one that counts; later errors only echo it.
    let halt = |error: Option<Error>| {
        if let (false, Ok(mut failure)) = (stop.swap(true, SeqCst), failure.lock()) {
            *failure = error;
        }
    };
    let take_tasks = |caller: Option<&Run>| -> Result<()> {
        let _guard = StopOnPanic(&stop);
        let check = || {
            if caller.is_some_and(|run| run.relay(tasks, merged.load(SeqCst)).is_break()) {
                halt(Some(CANCELLED));
            }
            if stop.load(SeqCst) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let inner = Run { isa, seed, threads: 1, progress: Some(&|_| check()) };
        let mut scratch = scratch()?;
        while check().is_continue() {
            let task = next.fetch_add(1, SeqCst);
            if task >= tasks.count {
                break;
            }
            let outcome = work(&inner, &mut scratch, task);
            while in_order && merged.load(SeqCst) != task && !stop.load(SeqCst) {
                thread::yield_now();
            }
            outcome?;
            if let (false, Ok(mut merge)) = (stop.load(SeqCst), merge.lock()) {
                if merge(&mut scratch, task).is_break() {
                    halt(None);
                }
                merged.fetch_add(1, SeqCst);
            }
        }
        Ok(())
    };
    let worker = |caller: Option<&Run>| take_tasks(caller).unwrap_or_else(|e| halt(Some(e)));
    thread::scope(|scope| {
        for _ in 1..run.threads.min(tasks.count) {
            // If the system refuses a thread, the others do its share.
            drop(thread::Builder::new().spawn_scoped(scope, || worker(None)));
        }
        worker(Some(run));
    });
    failure.into_inner().ok().flatten().map_or(Ok(()), Err)
}
