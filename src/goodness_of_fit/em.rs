//! Fitting a Gaussian mixture by expectation-maximisation.

use super::{Gaussian, Mixture};
use crate::numeric::linalg::Factor;
use crate::numeric::{matrix::Matrix, view::View};
use crate::runtime::buffer::{collected, filled, reserved, try_collected};
use crate::runtime::random::Purpose;
use crate::runtime::workers::{Run, Stage};
use crate::{Result, kernel::k_means::KMeans};
use alloc::vec::Vec;

/// The likelihood has many peaks, so the fit is the best from this many runs of k-means.
const STARTS: usize = 8;
/// Rows that the starts are compared on.
const START_ROWS: usize = 2000;
const MOST_STEPS: usize = 500;
/// Stop when the total log likelihood gains less. Sampling noise in it is of order 1.
const SMALL_GAIN: f64 = 1e-3;
/// At the start, every row counts this much for the other components, so that none is singular.
const STRAY_WEIGHT: f64 = 1e-3;
/// A sound component has this many times the rows that a covariance needs to be invertible.
const SOUND_ROWS: f64 = 2.0;
/// These keep a component that has closed in on a few rows, or on none, from becoming singular.
const LEAST_WEIGHT: f64 = 1e-9;
const VARIANCE_INFLATION: f64 = 1e-9;
const RIDGE: f64 = 1e-12;
/// A row's weight in a component is at least e to this times its largest, and so never subnormal.
const LEAST_LOG_RATIO: f64 = -200.0;
const ROWS_PER_REPORT: usize = 4096;

/// Each component's total weight, and weighted sums of offsets from its origin and their products.
struct Tally {
    origin: Vec<f64>,
    weight: f64,
    sums: Vec<f64>,
    products: Vec<f64>,
}

impl Tally {
    fn new(origin: impl IntoIterator<Item = f64>) -> Result<Self> {
        let origin = collected(origin)?;
        let size = origin.len();
        Ok(Self {
            origin,
            weight: 0.0,
            sums: filled(size, 0.0)?,
            products: filled(size * size, 0.0)?,
        })
    }

    fn add(&mut self, weight: f64, point: &[f64]) {
        self.weight += weight;
        for (i, products) in self.products.chunks_exact_mut(point.len()).enumerate() {
            let weighted = weight * (point[i] - self.origin[i]);
            self.sums[i] += weighted;
            let offsets = point[..=i].iter().zip(&self.origin);
            products
                .iter_mut()
                .zip(offsets)
                .for_each(|(sum, (x, origin))| *sum += weighted * (x - origin));
        }
    }

    fn component(mut self, rows: usize) -> Result<(f64, Gaussian)> {
        let (size, weight) = (self.origin.len(), self.weight.max(LEAST_WEIGHT));
        for (i, j) in (0..size).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            let entry =
                (self.products[i * size + j] - self.sums[i] * self.sums[j] / weight) / weight;
            (self.products[i * size + j], self.products[j * size + i]) = (entry, entry);
        }
        self.origin.iter_mut().zip(&self.sums).for_each(|(mean, sum)| *mean += sum / weight);
        self.products
            .iter_mut()
            .step_by(size + 1)
            .for_each(|variance| *variance *= 1.0 + VARIANCE_INFLATION);
        let factor = match Factor::new(&self.products, size, 0.0)? {
            Some(factor) => factor,
            None => Factor::regularised(&self.products, size, RIDGE)?,
        };
        Ok((weight / rows as f64, Gaussian::from_factor(self.origin, factor)))
    }
}

fn mixture_of(tallies: Vec<Tally>, rows: usize) -> Result<Mixture> {
    Ok(Mixture {
        components: try_collected(tallies.into_iter().map(|tally| tally.component(rows)))?,
    })
}

