//! Where the dependence lies: `nfsic`'s locations and surface, and each row's share in the evidence.
//!
//! They have no part in the verdict, so they are learned on few rows, and in the columns that matter.

use crate::design::stretches::{CHUNK_ROWS, CHUNKS_PER_REPORT};
use crate::independence::{finite_set::Power, paired::Paired};
use crate::kernel::Kernel;
use crate::numeric::{matrix::Matrix, view::View};
use crate::optimize::{Placed, Request, Variable};
use crate::runtime::buffer::{collected, filled, try_collected};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::{random::Purpose, workers::Stage};
use crate::table::encoding::Encoding;
use crate::witness::fitted::FittedSurface;
use crate::{Bandwidth, Locations, Outcome, Result, Witness};
use alloc::vec::Vec;

/// The locations are learned on a tenth of the rows, within these limits,
const FEWEST_TRAINING_ROWS: usize = 256;
const MOST_TRAINING_ROWS: usize = 2048;
const ROWS_PER_TRAINING_ROW: usize = 10;
/// and scored on this many others, at most.
const SCORED_ROWS: usize = 8192;
/// Fewer rows cannot be split into two parts that each have a covariance.
const FEWEST_ROWS: usize = 8;
/// On fewer rows, a learned bandwidth shrinks until each location holds a single row.
const ROWS_TO_LEARN_A_BANDWIDTH: usize = 100;
/// The columns of each variable that the locations move in, if some stand out.
const MOST_COLUMNS: usize = 4;
/// Keeps a location's weight finite where its products do not vary.
const LEAST_SQUARES: f64 = 1e-12;

/// The columns of one variable that matter.
struct Narrowed {
    encoding: Encoding,
    /// The place of each of its features among all of them.
    places: Vec<usize>,
    /// Nothing, if those are all.
    rows: Option<Matrix>,
}

impl Narrowed {
    fn new(paired: &Paired, side: usize, outcome: &Outcome) -> Result<Self> {
        let (whole, rows) = (&paired.encodings[side], &paired.rows[side]);
        let reports = &outcome.columns[side * outcome.x_columns..][..whole.columns.len()];
        let mut named = collected((0..reports.len()).filter(|&at| reports[at].change.is_some()))?;
        let strength = |column: usize| reports[column].strength.unwrap_or(0.0);
        named.sort_unstable_by(|&a, &b| strength(b).total_cmp(&strength(a)).then(a.cmp(&b)));
        named.truncate(MOST_COLUMNS);
        let takes_all = named.is_empty() || matches!(paired.options.locations, Locations::Given(_));
        let matters =
            |&place: &usize| takes_all || named.contains(&(whole.features[place].column as usize));
        let places = collected((0..rows.cols).filter(matters))?;
        let encoding = Encoding {
            features: collected(places.iter().map(|&place| whole.features[place]))?,
            columns: collected(whole.columns.iter().copied())?,
            unit: whole.unit,
        };
        let mut narrowed = (places.len() < rows.cols)
            .then(|| Matrix::packed(rows.rows, places.len()))
            .transpose()?;
        if let Some(narrowed) = &mut narrowed {
            for row in 0..rows.rows {
                let cells = rows.row(row);
                narrowed
                    .row_mut(row)
                    .iter_mut()
                    .zip(&places)
                    .for_each(|(to, &place)| *to = cells[place]);
            }
        }
        Ok(Self { encoding, places, rows: narrowed })
    }

    /// A point of all `width` features, which is at the centre of those that do not matter.
    fn widened(&self, point: &[f32], width: usize) -> Result<Vec<f32>> {
        let mut wide = filled(width, 0.0)?;
        self.places.iter().zip(point).for_each(|(&place, &value)| wide[place] = value);
        Ok(wide)
    }
}

/// One variable's kernels at the locations.
struct Features<'a> {
    rows: View<'a>,
    kernel: Kernel,
    centres: Matrix,
    means: Vec<f32>,
    points: Matrix,
    values: Matrix,
}

impl<'a> Features<'a> {
    /// They are centred on the `scored` rows.
    fn new(isa: Isa, rows: View<'a>, placed: &Placed, scored: &[u32]) -> Result<Self> {
        let values = Matrix::zeros(CHUNK_ROWS, placed.locations.rows)?;
        let mut features = Self {
            rows,
            kernel: Kernel::Gaussian(placed.bandwidth),
            centres: Matrix::transposed(placed.locations.view())?,
            means: filled(values.stride, 0.0)?,
            points: Matrix::packed(CHUNK_ROWS, rows.cols)?,
            values,
        };
        let mut sums = filled(features.values.cols, 0.0)?;
        for chunk in scored.chunks(CHUNK_ROWS) {
            let values = features.at(isa, chunk);
            for row in 0..chunk.len() {
                sums.iter_mut()
                    .zip(values.row(row))
                    .for_each(|(sum, &value)| *sum += f64::from(value));
            }
        }
        features
            .means
            .iter_mut()
            .zip(sums)
            .for_each(|(mean, sum)| *mean = (sum / scored.len() as f64) as f32);
        Ok(features)
    }

