//! The double centring of HSIC's kernels: K̃ᵢⱼ = Kᵢⱼ − mᵢ − mⱼ.

use crate::Result;
use crate::kernel::bandwidth::{Bandwidth, median_distance};
use crate::numeric::{matrix::Matrix, view::View};
use crate::optimize::Variable;
use crate::runtime::buffer::{collected, filled};
use crate::runtime::workers::Run;
use crate::witness::fitted::FittedExpansion;
use alloc::vec::Vec;

/// Values of HSIC are ties within this share of the size of their terms: a few roundings of an f32.
pub(super) const TIE: f64 = 3e-7;

/// What centres one variable's kernel.
pub(super) struct Centring<'a> {
    pub rows: View<'a>,
    pub bandwidth: f64,
    /// m: each row's mean kernel value, less half the grand mean.
    pub means: Vec<f32>,
}

impl<'a> Centring<'a> {
    pub fn new(run: &Run, variable: Variable<'a>, tested: &[u32]) -> Result<Self> {
        let (rows, count) = (variable.rows, tested.len());
        let bandwidth = match variable.bandwidth {
            Bandwidth::Given(bandwidth) => bandwidth / variable.encoding.unit,
            _ => median_distance(run, rows)?,
        };
        let centres = Matrix::gathered(rows, tested)?;
        let kernel_sum =
            FittedExpansion::new(centres.view(), &filled(count, 1.0)?, bandwidth, 0.0)?;
        let sums = kernel_sum.function().at_rows(run, rows)?;
        let mean_sum = tested.iter().map(|&row| sums[row as usize]).sum::<f64>() / count as f64;
        let means =
            collected(sums.iter().map(|sum| ((sum - 0.5 * mean_sum) / count as f64) as f32))?;
        Ok(Self { rows, bandwidth, means })
    }
}
