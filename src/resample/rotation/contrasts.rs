//! The contrast of two samples, or that of each of several with the rest.

use super::copies::{Copies, pooled_moments};
use crate::design::stretches::{Stretches, Transformed};
use crate::error::Result;
use crate::numeric::matrix::Matrix;
use crate::runtime::buffer::{collected, filled, try_collected};
use crate::runtime::isa::{Isa, vectorized};
use alloc::vec::Vec;

pub(crate) struct Contrasts<'a> {
    stretches: &'a Stretches<'a>,
    samples: Vec<Transformed>,
    /// Over the rows of all samples.
    pub means: Vec<f64>,
    pub variances: Vec<f64>,
}

impl<'a> Contrasts<'a> {
    pub fn new(stretches: &'a Stretches<'a>, samples: Vec<Transformed>) -> Result<Self> {
        let [means, variances] = pooled_moments(&samples)?;
        Ok(Self { stretches, samples, means, variances })
    }

    /// Those of one group against the rest, if all had one distribution.
    pub fn copies(&self, isa: Isa, group: usize) -> Result<Copies> {
        let own = core::slice::from_ref(&self.samples[group]);
        let others = self.samples.iter().enumerate().filter(|sample| sample.0 != group);
        let others = collected(others.map(|sample| sample.1))?;
        let sides = [Vec::from_iter(own), others];
        let sides = sides[..self.samples.len().min(2)].iter().map(|side| joined(isa, side));
        let copies = Copies::of_null(isa, self.stretches, try_collected(sides)?)?;
        Ok(copies
            .of_group(self.stretches.series_of(group), collected(self.variances.iter().copied())?))
    }
}

/// Some samples as one, each with its share of their rows. Their gaps are no part of its variance.
fn joined(isa: Isa, samples: &[&Transformed]) -> Result<Transformed> {
    let (first, rows) = (samples[0], samples.iter().map(|sample| sample.rows).sum::<usize>());
    let (mut means, mut variances) =
        (filled(first.means.len(), 0.0)?, filled(first.means.len(), 0.0)?);
    let (mut slow, mut per_worth) = (Matrix::zeros(first.slow.rows, first.slow.cols)?, 0.0);
    for sample in samples {
        let share = sample.rows as f64 / rows as f64;
        per_worth += share * share / sample.worth;
        vectorized!(isa, _ => {
            means.iter_mut().zip(&sample.means).for_each(|(sum, mean)| *sum += share * mean);
            variances.iter_mut().zip(&sample.variances).for_each(|(sum, own)| *sum += share * own);
            slow.data_mut().iter_mut().zip(sample.slow.data()).for_each(|(sum, own)| *sum += share as f32 * own);
        });
    }
    let hazard =
        samples.iter().map(|sample| sample.hazard * sample.rows as f64 / rows as f64).sum();
    Ok(Transformed { rows, hazard, worth: 1.0 / per_worth, means, variances, slow })
}
