//! The default test. No single statistic is good everywhere, so this computes many cheap ones on
//! one set of permutations, and ranks their weighted evidence:
//!
//! T = ln Σ weight / (the statistic's tail probability).
//!
//! Everything that defines a statistic (ranks, components, landmarks, clusters) comes from the
//! pooled rows without their labels, so the test is exact and holds no rows out. A classifier,
//! which does use labels, gives the witness and the effect size, and has a small share of alpha.

mod additive;
mod clusters;
mod columns;
mod components;
mod fused;
mod held_out;
mod interactions;
mod landmarks;
mod neighbourhoods;
mod parts;
mod principal;
mod ranks;
mod shared;
mod weights;

use super::classifier::test_scores;
use super::pooled::Pooled;
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::method::memory::{F64, Size};
use crate::report::effect::best_cut;
use crate::resample::significance::Rules;
use crate::runtime::buffer::collected;
use crate::runtime::workers::{Run, Stage, Tasks};
use crate::{Effect, Options, Outcome, Part, Result, Sample};
use alloc::vec::Vec;
use columns::Columns;
use fused::Fused;
use held_out::Fitted;
use parts::Kind;
use shared::Shared;
use weights::{CLASSIFIER_SHARE, Statistic};

/// With fewer rows or columns than this, the classifier finds nothing that the others miss.
const CLASSIFIER_NEEDS: (usize, usize) = (2000, 3);

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 0,
        name: "auto",
        title: "Fused two-sample test",
        statistic: "fused evidence",
        ..About::new(Question::TwoSample, 2)
    },
    memory,
};

fn memory(size: &Size, _: &Options) -> f64 {
    // Threads share out the columns, or the other jobs.
    const MOST_JOBS: f64 = 17.0;
    const WIDEST_FEATURES: f64 = 640.0;
    let Size { rows, columns, labelings, .. } = *size;
    let ranks = 2.0 * rows * columns;
    let sampled_rows = 48.0 * rows.min(4096.0) * size.padded_columns();
    let labels_and_statistics = labelings * (size.bins() / 6.0 + 2200.0);
    let column_statistics = F64 * columns * labelings;

    let features = 6_000_000.0 + 16.0 * rows;
    let resampling = 1200.0 * labelings + size.linear_resampling(WIDEST_FEATURES);
    let classifier = size.network(&[32, 32], 100);
    let jobs = size.threads.min(columns + MOST_JOBS) * (features + resampling + classifier);
    ranks + sampled_rows + labels_and_statistics + column_statistics + jobs
}

/// The default two-sample test: many statistics, fused at an exact level, in time linear in the
/// rows. It also says which columns changed, how large the difference is, and what found it.
pub fn auto(x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    Pooled::test(&DEFINITION, x, y, options, test)
}