/// One step from `mixture`, and the log likelihood before it.
fn step(run: &Run, mixture: &Mixture, rows: View) -> Result<(Mixture, f64)> {
    let mut tallies = reserved(mixture.components.len())?;
    for (_, component) in &mixture.components {
        tallies.push(Tally::new(component.mean.iter().copied())?);
    }
    let log_weights = collected(mixture.components.iter().map(|(weight, _)| libm::log(*weight)))?;
    let (mut point, mut scratch) = (filled(rows.cols, 0.0)?, filled(rows.cols, 0.0)?);
    let (mut masses, mut likelihood) = (filled(tallies.len(), 0.0)?, 0.0);
    for row in 0..rows.rows {
        if row.is_multiple_of(ROWS_PER_REPORT) {
            run.report(Stage::Training, row, rows.rows)?;
        }
        point.iter_mut().zip(rows.row(row)).for_each(|(to, &from)| *to = from.into());
        for ((mass, (_, component)), log_weight) in
            masses.iter_mut().zip(&mixture.components).zip(&log_weights)
        {
            *mass = log_weight + component.log_density(&point, &mut scratch);
        }
        let largest = masses.iter().fold(f64::NEG_INFINITY, |most, mass| mass.max(most));
        masses
            .iter_mut()
            .for_each(|mass| *mass = libm::exp((*mass - largest).max(LEAST_LOG_RATIO)));
        let total: f64 = masses.iter().sum();
        likelihood += largest + libm::log(total);
        tallies.iter_mut().zip(&masses).for_each(|(tally, mass)| tally.add(mass / total, &point));
    }
    Ok((mixture_of(tallies, rows.rows)?, likelihood))
}

/// Climbs from `start`. Returns the fit and its log likelihood.
pub(super) fn refine(run: &Run, start: &Mixture, rows: View) -> Result<(Mixture, f64)> {
    let (mut mixture, mut likelihood) = step(run, start, rows)?;
    for _ in 0..MOST_STEPS {
        let before = likelihood;
        (mixture, likelihood) = step(run, &mixture, rows)?;
        if likelihood - before < SMALL_GAIN || mixture.components.len() == 1 {
            break;
        }
    }
    Ok((mixture, likelihood))
}

/// A component for each cluster of the k-means run with this number.
fn from_k_means(run: &Run, rows: View, components: usize, start: usize) -> Result<Mixture> {
    let mut stream = run.stream(Purpose::Mixture, start);
    let mut means = KMeans::new(rows, components)?;
    for _ in 0..components {
        means.grow(run.isa, &mut stream)?;
    }
    let at_centre = |at| Tally::new(means.centres().row(at).iter().map(|&cell| cell.into()));
    let mut tallies = try_collected((0..components).map(at_centre))?;
    for (row, &nearest) in means.assignment.nearest.iter().enumerate() {
        let point = collected(rows.row(row).iter().map(|&cell| f64::from(cell)))?;
        for (at, tally) in tallies.iter_mut().enumerate() {
            tally.add(if at == nearest as usize { 1.0 } else { STRAY_WEIGHT }, &point);
        }
    }
    mixture_of(tallies, rows.rows)
}

/// The best fit from several starts, preferring those where no component rests on a few rows.
pub(super) fn fit(run: &Run, rows: View, components: usize) -> Result<Mixture> {
    let some =
        Matrix::gathered(rows, &run.stream(Purpose::Mixture, 0).subset(rows.rows, START_ROWS)?)?;
    let fewest_rows = SOUND_ROWS * (rows.cols + 1) as f64;
    let attempt = |start: usize| -> Result<(Mixture, (bool, f64))> {
        let start = from_k_means(run, some.view(), components, start)?;
        let (mixture, likelihood) = refine(run, &start, some.view())?;
        let is_sound = |(weight, _): &(f64, Gaussian)| weight * some.rows as f64 > fewest_rows;
        let merit = (mixture.components.iter().all(is_sound), likelihood);
        Ok((mixture, merit))
    };
    let mut best = attempt(1)?;
    for start in 2..=if components > 1 { STARTS } else { 1 } {
        let found = attempt(start)?;
        if found.1 > best.1 {
            best = found;
        }
    }
    Ok(refine(run, &best.0, rows)?.0)
}
