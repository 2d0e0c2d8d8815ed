//! A sample against each column's distribution function.
//!
//! Under the model, the function's values are uniform, once each discrete or rounded value is given
//! a place in its step. So one simulation gives the null of every model and column. It draws
//! counts in bins and the farthest values directly, and costs the same however many the rows.

mod bins;
mod cells;
mod column;
mod counts;
mod findings;
mod lumps;
mod measure;
mod resampled;
mod rounding;
mod simulated;
mod statistics;
mod support;
mod weights;

use super::model::Model;
use crate::design::{RowFacts, prepared::Prepared, units::Units};
use crate::method::memory::{F32, F64, Size};
use crate::method::{definition::Definition, staged::staged};
use crate::report::{outcome::Basis, parts::judge};
use crate::resample::significance::Rules;
use crate::resample::{bonferroni::Bonferroni, fusion::Fused, labels::Scheme};
use crate::runtime::buffer::{collected, filled, push, try_collected};
use crate::runtime::{random::Purpose, workers::Run};
use crate::table::encoding::{Coding, Encoding, Pool};
use crate::table::feature::Feature;
use crate::{Error, ErrorKind, Note, Options, Outcome, Result, Sample};
use alloc::vec::Vec;
use bins::Bins;
use column::{Column, Source};
use measure::{Measure, column_p_values};

/// Where the model itself gives each row this many ties, none are taken for resampled copies.
const NATURAL_TIES: f64 = 0.01;

pub(super) fn memory(size: &Size, _: &Options) -> f64 {
    let Size { rows, columns, labelings, .. } = *size;
    // Its cells twice over, their keys or their steps, and those that the model cannot give.
    let one_column = 180.0 * rows;
    let bins_and_impossible_rows = 5.0 * rows * columns;
    let counts = 1024.0 * columns + 100_000.0 * size.threads;
    let pool = 64.0 * labelings * simulated::drawn_columns(columns as usize) as f64;
    let statistics = 80.0 * F64 * (labelings + columns);
    let widest = resampled::WIDEST as f64;
    let rotations = 2_000_000.0 + 1200.0 * labelings;
    let scores = F32 * widest * labelings + size.linear_resampling(widest) + rotations;
    let signs = labelings * size.bins() / 6.0;
    one_column + bins_and_impossible_rows + counts + pool + statistics + scores + signs
}

pub(super) fn test(
    definition: &Definition,
    sample: Sample,
    model: Model,
    options: &Options,
) -> Result<Outcome> {
    if !options.bounds.is_empty() {
        let cause = "a distribution function says where the model ends, so it takes no bounds";
        return Err(Error::new(ErrorKind::Option, cause).about("bounds"));
    }
    staged(options, |options| test_once(definition, sample, model, options))
}

