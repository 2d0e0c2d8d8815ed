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
use crate::design::units::Units;
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::method::memory::{F64, Size};
use crate::report::effect::best_cut;
use crate::report::parts::judge;
use crate::resample::bonferroni::{Apart, Bonferroni};
use crate::resample::{fusion::Fused, significance::Rules, standing::Standing};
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
        takes_given: true,
        takes_weights: true,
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

pub(super) fn test(pooled: &Pooled) -> Result<Outcome> {
    let (run, options) = (&pooled.run, pooled.options);
    let rules = pooled.rules(&pooled.units, true)?;
    let parts = (pooled.units.sample_count() == 2).then(|| pooled.split(held_out::TRAINING_ROWS));
    let (parts, units) = (parts.transpose()?, &pooled.units);
    let shared = Shared::new(run, pooled.rows.view(), units, options.resamples)?;
    let training = parts.as_ref().map(|[training, _]| [training, units]);
    let (mut statistics, columns, classifier) = jobs::compute(run, &shared, training)?;
    let (overlap, sheet) = (shared.draws.missing_overlap(), shared.draws.sheet);
    drop((shared.ranks, shared.components));
    statistics.extend(columns.statistics(pooled.rows.cols, !units.layout.strata.is_empty())?);

    let mut outcome = match parts.zip(classifier) {
        Some((parts, classifier)) => {
            with_classifier(pooled, &Fused::new(run, statistics)?, rules, parts, &classifier)?
        }
        None => {
            let mut standing = Standing::new(&sheet)?;
            let fused = Fused::of_groups(run, statistics, (&sheet, &mut standing), overlap)?;
            let (significance, parts) = judge(&fused, Bonferroni(None), rules)?;
            let mut outcome = Outcome { parts, ..pooled.outcome(units, significance)? };
            let p_values = standing.p_values(outcome.p_value)?;
            outcome
                .groups
                .iter_mut()
                .zip(p_values)
                .for_each(|(group, p_value)| group.p_value = p_value);
            outcome
        }
    };
    columns.report(&sheet, &pooled.encoding.features, &mut outcome)?;
    Ok(outcome)
}

/// The result for two samples, which a classifier tells apart.
fn with_classifier(
    pooled: &Pooled,
    fused: &Fused<Kind>,
    rules: Rules,
    [training, tested]: [Units; 2],
    classifier: &held_out::Fitted,
) -> Result<Outcome> {
    let (run, options) = (&pooled.run, pooled.options);
    let labelings = options.resamples + 1;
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
    let (significance, parts) = judge(fused, Bonferroni(apart), rules)?;

    let cut = best_cut(&row_witness, &training.drawn_by_weight(run, &pooled.units)?)?;
    Ok(Outcome {
        effect: Some(Effect::new(run, &row_witness, cut, &tested, options.alpha)?),
        witness: pooled.witness(classifier.function())?,
        row_witness,
        parts,
        ..pooled.outcome(&pooled.units, significance)?
    })
}
