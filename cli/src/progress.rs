//! A progress bar on standard error, shown only on a terminal and only once work has gone on a while.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use samedist::{Progress, ProgressCallback, Stage};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_millis(500);

/// Runs `work` with a callback that draws the bar. Also returns the seconds that it took.
pub fn timed<T>(work: impl FnOnce(ProgressCallback) -> T) -> (T, f64) {
    let style = ProgressStyle::with_template("{msg:<11}{bar:40} {percent:>3}%  {elapsed}");
    let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let start = Instant::now();
    let result = work(&|Progress { stage, done, total, .. }| {
        if !bar.is_hidden() && start.elapsed() > PATIENCE {
            bar.update(|state| {
                state.set_len(total as u64);
                state.set_pos(done as u64);
            });
            bar.set_message(match stage {
                Stage::Preparing => "preparing",
                Stage::Training => "training",
                Stage::Resampling => "resampling",
                _ => "working",
            });
        }
        ControlFlow::Continue(())
    });
    (result, start.elapsed().as_secs_f64())
}
