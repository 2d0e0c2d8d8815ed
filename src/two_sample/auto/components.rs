//! Statistics of the principal components. Where columns are correlated, a change that is tiny in
//! every column can be plain in a direction of small variance.

use super::shared::{Lens, Shared};
use super::weights::{self, Statistic};
use crate::Result;
use crate::kernel::principal::{Components, FULL_COLUMNS};
use crate::numeric::product::{Finish, multiply};
use crate::numeric::{matrix::Matrix, view::View};
use crate::resample::linear::CHUNK_ROWS;
use crate::runtime::workers::Run;
use alloc::vec::Vec;

/// Components are clipped here, so that a few rows cannot carry one.
const CLIP: f32 = 4.0;
/// Keeps the scaling of a constant column's residual finite.
const LEAST_NORM: f32 = 1e-30;

pub(super) fn statistics(run: &Run, shared: &Shared) -> Result<Vec<Statistic>> {
    let Some(components) = &shared.components else { return Ok(Vec::new()) };
    let mut found = Vec::from(of_components(run, shared, components.count())?);
    if shared.rows.cols <= FULL_COLUMNS {
        found.extend(of_residuals(run, shared, components)?);
    }
    Ok(found)
}

/// Hotelling's statistic, and changes in the components' variances.
fn of_components(run: &Run, shared: &Shared, count: usize) -> Result<[Statistic; 3]> {
    let mut viewer = shared.viewer(Lens::Components, CHUNK_ROWS)?;
    let fill = |rows: &[u32], out: &mut Matrix| write_moments(viewer.look(run.isa, rows), out);
    let scores = shared.draws.scores(run, 2 * count, fill)?;
    let (means, squares) = (0..count, count..2 * count);
    Ok([
        weights::COMPONENT_MEAN_SUM.on(scores.sum_of_squares(means)?),
        weights::COMPONENT_SQUARE_LARGEST.on(scores.largest(squares.clone())?),
        weights::COMPONENT_SQUARE_SUM.on(scores.sum_of_squares(squares)?),
    ])
}

/// Changes in the part of a column that the others cannot predict, such as one sensor's own noise.
/// Rotating whitened components back applies the inverse covariance, whose rows are the columns'
/// regression residuals.
fn of_residuals(run: &Run, shared: &Shared, components: &Components) -> Result<[Statistic; 2]> {
    let columns = shared.rows.cols;
    let mut back = Matrix::zeros(components.count(), columns)?;
    for column in 0..columns {
        let loadings = components.rotation.row(column);
        let norm = libm::sqrtf(loadings.iter().map(|entry| entry * entry).sum()).max(LEAST_NORM);
        for (component, entry) in loadings.iter().enumerate() {
            back.row_mut(component)[column] = entry / norm;
        }
    }
    let mut viewer = shared.viewer(Lens::Components, CHUNK_ROWS)?;
    let mut residuals = Matrix::zeros(CHUNK_ROWS, columns)?;
    let scores = shared.draws.scores(run, 2 * columns, |rows, out| {
        let whitened = viewer.look(run.isa, rows);
        multiply(run.isa, whitened, back.view(), Finish::Store, residuals.target());
        write_moments(residuals.top(rows.len()), out);
    })?;
    Ok([
        weights::RESIDUAL_MEAN_LARGEST.on(scores.largest(0..columns)?),
        weights::RESIDUAL_SQUARE_LARGEST.on(scores.largest(columns..2 * columns)?),
    ])
}

/// Writes each row's clipped values, and then their squares.
fn write_moments(points: View, out: &mut Matrix) {
    for row in 0..points.rows {
        let (values, squares) = out.row_mut(row).split_at_mut(points.cols);
        for ((value, square), cell) in values.iter_mut().zip(squares).zip(points.row(row)) {
            *value = cell.clamp(-CLIP, CLIP);
            *square = *value * *value;
        }
    }
}
