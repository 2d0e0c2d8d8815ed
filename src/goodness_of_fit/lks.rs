//! The linear-time kernel Stein test (Liu and others 2016): the mean of the Stein kernel h over
//! disjoint random pairs of rows. The null distribution flips the pairs' signs.

use super::model::Model;
use super::modelled::{Modelled, NullLaw};
use crate::design::units::Units;
use crate::kernel::stein::{Scored, Stein};
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::method::memory::{F32, Size};
use crate::numeric::lanes::LANES;
use crate::numeric::tails::{NORMAL_REACH, normal_tail};
use crate::resample::labels::Scheme;
use crate::resample::means::Summed;
use crate::resample::significance::Significance;
use crate::runtime::buffer::{filled, reserved};
use crate::runtime::workers::{Run, Stage, Tasks};
use crate::{Options, Outcome, Result, Sample, SteinKernel};
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// Values within this share of the terms' mean size are ties. The terms are summed in f32.
const TIE: f64 = 1e-6;
/// Keeps terms that are all 0 from giving 0/0.
const LEAST_ERROR: f64 = 1e-300;

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 9,
        name: "lks",
        title: "Linear-time kernel Stein test",
        statistic: "Stein mean",
        takes: &["bandwidth", "kernel", "null"],
        ..About::new(Question::GoodnessOfFit, 20)
    },
    memory,
};

fn memory(size: &Size, _: &Options) -> f64 {
    let scores = F32 * size.rows * size.columns;
    scores + size.median_distance() + size.linear_resampling(1.0)
}

/// The LKS test, with a Gaussian kernel at the median bandwidth by default. It is the cheapest
/// Stein test, and the weakest.
pub fn lks(sample: Sample, model: Model, options: &Options) -> Result<Outcome> {
    Modelled::test(&DEFINITION, sample, model, options, test)
}

fn test(modelled: &mut Modelled) -> Result<Outcome> {
    let options = modelled.options;
    let (run, stein) = (&modelled.run, modelled.stein(SteinKernel::Gaussian)?);
    let (pairs, paired) = modelled.units.pair_up(run)?;
    let rules = modelled.rules(&paired, false)?;
    let terms = terms(run, stein, modelled.data(), &pairs)?;

    let sums =
        Summed::new(run, &paired, (Scheme::SignFlips, modelled.flips()), 1, |pairs, out| {
            pairs
                .iter()
                .enumerate()
                .for_each(|(at, &pair)| out.row_mut(at)[0] = terms[pair as usize]);
        })?;
    let values = sums.resample(run, |mean, _| mean[0].into())?;
    let significance = if options.is_asymptotic(&modelled.units) {
        normal_significance(&terms, options.alpha)?
    } else {
        let simulated = |run: &Run, data: Scored, units: &Units| {
            Ok(mean(&self::terms(run, stein, data, &units.pair_up(run)?.0)?, |term| term))
        };
        let rules = rules.with_tolerance(TIE * mean(&terms, f64::abs));
        modelled.significance(values, rules, &modelled.units, NullLaw::LINEAR, simulated)?
    };

    let unit = modelled.statistic_unit(stein.kind);
    let mut outcome =
        modelled.outcome(&modelled.units, significance.scaled(unit), stein.bandwidth)?;
    outcome.row_witness = filled(modelled.rows.rows, 0.0)?;
    outcome.row_tested.fill(false);
    for (pair, &term) in pairs.iter().zip(&terms) {
        for row in pair.map(|row| row as usize) {
            (outcome.row_witness[row], outcome.row_tested[row]) = (unit * f64::from(term), true);
        }
    }
    Ok(outcome)
}

fn terms(run: &Run, stein: Stein, data: Scored, pairs: &[[u32; 2]]) -> Result<Vec<f32>> {
    const TASK: usize = 4096;
    let mut terms = reserved(pairs.len())?;
    let (count, cost) = (pairs.len().div_ceil(TASK), TASK * (200 + 50 * data.rows.cols));
    let work = |run: &Run, found: &mut Vec<f32>, task: usize| {
        for block in pairs[task * TASK..].chunks(16 * LANES).take(TASK / (16 * LANES)) {
            // Partners lie anywhere. Touching them all first lets their cache misses overlap.
            for view in [data.rows, data.scores] {
                let cells = block.iter().map(|pair| view.data[pair[1] as usize * view.stride]);
                core::hint::black_box(cells.fold(0, |bits, cell| bits ^ cell.to_bits()));
            }
            for chunk in block.chunks(LANES) {
                found.extend_from_slice(&stein.pairs(run.isa, data, chunk)[..chunk.len()]);
            }
        }
        Ok(())
    };
    let tasks = Tasks { stage: Stage::Resampling, count, cost };
    run.fold(
        tasks,
        || reserved(TASK.min(pairs.len())),
        work,
        |found, _| {
            terms.append(found);
            ControlFlow::Continue(())
        },
    )?;
    Ok(terms)
}

fn mean(terms: &[f32], of: impl Fn(f64) -> f64) -> f64 {
    terms.iter().map(|&term| of(term.into())).sum::<f64>() / terms.len() as f64
}

fn normal_significance(terms: &[f32], alpha: f64) -> Result<Significance> {
    let error = libm::sqrt(mean(terms, |term| term * term) / terms.len() as f64).max(LEAST_ERROR);
    Significance::asymptotic(
        mean(terms, |term| term),
        alpha,
        |value| normal_tail(value / error),
        NORMAL_REACH * error,
    )
}

/// The outside values pair the first half of the rows with the second, which the test never does.
#[test]
fn matches_the_reference_on_its_pairs() {
    use crate::numeric::testing::{Reference, assert_close};
    let reference = Reference::load();
    let pairs: Vec<_> = (0..25).map(|row| [row, row + 25]).collect();
    for model in ["gaussian", "mixture"] {
        let rows = reference.matrix("/data/gof_x");
        let scores = Reference::to_matrix(&reference.case(&std::format!("score_{model}"))["score"]);
        let stein = Stein { kind: SteinKernel::Gaussian, bandwidth: 1.7f64.sqrt() };
        let data = Scored { rows: rows.view(), scores: scores.view() };
        let terms = terms(&Options::default().run(), stein, data, &pairs).unwrap();
        let (significance, expected) = (
            normal_significance(&terms, 0.05).unwrap(),
            reference.case(&std::format!("lks_{model}")),
        );
        assert_close(significance.statistic / expected["mean"].as_f64().unwrap(), 1.0, 1e-4);
        assert_close(significance.p_value / expected["p_value"].as_f64().unwrap(), 1.0, 1e-4);
    }
}