fn test_once(
    definition: &Definition,
    sample: Sample,
    model: Model,
    options: &Options,
) -> Result<Outcome> {
    let pool = Pool(&[("sample", sample)]);
    let run = &options.start(definition, pool.0)?;
    cells::check_shapes(sample, model)?;
    let encoding = Encoding::fit(run, pool, options.columns, options.scale, Coding::Linear)?;
    let (bins, labelings) = (&Bins::new(sample.rows())?, options.resamples + 1);
    // An impossible value gives the smallest p-value, so it must be rarer than that.
    let risk = 1.0 / (labelings as f64 * sample.columns() as f64);
    let source = Source { run, sample, model, bins, risk };
    let spreads = encoding.columns.iter().map(|column| column.spread).enumerate();
    let columns =
        try_collected(spreads.map(|(index, spread)| Column::new(&source, index, spread)))?;
    let (units, facts) = units(run, pool, &encoding, &columns, options)?;
    let worth = (sample.rows() as f64 / (1.0 + facts.excess[0].max(0.0))).max(1.0);

    let (mut statistics, mut measures) =
        resampled::statistics(run, bins, &columns, &units, options.resamples)?;
    for measure in drawn_measures(run, bins, &columns, &units, worth, options.resamples)? {
        push(&mut measures, measure)?;
    }
    measures.iter().try_for_each(|measure| push(&mut statistics, measure.statistic()?))?;
    let rules = match units.are_plain() {
        true => Rules { alpha: options.alpha, smallest_p: 0.0, tolerance: 0.0 },
        false => Rules::new(options.alpha, &units, Scheme::SignFlips, true)?,
    };
    let fused = Fused::new(run, statistics)?;
    let (significance, parts) = judge(&fused, Bonferroni(None), rules)?;

    let (method, rows) = (definition.method(), [sample.rows(), 0]);
    let basis = Basis { method, run, options, encodings: &[&encoding], rows, facts };
    let mut outcome = Outcome { parts, ..Outcome::new(basis, &units, significance)? };
    push(&mut outcome.notes, Note::ModelTakenAsFixed)?;
    let own =
        if columns.len() > 1 { column_p_values(run.isa, &measures)? } else { filled(1, 0.0)? };
    for (index, (column, own)) in columns.iter().zip(own).enumerate() {
        // None is below the whole test's, so a column is named only if that rejects.
        let p_value = if column.impossible.is_empty() { own } else { 0.0 }.max(outcome.p_value);
        let misfits = p_value <= options.alpha;
        let report = &mut outcome.columns[index];
        report.p_value = Some(p_value);
        report.change = misfits.then(|| findings::change(bins, column, worth)).transpose()?;
        outcome.observe(column.facts(&source, index, misfits).into_iter().flatten())?;
    }
    (outcome.row_witness, outcome.locations) =
        findings::witness(&source, &columns, &outcome.columns, worth)?;
    Ok(outcome)
}

/// The units, read from the sample's own values, which keep any order that they were sorted in.
fn units(
    run: &Run,
    pool: Pool,
    encoding: &Encoding,
    columns: &[Column],
    options: &Options,
) -> Result<(Units, RowFacts)> {
    let rows = encoding.encode(run, pool)?;
    let tie_chance: f64 = columns.iter().map(|column| column.tie_chance).product();
    // Levels tie by nature, so rows that have no numbers are never taken for copies.
    let ties_by_nature = rows.rows as f64 * tie_chance >= NATURAL_TIES;
    let role = if ties_by_nature { Feature::FIRST_LEVEL } else { Feature::VALUE };
    let features = collected(encoding.features.iter().map(|&own| Feature { role, ..own }))?;
    options.units(run, Prepared { rows: rows.view(), features: &features })
}

/// The measures whose null is drawn without the rows.
fn drawn_measures(
    run: &Run,
    bins: &Bins,
    columns: &[Column],
    units: &Units,
    worth: f64,
    resamples: usize,
) -> Result<Vec<Measure>> {
    let stream = &mut run.stream(Purpose::Simulation, 0);
    let mut measures = match units.are_plain() {
        true => simulated::measures(run, bins, columns, resamples, 1)?,
        false => {
            let worth = worth.min(units.count() as f64);
            collected(resampled::extremes(columns, worth, resamples, stream)?)?
        }
    };
    let lumpy = columns.iter().filter(|column| column.lumps.is_some()).count();
    if lumpy > 0 && units.are_plain() {
        for (index, weight) in lumps::WEIGHTS.into_iter().enumerate() {
            let evidence =
                |column: &Column| column.lumps.map_or(0.0, |lumps| lumps.evidence[index]);
            let observed = collected(columns.iter().map(evidence))?;
            let weight = weight.times(lumpy as f32 / columns.len() as f32);
            push(
                &mut measures,
                Measure::of_p_values(weight, observed, [lumpy, resamples], stream)?,
            )?;
        }
    }
    let observed =
        collected(columns.iter().map(|column| f32::from(!column.impossible.is_empty())))?;
    let null = filled(resamples, 0.0)?;
    push(&mut measures, Measure { weight: weights::IMPOSSIBLE, observed, null })?;
    Ok(measures)
}
