//! Principal components of the pooled rows. Where columns are correlated, a change that is tiny in
//! every column can be plain in a direction of small variance.

use super::parts::{Kind, Statistic};
use super::shared::{Lens, Shared};
use crate::Result;
use crate::numeric::linalg::{Factor, Moments, eigen};
use crate::numeric::product::{Finish, multiply, multiply_transposed};
use crate::numeric::{matrix::Matrix, view::View};
use crate::resample::linear::CHUNK_ROWS;
use crate::runtime::buffer::{collected, filled};
use crate::runtime::workers::{Run, Stage};
use crate::runtime::{isa::Isa, random::Purpose};
use alloc::vec::Vec;

/// Up to this many columns, every component is found.
const FULL_COLUMNS: usize = 128;
/// Beyond, only this many leading ones, by a few rounds of subspace iteration.
const LEADING: usize = 32;
const ROUNDS: usize = 3;
/// Components are clipped here, so that a few rows cannot carry one.
const CLIP: f32 = 4.0;

pub(super) struct Components {
    /// Wide data, such as pixels, has many nearly constant columns, which scaling would inflate.
    pub source: Lens,
    /// A column for each component.
    rotation: Matrix,
    /// Less the pooled mean's components.
    shift: Matrix,
}

impl Components {
    pub fn new(run: &Run, shared: &Shared) -> Result<Option<Self>> {
        let (isa, columns, most) = (run.isa, shared.rows.cols, shared.pilot.len() / 4);
        if columns < 2 || most < 2 {
            return Ok(None);
        }
        let source = if columns > FULL_COLUMNS { Lens::Ranks } else { Lens::Scaled };
        let mut points = shared.pilot_points(isa, source)?;
        let mut mean = Matrix::zeros(1, columns)?;
        let averaging = filled(points.rows, -1.0 / points.rows as f32)?;
        multiply(isa, View::single_row(&averaging), points.view(), Finish::Store, mean.target());
        (0..points.rows).for_each(|row| {
            points.row_mut(row).iter_mut().zip(mean.row(0)).for_each(|(x, m)| *x += m)
        });

        let basis =
            (columns > FULL_COLUMNS).then(|| leading_subspace(run, points.view())).transpose()?;
        let reduced =
            basis.as_ref().map(|basis| product(isa, points.view(), basis.view())).transpose()?;
        let reduced = reduced.as_ref().unwrap_or(&points);
        let mut moments = Moments::new(reduced.cols)?;
        moments.add(reduced.view());
        let (variances, directions) = eigen(moments.covariance(), reduced.cols)?;
        // Directions with no variance to speak of hold only rounding errors.
        let count = variances
            .iter()
            .take(most)
            .take_while(|&&v| v > 1e-7 * variances[0] && v > 1e-30)
            .count()
            .max(1);
        let mut rotation = Matrix::zeros(reduced.cols, count)?;
        for (component, direction) in directions.chunks(reduced.cols).take(count).enumerate() {
            let sd = libm::sqrt(variances[component].max(1e-30));
            direction
                .iter()
                .enumerate()
                .for_each(|(row, value)| rotation.row_mut(row)[component] = (value / sd) as f32);
        }
        if let Some(basis) = &basis {
            rotation = product(isa, basis.view(), rotation.view())?;
        }
        Ok(Some(Self { source, shift: product(isa, mean.view(), rotation.view())?, rotation }))
    }

    pub fn count(&self) -> usize {
        self.rotation.cols
    }

    pub fn project<'a>(&self, isa: Isa, points: View, out: &'a mut Matrix) -> View<'a> {
        (0..points.rows).for_each(|row| out.padded_row_mut(row).copy_from_slice(self.shift.data()));
        multiply(isa, points, self.rotation.view(), Finish::Add, out.target());
        out.top(points.rows)
    }
}

fn product(isa: Isa, a: View, b: View) -> Result<Matrix> {
    let mut out = Matrix::zeros(a.rows, b.cols)?;
    multiply(isa, a, b, Finish::Store, out.target());
    Ok(out)
}

/// Orthonormal columns that about span the leading components of centred points.
fn leading_subspace(run: &Run, points: View) -> Result<Matrix> {
    let (mut basis, mut stream) =
        (Matrix::zeros(points.cols, LEADING)?, run.stream(Purpose::Landmarks, 1));
    basis.data_mut().fill_with(|| stream.uniform() as f32 - 0.5);
    let mut gram = Matrix::zeros(LEADING, LEADING)?;
    for round in 0..ROUNDS {
        run.report(Stage::Preparing, round, ROUNDS)?;
        let images = product(run.isa, points, basis.view())?;
        multiply_transposed(run.isa, points, images.view(), Finish::Store, basis.target());
        multiply_transposed(run.isa, basis.view(), basis.view(), Finish::Store, gram.target());
        let factor =
            Factor::regularised(&collected(gram.data().iter().map(|&v| v.into()))?, LEADING, 0.0)?;
        for row in basis.data_mut().as_chunks_mut::<LEADING>().0 {
            let mut wide = row.map(f64::from);
            factor.whiten(&mut wide);
            *row = wide.map(|value| value as f32);
        }
    }
    Ok(basis)
}

/// Hotelling's statistic, changes in the components' variances, and changes in the part of a column
/// that the others cannot predict, such as one sensor's own noise.
pub(super) fn statistics(run: &Run, shared: &Shared) -> Result<Vec<Statistic>> {
    let Some(components) = &shared.components else { return Ok(Vec::new()) };
    let (count, mut viewer) = (components.count(), shared.viewer(Lens::Components, CHUNK_ROWS)?);
    let scores = shared
        .scores(run, 2 * count, |rows, out| write_moments(viewer.look(run.isa, rows), out))?;
    let [mut means, mut largest, mut variances] =
        [shared.zeros()?, shared.zeros()?, shared.zeros()?];
    for component in 0..count {
        scores.add_square(component, &mut means);
        scores.keep_largest(count + component, 0.0, &mut largest);
        scores.add_square(count + component, &mut variances);
    }
    let mut weighted = Vec::from([(7.0, means), (1.0, largest), (1.5, variances)]);

    let columns = shared.rows.cols;
    if columns <= FULL_COLUMNS {
        // Rotating whitened components back applies the inverse covariance, whose rows are the
        // columns' regression residuals.
        let mut back = Matrix::zeros(count, columns)?;
        for (column, row) in (0..columns).map(|column| (column, components.rotation.row(column))) {
            let norm = libm::sqrtf(row.iter().map(|entry| entry * entry).sum()).max(1e-30);
            row.iter().enumerate().for_each(|(at, entry)| back.row_mut(at)[column] = entry / norm);
        }
        let mut residuals = Matrix::zeros(CHUNK_ROWS, columns)?;
        let scores = shared.scores(run, 2 * columns, |rows, out| {
            multiply(
                run.isa,
                viewer.look(run.isa, rows),
                back.view(),
                Finish::Store,
                residuals.target(),
            );
            write_moments(residuals.top(rows.len()), out);
        })?;
        for (weight, features) in [(2.0, 0..columns), (2.5, columns..2 * columns)] {
            let mut largest = shared.zeros()?;
            features.for_each(|feature| scores.keep_largest(feature, 0.0, &mut largest));
            weighted.push((weight, largest));
        }
    }
    collected(
        weighted.into_iter().map(|(weight, values)| Kind::Components.weighing(weight, values)),
    )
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
