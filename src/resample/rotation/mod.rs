//! The null distribution of rows that cannot be permuted.
//!
//! A statistic depends on a contrast of feature means: X's less Y's, or one sample's alone. Each slow
//! cosine coefficient of the features is a copy of what that contrast would be if nothing differed
//! ([`copies`]). The contrast and its copies are then independent normal vectors with one covariance,
//! so turning them by a random rotation changes nothing. A resample is the contrast after such a turn:
//! their combination along a random unit vector ([`directions`]). For one feature that is Student's
//! t test, and for many it keeps their correlations, however few the copies.
//!
//! [`copies`] serves statistics of feature means as they are, [`scores`] those that weigh each feature
//! by its own memory, and [`pairs`] sums of a kernel over pairs of rows.

pub(crate) mod contrasts;
pub(crate) mod copies;
pub(crate) mod directions;
mod mix;
pub(crate) mod pairs;
pub(crate) mod scores;

#[cfg(test)]
mod tests {
    use super::copies::Copies;
    use crate::design::stretches::Stretches;
    use crate::design::units::{Series, Units};
    use crate::numeric::linalg::squared_length;
    use crate::numeric::testing::{assert_close, every_isa, noise_matrix};
    use crate::numeric::{lanes::LANES, matrix::Matrix};
    use crate::resample::labels::Scheme;
    use crate::resample::quadratic::{Request, Tiles, pair_sums};
    use crate::runtime::{isa::Isa, workers::Run};
    use core::ops::Range;

    fn unordered(total: usize, first: usize) -> Units {
        let mut units = Units::independent(total, first).unwrap();
        units.series = Some(Series::UNORDERED);
        units
    }

    fn copies(run: &Run, units: &Units, rows: &Matrix) -> Copies {
        let stretches = Stretches::new(units).unwrap();
        let fill = |chunk: &[u32], out: &mut Matrix| _ = out.gather(rows.view(), chunk);
        Copies::new(&stretches, stretches.transform(run, rows.cols, fill).unwrap()).unwrap()
    }

    #[test]
    fn rotating_one_feature_is_students_test() {
        // Student's sleep data, as differences: t = 4.0621 on 9 degrees of freedom, and p = 0.002833.
        let mut rows = Matrix::packed(10, 1).unwrap();
        rows.data_mut()[..10].copy_from_slice(&[1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]);
        for run in every_isa().into_iter().map(Run::plain) {
            let copies = copies(&run, &unordered(10, 10), &rows);
            let values = copies.resample(&run, 400_000, &mut squared_length).unwrap();
            let reached = values.iter().filter(|&&value| value >= values[0]).count();
            // Four standard errors.
            assert_close(reached as f64 / 400_001.0, 0.002833, 0.00034);

            let batches = super::directions::Directions::batches(&run, 0, 9, 1);
            let batches: alloc::vec::Vec<_> = batches.map(Result::unwrap).collect();
            let mut scores = Matrix::zeros(1, 1).unwrap();
            copies.write_scores(&run, &batches, 1, &mut scores).unwrap();
            assert_close(f64::from(scores.row(0)[0]) / copies.variances[0].sqrt(), 2.9853, 0.01);
        }
    }

    /// The kernel whose features are the rows themselves.
    struct Linear(Matrix);

    impl Linear {
        fn at(&self, a: usize, b: usize) -> f32 {
            let terms = self.0.row(a.min(self.0.rows - 1)).iter().zip(self.0.row(b));
            terms.map(|(a, b)| a * b).sum()
        }
    }

    impl Tiles for Linear {
        fn fill(&self, _: Isa, top: usize, columns: Range<usize>, out: &mut Matrix) {
            for (row, column) in columns.enumerate() {
                (0..LANES).for_each(|lane| out.row_mut(row)[lane] = self.at(top + lane, column));
            }
        }
    }

    #[test]
    fn sums_over_pairs_rotate_as_their_features_do() {
        for (total, first) in [(70, 70), (331, 100)] {
            let (kernel, units) = (Linear(noise_matrix(1, total, 3)), unordered(total, first));
            for run in every_isa().into_iter().map(Run::plain) {
                let plain = copies(&run, &units, &kernel.0)
                    .resample(&run, 50, &mut squared_length)
                    .unwrap();
                let request = Request {
                    scheme: Scheme::SignFlips,
                    resamples: 50,
                    offset: 0.0,
                    weights: &[0.0; 336],
                    diagonal: &|row| kernel.at(row, row),
                };
                let values = pair_sums(&run, &kernel, &units, request)
                    .unwrap()
                    .values(|_| plain[0])
                    .unwrap();
                assert_eq!(values.len(), 51);
                values
                    .iter()
                    .zip(&plain)
                    .for_each(|(&got, &expected)| assert_close(got, expected, 1e-5));
            }
        }
    }
}
