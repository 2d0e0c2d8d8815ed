//! The work of `auto`, shared out among threads.

use super::columns::{self, Columns};
use super::held_out::{self, Fitted};
use super::shared::Shared;
use super::weights::Statistic;
use super::{clusters, components, interactions, landmarks, neighbourhoods};
use crate::Result;
use crate::design::units::Units;
use crate::runtime::workers::{Run, Stage, Tasks};
use alloc::vec::Vec;

/// The columns are cut into the same jobs whatever the threads, so that their sums round alike.
const MOST_COLUMN_JOBS: usize = 8;
/// Rough multiply-adds in a job.
const COST_PER_ROW: usize = 20_000;

/// Work that a thread takes whole.
enum Job<'a> {
    Statistics(fn(&Run, &Shared) -> Result<Vec<Statistic>>),
    Columns(core::ops::Range<usize>),
    Classifier([&'a Units; 2]),
}

enum Done {
    Statistics(Vec<Statistic>),
    Columns(Columns),
    Classifier(Fitted),
}

/// The statistics of several columns, those of single ones, and a classifier if there are units to
/// train on, which come with those that they are part of.
pub(super) fn compute(
    run: &Run,
    shared: &Shared,
    training: Option<[&Units; 2]>,
) -> Result<(Vec<Statistic>, Columns, Option<Fitted>)> {
    // Long jobs go first, so that threads finish together.
    let mut jobs = Vec::from([
        Job::Statistics(landmarks::on_scaled_columns),
        Job::Statistics(interactions::triples),
        Job::Statistics(landmarks::on_ranks),
    ]);
    jobs.extend(training.map(Job::Classifier));
    jobs.extend([
        Job::Statistics(landmarks::on_components),
        Job::Statistics(clusters::statistics),
        Job::Statistics(interactions::pairs),
        Job::Statistics(neighbourhoods::statistics),
    ]);
    let width = shared.rows.cols;
    let step = width.div_ceil(MOST_COLUMN_JOBS).max(columns::GROUP);
    jobs.extend((0..width).step_by(step).map(|first| Job::Columns(first..width.min(first + step))));
    jobs.push(Job::Statistics(components::statistics));
    let tasks = Tasks {
        stage: Stage::Resampling,
        count: jobs.len(),
        cost: COST_PER_ROW * shared.rows.rows,
    };
    let results = run.map(tasks, |run, job| match &jobs[job] {
        Job::Statistics(compute) => compute(run, shared).map(Done::Statistics),
        Job::Columns(features) => Columns::new(run, shared, features.clone()).map(Done::Columns),
        Job::Classifier(units) => held_out::fit(run, shared.rows, *units).map(Done::Classifier),
    })?;
    let (mut statistics, mut columns, mut classifiers) =
        (Vec::new(), Columns::empty(shared)?, Vec::new());
    for result in results {
        match result {
            Done::Statistics(more) => statistics.extend(more),
            Done::Columns(more) => columns.merge(more)?,
            Done::Classifier(classifier) => classifiers.push(classifier),
        }
    }
    Ok((statistics, columns, classifiers.pop()))
}
