//! Principal components of the pooled rows, each scaled to a variance of 1.

use crate::error::Result;
use crate::numeric::linalg::{Factor, Moments, eigen};
use crate::numeric::product::{Finish, multiply, multiply_transposed};
use crate::numeric::{matrix::Matrix, view::View};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::workers::{Run, Stage};
use crate::runtime::{isa::Isa, random::Purpose};

/// Up to this many columns, every component is found. The cost of that grows with their cube.
pub(crate) const FULL_COLUMNS: usize = 128;
/// Beyond, only this many leading ones, by a few rounds of subspace iteration.
const LEADING: usize = 32;
const ROUNDS: usize = 3;
/// With fewer rows for each component, the smallest variances are mostly chance.
const ROWS_PER_COMPONENT: usize = 4;
/// Directions with less than this share of the largest variance hold only f32's rounding errors.
const LEAST_VARIANCE_SHARE: f64 = 1e-7;
/// Keeps the scaling finite where every column is constant.
const LEAST_VARIANCE: f64 = 1e-30;

pub(crate) struct Components {
    /// A column for each component.
    pub rotation: Matrix,
    /// Less the pooled mean's components.
    shift: Matrix,
}

impl Components {
    /// Whether so many points can have two components.
    pub fn exist(rows: usize, columns: usize) -> bool {
        columns.min(rows / ROWS_PER_COMPONENT) >= 2
    }

    pub fn new(run: &Run, mut points: Matrix) -> Result<Self> {
        let isa = run.isa;
        let averaging = filled(points.rows, -1.0 / points.rows as f32)?;
        let minus_mean = product(isa, View::single_row(&averaging), points.view())?;
        for row in 0..points.rows {
            points.row_mut(row).iter_mut().zip(minus_mean.row(0)).for_each(|(x, m)| *x += m);
        }

        let most = points.rows / ROWS_PER_COMPONENT;
        let rotation = if points.cols <= FULL_COLUMNS {
            whitening(points.view(), most)?
        } else {
            let basis = leading_subspace(run, points.view())?;
            let reduced = product(isa, points.view(), basis.view())?;
            product(isa, basis.view(), whitening(reduced.view(), most)?.view())?
        };
        Ok(Self { shift: product(isa, minus_mean.view(), rotation.view())?, rotation })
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

/// A column for each of at `most` leading eigenvectors, over its standard deviation.
fn whitening(points: View, most: usize) -> Result<Matrix> {
    let mut moments = Moments::new(points.cols)?;
    moments.add(points);
    let (variances, directions) = eigen(moments.covariance(), points.cols)?;
    let negligible = (LEAST_VARIANCE_SHARE * variances[0]).max(LEAST_VARIANCE);
    let count = variances.iter().take(most).take_while(|&&v| v > negligible).count().max(1);
    let mut rotation = Matrix::zeros(points.cols, count)?;
    for (component, direction) in directions.chunks(points.cols).take(count).enumerate() {
        let sd = libm::sqrt(variances[component].max(LEAST_VARIANCE));
        for (row, entry) in direction.iter().enumerate() {
            rotation.row_mut(row)[component] = (entry / sd) as f32;
        }
    }
    Ok(rotation)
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
