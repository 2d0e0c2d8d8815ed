//! The products of terms where the rows cannot be permuted. Each product of two centred terms is a
//! series, whose mean is rotated among its slow coefficients. Terms are centred within any strata, and
//! by any weights.

use super::evaluation::Evaluator;
use super::moments::Powers;
use super::products::{Product, Tile, Visit};
use super::terms::{Function, Term};
use crate::Result;
use crate::design::band::{Band, MOST_FREQUENCIES, MOST_USED};
use crate::design::stretches::{CHUNK_ROWS, CHUNKS_PER_REPORT, Stretches};
use crate::design::{layout::count_of, units::Units};
use crate::numeric::lanes::{LANES, padded};
use crate::numeric::matrix::{Matrix, transpose_blocks};
use crate::resample::rotation::{copies::Copies, directions::Directions};
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::isa::vectorized;
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;

/// The products in a tile, at most.
pub(super) const TILE_PRODUCTS: usize = 256;
/// A product of standardised terms with less variance than this is constant.
const LEAST_VARIANCE: f64 = 1e-20;

pub(super) struct Rotated<'a> {
    units: &'a Units,
    stretches: Stretches<'a>,
    /// The same for steps, which are taken to have no long memory unless they plainly show one.
    of_steps: Stretches<'a>,
    batches: Vec<Directions>,
    labelings: usize,
}

/// What standardises some terms.
struct Standards {
    /// Stratum after stratum.
    means: Vec<f32>,
    precisions: Vec<f32>,
}

impl Standards {
    #[inline(always)]
    fn of(&self, stratum: usize) -> impl Iterator<Item = (&f32, &f32)> {
        self.means[stratum * self.precisions.len()..].iter().zip(&self.precisions)
    }
}

impl<'a> Rotated<'a> {
    pub fn new(run: &Run, units: &'a Units, resamples: usize) -> Result<Self> {
        let (stretches, mut batches) = (Stretches::new(units)?, Vec::new());
        Directions::batches(run, resamples, MOST_USED.min(stretches.count - 1), 1)
            .try_for_each(|batch| push(&mut batches, batch?))?;
        let mut of_steps = Stretches::new(units)?;
        of_steps.series.band = Band { width: MOST_FREQUENCIES, tilt: 1.0 };
        Ok(Self { units, stretches, of_steps, batches, labelings: resamples + 1 })
    }

    fn standards(&self, run: &Run, terms: &mut Evaluator, count: usize) -> Result<Standards> {
        let (units, mut powers) = (self.units, Powers::new(count)?);
        let has_design = !units.layout.is_empty();
        let mut masses = filled(count_of(&units.layout.strata).max(1), 0.0)?;
        let mut sums = filled(masses.len() * count, 0.0)?;
        for (index, rows) in units.rows.chunks(CHUNK_ROWS).enumerate() {
            if index.is_multiple_of(CHUNKS_PER_REPORT) {
                run.report(Stage::Resampling, index * CHUNK_ROWS, units.rows.len())?;
            }
            let values = terms.evaluate(run.isa, rows);
            powers.add(run.isa, values);
            for (at, &row) in rows.iter().enumerate().filter(|_| has_design) {
                let (stratum, weight) = (units.stratum(row), f64::from(units.weight(row)));
                masses[stratum] += weight;
                let own = sums[stratum * count..][..count].iter_mut().enumerate();
                own.for_each(|(term, sum)| *sum += weight * f64::from(values.row(term)[at]));
            }
        }
        let moments = powers.moments()?;
        let mean = |(at, sum): (usize, f64)| match has_design {
            true => (sum / masses[at / count].max(f64::MIN_POSITIVE)) as f32,
            false => moments[at].mean as f32,
        };
        Ok(Standards {
            means: collected(sums.into_iter().enumerate().map(mean))?,
            precisions: collected(moments.iter().map(|term| term.precision as f32))?,
        })
    }

    pub fn cross(&self, run: &Run, tile: Tile, visit: Visit) -> Result<()> {
        let (isa, sides) = (run.isa, tile.sides());
        let [narrow, wide] = sides.map(|side| tile.terms[side].len());
        let [first, second] =
            sides.map(|side| Evaluator::new(&tile.variables[side], tile.terms[side], CHUNK_ROWS));
        let (mut first, mut second) = (first?, second?);
        let (few, many) =
            (self.standards(run, &mut first, narrow)?, self.standards(run, &mut second, wide)?);

        let mut panel = Matrix::zeros(padded(CHUNK_ROWS), wide)?;
        let fill = |rows: &[u32], out: &mut Matrix| {
            let terms = first.evaluate(isa, rows);
            transpose_blocks(isa, second.evaluate(isa, rows), panel.target());
            vectorized!(isa, _ => for (at, &row) in rows.iter().enumerate() {
                let (others, stratum) = (panel.row_mut(at), self.units.stratum(row));
                for (other, (mean, precision)) in others.iter_mut().zip(many.of(stratum)) {
                    *other = (*other - mean) * precision;
                }
                for (term, (out, (mean, precision))) in out.row_mut(at).chunks_exact_mut(wide).zip(few.of(stratum)).enumerate() {
                    let value = (terms.row(term)[at] - mean) * precision;
                    out.iter_mut().zip(others.iter()).for_each(|(out, other)| *out = value * other);
                }
            });
        };
        let count = narrow * wide;
        let are_steps = matches!(tile.terms[0][0], Term::Single(_, Function::Step));
        let stretches = if are_steps { &self.of_steps } else { &self.stretches };
        let mut copies = Copies::under_null(run, stretches, count, fill)?;
        // If they are independent, the product of two standardised terms has a variance of 1. Steps can
        // have more, as both are large where a group begins; so can terms whose spreads follow
        // the strata or the weights. A correlation adds about its square.
        let expected = (0..count).map(|at| {
            let varies = few.precisions[at / wide] > 0.0 && many.precisions[at % wide] > 0.0;
            let shown = copies.variances[at] - copies.means[at] * copies.means[at];
            f64::from(varies)
                * if are_steps || !self.units.layout.is_empty() { shown.max(1.0) } else { 1.0 }
        });
        copies.expect(isa, stretches.worth[0], &collected(expected)?)?;
        let mut scores = Matrix::zeros(count, self.labelings)?;
        copies.write_scores(run, &self.batches, 1, &mut scores)?;
        for (at, &variance) in copies.variances[..count].iter().enumerate() {
            let factor = if variance > LEAST_VARIANCE { (1.0 / variance) as f32 } else { 0.0 };
            let evidence = scores.row_mut(at);
            vectorized!(isa, _ => evidence.iter_mut().for_each(|score| *score = factor * (*score * *score)));
        }
        for first in (0..count).step_by(LANES) {
            let mut evidence = Matrix::zeros(padded(self.labelings), LANES)?;
            let lanes = LANES.min(count - first);
            transpose_blocks(isa, scores.view().row_range(first, lanes), evidence.target());
            let products = collected((first..first + lanes).map(|at| Product {
                terms: tile.terms_at([at / wide, at % wide]),
                correlation: copies.means[at] as f32,
            }))?;
            visit(&products, &evidence.data().as_chunks().0[..self.labelings])?;
        }
        Ok(())
    }
}