fn test(pooled: &Pooled) -> Result<Outcome> {
    let options = pooled.options;
    let rules = pooled.rules(&pooled.units, true)?.with_tolerance(1e-3);
    let [training, tested] = pooled.split(held_out::TRAINING_ROWS)?;
    let shared = Shared::new(&pooled.run, pooled.rows.view(), &pooled.units, options.resamples)?;
    let (mut statistics, columns, classifier) = compute(&pooled.run, &shared, &training)?;
    drop(shared);
    statistics.extend(columns.statistics()?);
    let fused = Fused::new(&pooled.run, statistics, options.resamples + 1)?;

    let row_witness = classifier.function().at_rows(&pooled.run, pooled.rows.view())?;
    let joins = pooled.rows.rows >= CLASSIFIER_NEEDS.0
        && pooled.rows.cols >= CLASSIFIER_NEEDS.1
        && pooled.units.are_plain();
    let test_classifier = || test_scores(pooled, &tested, 0.0, |row| row_witness[row] as f32);
    let classifier_p =
        joins.then(test_classifier).transpose()?.map(|significance| significance.p_value);
    // The classifier cannot give a p-value below this, and so takes no share of a level below it.
    let reach = classifier_p
        .map_or(f64::INFINITY, |_| 1.0 / (CLASSIFIER_SHARE * (options.resamples + 1) as f64));
    let share = |level: f64| if level < reach - 1e-12 { 1.0 } else { 1.0 - CLASSIFIER_SHARE };
    let joined =
        |p: f64| (p / share(p)).min(classifier_p.map_or(1.0, |p| p / CLASSIFIER_SHARE)).min(1.0);

    let mut significance =
        fused.significance(|_| true, Rules { alpha: share(rules.alpha) * rules.alpha, ..rules })?;
    let mut parts = crate::runtime::buffer::reserved(Kind::ALL.len())?;
    for kind in fused.kinds() {
        let part = kind.part(Some(fused.significance(|other| other == kind, rules)?.p_value));
        parts.push(Part {
            p_value_without: joined(fused.significance(|other| other != kind, rules)?.p_value),
            ..part
        });
    }
    if classifier_p.is_some() {
        parts.push(Part {
            p_value_without: significance.p_value,
            ..Kind::Classifier.part(classifier_p)
        });
    }
    // The sort is stable, so of parts that are all at the floor, the plainest comes first.
    parts.sort_by(|a, b| a.p_value.partial_cmp(&b.p_value).unwrap_or(core::cmp::Ordering::Equal));
    significance.p_value = joined(significance.p_value);
    let left_out =
        Kind::ALL.map(|kind| Part { p_value_without: significance.p_value, ..kind.part(None) });
    let left_out = collected(
        left_out.into_iter().filter(|part| parts.iter().all(|ran| ran.name != part.name)),
    )?;
    parts.extend(left_out);

    let mut outcome = Outcome {
        effect: Some(Effect::new(
            &pooled.run,
            &row_witness,
            best_cut(&row_witness, &training)?,
            &tested,
            options.alpha,
        )?),
        witness: Some(pooled.witness(classifier.function())?),
        row_witness,
        parts,
        ..pooled.outcome(&pooled.units, significance)?
    };
    columns.report(&pooled.encoding.features, &mut outcome)?;
    Ok(outcome)
}

/// Work that a thread takes whole.
enum Job {
    Statistics(fn(&Run, &Shared) -> Result<Vec<Statistic>>),
    Columns(core::ops::Range<usize>),
    Classifier,
}

enum Done {
    Statistics(Vec<Statistic>),
    Columns(Columns),
    Classifier(Fitted),
}

fn compute(
    run: &Run,
    shared: &Shared,
    training: &crate::design::units::Units,
) -> Result<(Vec<Statistic>, Columns, Fitted)> {
    // Long jobs go first, so that threads finish together.
    let mut jobs = Vec::from([
        Job::Statistics(landmarks::on_scaled_columns),
        Job::Statistics(interactions::triples),
        Job::Statistics(landmarks::on_ranks),
        Job::Classifier,
        Job::Statistics(landmarks::on_components),
        Job::Statistics(clusters::statistics),
        Job::Statistics(interactions::pairs),
        Job::Statistics(neighbourhoods::statistics),
    ]);
    let (width, step) = (shared.rows.cols, shared.rows.cols.div_ceil(8).max(8));
    jobs.extend((0..width).step_by(step).map(|first| Job::Columns(first..width.min(first + step))));
    jobs.push(Job::Statistics(components::statistics));
    let tasks =
        Tasks { stage: Stage::Resampling, count: jobs.len(), cost: 20_000 * shared.rows.rows };
    let results = run.map(tasks, |run, job| match &jobs[job] {
        Job::Statistics(compute) => compute(run, shared).map(Done::Statistics),
        Job::Columns(features) => Columns::new(run, shared, features.clone()).map(Done::Columns),
        Job::Classifier => held_out::fit(run, shared.rows, training).map(Done::Classifier),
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
    Ok((statistics, columns, classifiers.remove(0)))
}
