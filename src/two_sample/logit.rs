//! The classifier logit test (Cheng and Cloninger, "Classification logit two-sample testing by neural
//! networks"). A network's logit f estimates ln(p/q), and
//!
//! T = mean of f over X − mean of f over Y
//!
//! on held-out rows estimates the symmetric Kullback-Leibler divergence.

use super::classifier::{self, Classifier, HeldOut, test_scores};
use super::pooled::Pooled;
use crate::design::units::Units;
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::method::memory::Size;
use crate::numeric::view::View;
use crate::resample::labels::{Labelings, Scheme};
use crate::resample::sequential::sequential;
use crate::runtime::{buffer::collected, workers::Run};
use crate::table::encoding::check_finite;
use crate::{Effect, Error, ErrorKind, Network, Note, Options, Outcome, Result, Sample, Scale};

/// Refitted statistics within this share of the mean size of a logit are ties. Logits are f32.
const REFIT_TIE: f64 = 1e-6;

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 1,
        name: "logit",
        title: "Classifier logit test",
        statistic: "mean logit difference",
        takes: &[
            "hidden",
            "epochs",
            "batch",
            "learning_rate",
            "image",
            "refit",
            "training_share",
            "null",
        ],
        ..About::new(Question::TwoSample, 2)
    },
    memory,
};

fn memory(size: &Size, options: &Options) -> f64 {
    let one_fit = classifier::memory(size, options);
    let relabelled_rows = 24.0 * size.rows;
    // The observed fit is kept while each thread makes another.
    let refits = (size.threads + 1.0) * (one_fit + relabelled_rows);
    size.linear_resampling(1.0) + if options.refit { refits } else { one_fit }
}

/// The logit test: a network's mean logit on held-out rows of X, less that on Y. With
/// [`Options::refit`], on all rows, training again for each permutation.
pub fn logit(x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    Pooled::test(&DEFINITION, x, y, options, |pooled| {
        if options.refit && pooled.units.series.is_none() && !pooled.units.layout.has_blocks() {
            return refitted(pooled);
        }
        let (rows, parts) = (pooled.rows.view(), &pooled.split(usize::MAX)?);
        let mut outcome =
            held_out::<false>(&pooled.run, pooled.options, rows, parts)?.outcome(pooled)?;
        outcome.notes.extend(options.refit.then_some(Note::NotRefitted));
        Ok(outcome)
    })
}

/// The test without `refit`, on the `parts` to train on and to test. `PLAIN` is as in [`test_scores`].
pub(super) fn held_out<'a, const PLAIN: bool>(
    run: &Run,
    options: &Options,
    rows: View,
    parts: &'a [Units; 2],
) -> Result<HeldOut<'a>> {
    HeldOut::test::<PLAIN>(run, options, rows, parts, 0.0, |logit| logit as f32)
}

/// The logit test for a classifier that is already trained: a saved [`Witness`](crate::Witness),
/// or any model of your own. `x` and `y` hold its score for each row, in one column, and the test
/// asks whether the scores of X are higher on average. **It must not have been trained on these
/// rows**, or the p-value is wrong.
pub fn logit_scores(x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    if options.refit || options.training_share.is_some() || options.network != Network::default() {
        let cause = "scores need no network, refit or training share";
        return Err(Error::new(ErrorKind::Option, cause).about("network"));
    } else if x.columns() != 1 || options.columns.iter().any(|column| column.levels.is_some()) {
        return Err(Error::new(ErrorKind::Shape, "scores must be one numeric column").about("x"));
    }
    let options = Options { scale: Scale::None, ..*options };
    Pooled::test(&DEFINITION, x, y, &options, |pooled| given_scores(pooled, x, y))
}

fn given_scores(pooled: &Pooled, x: Sample, y: Sample) -> Result<Outcome> {
    check_finite(&pooled.run, "x", x).and(check_finite(&pooled.run, "y", y))?;
    let significance =
        test_scores::<false>(&pooled.run, pooled.options, &pooled.units, 0.0, |row| {
            pooled.rows.row(row)[0]
        })?;
    let scores =
        [x, y].into_iter().flat_map(|side| (0..side.rows()).map(move |row| side.get(row, 0)));
    let row_witness = collected(scores)?;
    let effect =
        Some(Effect::new(&pooled.run, &row_witness, 0.0, &pooled.units, pooled.options.alpha)?);
    let outcome = pooled.outcome(&pooled.units, significance.scaled(pooled.encoding.unit))?;
    Ok(Outcome { row_witness, effect, ..outcome })
}

fn refitted(pooled: &Pooled) -> Result<Outcome> {
    let (units, options, rows) = (&pooled.units, pooled.options, pooled.rows.view());
    let rules = pooled.rules(units, false)?;
    let labelings =
        Labelings::new(Scheme::Permutation, units.count(), units.first, options.resamples);
    let network = options.network;
    let fit = |run: &Run, labeling: usize| {
        let [x, y] = relabel(run, units, &labelings, labeling)?;
        let classifier = Classifier::fit(run, &network, rows, (&x, &y), labeling)?;
        let mean = |rows: &[u32]| {
            rows.iter().map(|&row| classifier.logits[row as usize]).sum::<f64>() / rows.len() as f64
        };
        Ok((mean(&x) - mean(&y), classifier))
    };
    let (observed, classifier) = fit(&pooled.run, 0)?;
    let size = classifier.logits.iter().map(|logit| logit.abs()).sum::<f64>() / rows.rows as f64;
    let rules = rules.with_tolerance(REFIT_TIE * size);
    let significance =
        sequential(&pooled.run, observed, options.resamples, rules, |run, at| Ok(fit(run, at)?.0))?;
    classifier.outcome(pooled, units, significance)
}

/// The rows that one labeling calls X, and those it calls Y.
fn relabel(
    run: &Run,
    units: &Units,
    labelings: &Labelings,
    labeling: usize,
) -> Result<[alloc::vec::Vec<u32>; 2]> {
    let batch = labelings.batch(run, labeling, 1)?.for_rows(units)?;
    let side = |marked: bool| {
        let places = (0..units.rows.len()).filter(|&at| batch.is_marked(0, at) == marked);
        collected(places.map(|at| units.rows[at]))
    };
    Ok([side(labelings.marks_first_sample())?, side(!labelings.marks_first_sample())?])
}

#[test]
fn given_scores_are_tested_on_one_side_in_their_own_units() {
    let test = |x: &[f64], y: &[f64]| {
        let options = Options { resamples: 9999, ..Options::default() };
        logit_scores(Sample::from_column(x), Sample::from_column(y), &options)
    };
    for unit in [1.0, 1e-9] {
        let (high, low) = ([9.0, 7.0, 5.0].map(|v| v * unit), [1.0, 2.0, 3.0].map(|v| v * unit));
        let outcome = test(&high, &low).unwrap();
        // One labeling in 20 is as extreme.
        assert!((outcome.p_value - 0.05).abs() < 0.01, "{}", outcome.p_value);
        assert!((outcome.statistic / unit - 5.0).abs() < 1e-5);
        assert_eq!(test(&low, &high).unwrap().p_value, 1.0);
    }
    assert_eq!(test(&[1.0, 2.0], &[3.0, f64::NAN]).unwrap_err().row(), Some(1));
}
