//! The default test. It multiplies many functions of X with many of Y, takes sums and maxima of the
//! products' evidence on one set of resamples, and ranks their fusion.
//!
//! Every function comes from one variable alone, so permuting Y is exact and holds no rows out.

mod columns;
mod evaluation;
mod findings;
mod jobs;
mod moments;
mod neighbours;
mod parts;
mod permuted;
mod places;
mod plan;
mod products;
mod rotated;
mod strength;
mod tallies;
mod terms;
mod variable;
mod weights;

use super::paired::Paired;
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::method::memory::{F32, Size};
use crate::report::parts::judge;
use crate::resample::{bonferroni::Bonferroni, fusion::Fused, max_t::MaxT};
use crate::{Options, Outcome, Result, Sample};
use jobs::Resamples;
use tallies::{Numbering, Totals};
use variable::{Grading, Variable};

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 14,
        name: "auto",
        title: "Fused independence test",
        statistic: "fused evidence",
        takes: &["bandwidth", "y_bandwidth", "locations", "training_share"],
        trains_bandwidth: true,
        takes_given: true,
        takes_weights: true,
        locations: Some(10),
        ..About::new(Question::Independence, 2)
    },
    memory,
};

fn memory(size: &Size, _: &Options) -> f64 {
    // A tile's tables, its terms at a chunk of rows, and what it finds; or a graph of neighbours.
    const TILE: f64 = 8_000_000.0;
    let Size { rows, columns, labelings, threads, .. } = *size;
    let grades = (2.0 * rows + 512.0) * columns + 800_000.0;
    let pilot =
        8.0 * F32 * rows.min(variable::PILOT_ROWS as f64) * size.padded_columns() + 1_000_000.0;
    let pairing = 28.0 * rows + 320.0 * labelings;
    // The lists of terms and tiles grow with the allowance, and with all pairs of columns.
    let lists = 16_000.0 * columns + columns * columns / 2.0;
    let statistics = F32 * labelings * (64.0 + columns / 3.0);
    let scores = F32 * labelings * (rotated::TILE_PRODUCTS as f64 + 96.0);
    // A mean of each of a tile's terms in each stratum of two rows, in f64 and in f32.
    let strata = size.groups.min(1.0) * 900.0 * rows;
    let jobs = threads * (TILE + scores + strata + 1024.0 * columns);
    let sorting = 16.0 * rows * threads.min(columns);
    let places = size.optimiser()
        + size.feature_covariance()
        + F32 * columns * (rows + 2.0 * rows.min(4096.0));
    grades + pilot + pairing + lists + statistics + jobs + sorting + places
}

/// The default independence test: many statistics, fused at an exact level, in time linear in the
/// rows. It also says which columns and pairs depend, how strongly, and in what form.
pub fn auto(x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    Paired::test(&DEFINITION, x, y, options, |paired| places::add(paired, test(paired)?))
}

fn test(paired: &Paired) -> Result<Outcome> {
    let (run, grading) = (&paired.run, Grading::new(paired.rows[0].rows)?);
    let previous = variable::previous_rows(&paired.units)?;
    let variable = |side: usize| {
        Variable::new(
            run,
            side,
            paired.rows[side].view(),
            &paired.encodings[side],
            &grading,
            &previous,
        )
    };
    let variables = [variable(0)?, variable(1)?];
    let numbering =
        Numbering { variables: &variables, x_columns: paired.encodings[0].columns.len() };
    let (resamples, rules) = Resamples::new(paired, &variables)?;
    let (Totals { statistics, largest, levels }, mut findings) =
        jobs::compute(paired, numbering, &resamples)?;

    let fused = Fused::new(run, statistics)?;
    let (significance, parts) = judge(&fused, Bonferroni(None), rules)?;
    let max_t = MaxT::new(largest, significance.p_value);
    let mut outcome = Outcome { parts, ..paired.whole_outcome(significance)? };
    if let Resamples::Permuted(permuted) = resamples {
        outcome.row_tested.fill(false);
        permuted.rows().for_each(|row| outcome.row_tested[row as usize] = true);
    }
    columns::report((run, &paired.units), numbering, &mut findings, &levels, &max_t, &mut outcome)?;
    Ok(outcome)
}