    fn at(&mut self, isa: Isa, rows: &[u32]) -> View<'_> {
        let points = self.points.gather(self.rows, rows);
        self.kernel.evaluate(isa, points, self.centres.view(), self.values.target());
        let lines = self.values.data_mut().chunks_exact_mut(self.means.len()).take(rows.len());
        vectorized!(isa, _ => for line in lines {
            line.iter_mut().zip(&self.means).for_each(|(value, mean)| *value -= mean);
        });
        self.values.top(rows.len())
    }
}

/// Gives `visit` each of `rows`, and its centred features of X and of Y.
fn each_row(
    paired: &Paired,
    features: &mut [Features; 2],
    rows: &[u32],
    mut visit: impl FnMut(usize, &[f32], &[f32]),
) -> Result<()> {
    for (index, chunk) in rows.chunks(CHUNK_ROWS).enumerate() {
        if index.is_multiple_of(CHUNKS_PER_REPORT) {
            paired.run.report(Stage::Preparing, index * CHUNK_ROWS, rows.len())?;
        }
        let [k, l] = features.each_mut().map(|side| side.at(paired.run.isa, chunk));
        chunk.iter().enumerate().for_each(|(at, &row)| visit(row as usize, k.row(at), l.row(at)));
    }
    Ok(())
}

/// The locations, and the rows to score them on.
fn place(paired: &Paired, variables: &[Variable]) -> Result<(Vec<Placed>, Vec<u32>)> {
    let (run, options, rows) = (&paired.run, paired.options, &paired.units.rows);
    let count = options.location_count(paired.method);
    let request = Request { variables, locations: options.locations, count };
    let (mut placed, mut stream) = (request.untrained(run)?, run.stream(Purpose::Split, 2));
    if !request.needs_training() {
        return Ok((placed, stream.choose(rows, SCORED_ROWS)?));
    }
    let most = (rows.len() / ROWS_PER_TRAINING_ROW).clamp(FEWEST_TRAINING_ROWS, MOST_TRAINING_ROWS);
    let share = options.training_share(paired.method);
    let [training, others] = paired.units.single_rows()?.split(run, 0, share, most)?;
    request.train(run, &training, &mut placed, |count| Power::new(training.rows.len(), count))?;
    Ok((placed, stream.choose(&others.rows, SCORED_ROWS)?))
}

/// Adds the locations, the surface, the bandwidths and the rows' witness.
pub(super) fn add(paired: &Paired, mut outcome: Outcome) -> Result<Outcome> {
    let (run, rows) = (&paired.run, &paired.units.rows);
    outcome.row_witness = filled(outcome.rows[0], 0.0)?;
    // A place would need the given columns too, and is learned from rows that count alike.
    if rows.len() < FEWEST_ROWS || !paired.units.layout.is_empty() {
        return Ok(outcome);
    }
    let narrowed = [Narrowed::new(paired, 0, &outcome)?, Narrowed::new(paired, 1, &outcome)?];
    let mut variables = paired.variables();
    for (variable, narrowed) in variables.iter_mut().zip(&narrowed) {
        variable.rows = narrowed.rows.as_ref().map_or(variable.rows, Matrix::view);
        variable.encoding = &narrowed.encoding;
        if variable.bandwidth == Bandwidth::Auto && rows.len() < ROWS_TO_LEARN_A_BANDWIDTH {
            variable.bandwidth = Bandwidth::Median;
        }
    }
    let (placed, scored) = place(paired, &variables)?;
    let [k, l] =
        [0, 1].map(|side| Features::new(run.isa, variables[side].rows, &placed[side], &scored));
    let mut features = [k?, l?];

    let mut sums = filled(placed[0].locations.rows, [0.0; 2])?;
    each_row(paired, &mut features, &scored, |_, k, l| {
        for ([sum, squares], product) in
            sums.iter_mut().zip(k.iter().zip(l).map(|(k, l)| f64::from(k * l)))
        {
            (*sum, *squares) = (*sum + product, *squares + product * product);
        }
    })?;
    let weights =
        collected(sums.iter().map(|[sum, squares]| (sum / squares.max(LEAST_SQUARES)) as f32))?;
    each_row(paired, &mut features, rows, |row, k, l| {
        let shares = k.iter().zip(l).zip(&weights).map(|((k, l), weight)| k * l * weight);
        outcome.row_witness[row] = shares.sum::<f32>().into();
    })?;

    let bandwidths = [0, 1].map(|side| placed[side].bandwidth);
    let surface =
        FittedSurface::pair(run, variables.map(|variable| variable.rows), rows, bandwidths)?;
    let tables = [0, 1].map(|side| (&narrowed[side].encoding, paired.columns[side]));
    outcome.surface = Some(Witness::new(surface.function(), &tables)?);
    outcome.bandwidths.extend(paired.reported(bandwidths));
    let locations = sums.iter().enumerate().map(|(j, &sums)| {
        let [v, w] = [0, 1].map(|side| {
            narrowed[side].widened(placed[side].locations.row(j), paired.rows[side].cols)
        });
        paired.location([&v?, &w?], sums, scored.len())
    });
    // The verdict owes nothing to the optimiser, so its progress needs no note.
    Ok(outcome.with_locations(try_collected(locations)?, true))
}
