//! The default test. No single statistic is good everywhere, so this computes many cheap ones on
//! one set of permutations, and ranks their fused evidence.
//!
//! Everything that defines a statistic (ranks, components, landmarks, clusters) comes from the
//! pooled rows without their labels, so the test is exact and holds no rows out. A classifier,
//! which does use labels, gives the witness and the effect size, and has a small share of alpha.

mod additive;
mod clusters;
mod columns;
mod components;
mod held_out;
mod interactions;
mod jobs;
mod landmarks;
mod neighbourhoods;
mod parts;
mod shared;
mod weights;

use super::classifier::test_scores;
use super::pooled::Pooled;
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::method::memory::{F64, Size};
use crate::report::effect::best_cut;
use crate::report::parts::judge;
use crate::resample::bonferroni::{Apart, Bonferroni};
use crate::resample::fusion::Fused;
use crate::{Effect, Options, Outcome, Result, Sample};
use parts::Kind;
use shared::Shared;

/// With fewer rows or columns than this, the classifier finds nothing that the others miss.
const CLASSIFIER_ROWS: usize = 2000;
const CLASSIFIER_COLUMNS: usize = 3;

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
    let classifier = size.network(held_out::NETWORK.hidden, held_out::NETWORK.batch);
    let jobs = size.threads.min(columns + MOST_JOBS) * (features + resampling + classifier);
    ranks + sampled_rows + labels_and_statistics + column_statistics + jobs
}

/// The default two-sample test: many statistics, fused at an exact level, in time linear in the
/// rows. It also says which columns changed, how large the difference is, and what found it.
pub fn auto(x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    Pooled::test(&DEFINITION, x, y, options, test)
}

fn test(pooled: &Pooled) -> Result<Outcome> {
    let (run, options) = (&pooled.run, pooled.options);
    let labelings = options.resamples + 1;
    let rules = pooled.rules(&pooled.units, true)?;
    let [training, tested] = pooled.split(held_out::TRAINING_ROWS)?;
    let shared = Shared::new(run, pooled.rows.view(), &pooled.units, options.resamples)?;
    let (mut statistics, columns, classifier) = jobs::compute(run, &shared, &training)?;
    drop(shared);
    statistics.extend(columns.statistics()?);
    let fused = Fused::new(run, statistics)?;

    let row_witness = classifier.function().at_rows(run, pooled.rows.view())?;
    let joins = pooled.rows.rows >= CLASSIFIER_ROWS
        && pooled.rows.cols >= CLASSIFIER_COLUMNS
        && pooled.units.are_plain();
    let score = |row: usize| row_witness[row] as f32;
    let test_classifier = || test_scores::<false>(run, options, &tested, 0.0, score);
    let apart = joins.then(test_classifier).transpose()?.map(|classified| Apart {
        kind: Kind::Classifier,
        p_value: classified.p_value,
        share: weights::CLASSIFIER_SHARE,
        floor: 1.0 / labelings as f64,
    });
    let (significance, parts) = judge(&fused, Bonferroni(apart), rules)?;

    let cut = best_cut(&row_witness, &training)?;
    let mut outcome = Outcome {
        effect: Some(Effect::new(run, &row_witness, cut, &tested, options.alpha)?),
        witness: Some(pooled.witness(classifier.function())?),
        row_witness,
        parts,
        ..pooled.outcome(&pooled.units, significance)?
    };
    columns.report(&pooled.encoding.features, &mut outcome)?;
    Ok(outcome)
}
