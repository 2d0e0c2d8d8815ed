//! The default test. Every smooth function f gives a Stein feature, score·f + div f, whose mean is 0
//! under the model. This takes many cheap ones on one set of random signs, and ranks their fused
//! evidence. FSSD's locations and surface then show where the model is wrong.
//!
//! A model that is given by its distribution functions has a test of its own.

mod axes;
mod coordinates;
mod edges;
mod fitted;
mod functions;
mod jobs;
mod landmarks;
mod naming;
mod outside;
mod pairs;
mod pilot;
mod scan;
mod standard;
mod strays;
mod support;
mod weights;
mod whole_rows;

use super::{distribution, fssd, model::Model, modelled::Modelled};
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::method::memory::{F32, F64, Size};
use crate::method::staged::staged;
use crate::report::parts::judge;
use crate::resample::fusion::{Fused, Kinds};
use crate::resample::{bonferroni::Bonferroni, labels::Scheme, scores::Draws};
use crate::runtime::workers::Run;
use crate::{Dependence, Error, ErrorKind, Note, Options, Outcome, Result, Sample, Scale};
use alloc::vec::Vec;
use jobs::Plan;
use standard::Tested;
use support::Support;
use weights::Kind;

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 13,
        name: "auto",
        title: "Fused goodness-of-fit test",
        statistic: "fused evidence",
        takes_bounds: true,
        ..About::new(Question::GoodnessOfFit, 2)
    },
    memory: |size, options| memory(size, options).max(distribution::memory(size, options)),
};

fn memory(size: &Size, options: &Options) -> f64 {
    let Size { rows, columns, labelings, .. } = *size;
    let scores_and_opened_copies = (F32 + 3.0 * F64) * rows * columns;
    let normal_scores = 2.0 * F32 * rows * columns.min(pairs::PAIR_COLUMNS as f64);
    let lists_by_row = 40.0 * rows;
    let pilot_rows = rows.min(1.5 * pilot::MOST_ROWS as f64);
    let axes_columns = size.padded_columns().min(axes::MOST_COLUMNS as f64);
    let axes = 4.0 * F32 * pilot_rows * axes_columns + 24.0 * F64 * axes_columns * axes_columns;
    let members = 64.0 * axes_columns * axes_columns;
    let labels_and_statistics = labelings * (size.bins() / 6.0 + 400.0);

    let of_landmarks = landmarks::Width::Fine.count(columns as usize) as f64 * (columns + 1.0);
    let width = of_landmarks.max(pairs::GROUP.max(coordinates::GROUP) as f64);
    let features = size.linear_resampling(width) + (F32 * labelings + 64.0) * (width + 32.0);
    let chunks = 1200.0 * size.padded_columns();
    let jobs = size.threads.min(jobs::JOBS as f64) * (features + chunks + 40.0 * rows);

    let picture = Size { locations: fssd::LOCATIONS as f64, ..*size };
    let picture = (fssd::DEFINITION.memory)(&picture, options);
    scores_and_opened_copies
        + normal_scores
        + lists_by_row
        + axes
        + members
        + labels_and_statistics
        + jobs.max(picture)
}

/// The default test of fit: many statistics, fused, in time linear in the rows. It also says which
/// columns, directions and pairs do not fit, and how.
///
/// It alone takes a model with hard edges (see [`Options::bounds`]), or one that is given by its
/// distribution functions.
pub fn auto(sample: Sample, model: Model, options: &Options) -> Result<Outcome> {
    if model.is_distribution() {
        return distribution::test(&DEFINITION, sample, model, options);
    }
    staged(options, |options| {
        let run = options.start(&DEFINITION, &[("sample", sample)])?;
        let support = match model {
            Model::FittedMixture(_) if !options.bounds.is_empty() => {
                let cause = "a mixture of normal distributions has none";
                return Err(Error::new(ErrorKind::Option, cause).about("bounds"));
            }
            Model::Scores(_) | Model::Function(_) | Model::TryFunction(_) => {
                Support::find(&run, sample, options.bounds, true)?
            }
            _ => Support::find(&run, sample, options.bounds, false)?,
        };
        let mut outcome = if support.is_passed() {
            outside::outcome(&run, DEFINITION.method(), sample, model, options)?
        } else if support.has_edges() {
            test_opened(&run, &support, sample, model, options)?
        } else {
            test(sample, model, options)?
        };
        outcome.observe(support.facts)?;
        Ok(outcome)
    })
}

/// The test in variables that have no edges.
fn test_opened(
    run: &Run,
    support: &Support,
    sample: Sample,
    model: Model,
    options: &Options,
) -> Result<Outcome> {
    let as_sample = |cells| Sample::row_major(cells, sample.columns());
    let scores = model.scores_in(run, sample)?;
    let [opened_rows, opened_scores] = &support.open(run, sample, &scores)?;
    let mut outcome =
        test(as_sample(opened_rows)?, Model::Scores(as_sample(opened_scores)?), options)?;
    outcome.locations.iter_mut().for_each(|location| support.close(&mut location.point));

    // A saved surface cannot change variable, so it is that of the rows as they are.
    let options =
        &Options { scale: Scale::Pooled, dependence: Dependence::Independent, ..*options };
    let closed = Modelled::new(&DEFINITION, sample, Model::Scores(as_sample(&scores)?), options)?;
    Ok(Outcome { surface: Some(fssd::surface(&closed, outcome.bandwidths[0])?), ..outcome })
}

fn test(sample: Sample, model: Model, options: &Options) -> Result<Outcome> {
    // The features are built for columns with a spread of 1, whatever scale is asked for.
    let options = &Options { scale: Scale::Pooled, ..*options };
    let modelled = Modelled::new(&DEFINITION, sample, model, options)?;
    let (run, units, data) = (&modelled.run, &modelled.units, modelled.data());
    let rules = modelled.rules(units, true)?;

    let draws = Draws::new(run, units, Scheme::SignFlips, modelled.flips())?;
    let tested = Tested { data, units, draws, worth: modelled.worth() };
    let simulator = modelled.simulator(units)?;
    let plan = Plan::new(units, data.rows.cols, simulator.is_some());
    let mut scans = jobs::compute(run, &tested, plan)?;
    drop(tested);
    if let Some(simulator) = &simulator {
        fitted::simulate(run, simulator, plan, rules, options.resamples, &mut scans.all)?;
    }

    let statistics = scans.all.iter_mut().flat_map(|scan| scan.statistics.drain(..));
    let (significance, parts) =
        judge(&Fused::new(run, Vec::from_iter(statistics))?, Bonferroni(None), rules)?;
    let mut outcome = Outcome { parts, ..fssd::picture(&modelled, significance)? };
    if simulator.is_some() {
        outcome.p_floor = 1.0 / (options.resamples + 1) as f64;
    }
    if outcome.parts[0].name == Kind::Strays.words().0 {
        let remoteness = scans.remoteness.iter();
        outcome
            .row_witness
            .iter_mut()
            .zip(remoteness)
            .for_each(|(share, &own)| *share = own.into());
    }
    outcome.notes.extend((scans.is_reversed && outcome.rejected()).then_some(Note::ScoresReversed));
    naming::name(&modelled, scans, &mut outcome)?;
    Ok(outcome)
}
