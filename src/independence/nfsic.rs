//! The normalised finite set independence criterion (Jitkrittum and others 2017). With Pᵢⱼ row i's
//! product of the centred k(x, vⱼ) and l(y, wⱼ), u its mean and S its covariance,
//!
//! NFSIC² = n uᵀ(S + γI)⁻¹u.

use super::{finite_set::FiniteSet, paired::Paired};
use crate::calibrate::verdict::Verdict;
use crate::numeric::buffer::{filled, reserved};
use crate::numeric::linalg::{Factor, mean_diagonal};
use crate::numeric::workers::Stage;
use crate::{Method, Null, Options, Outcome, Result, Sample};

/// The NFSIC test. It takes time linear in the rows, and returns where the dependence is strongest.
pub fn nfsic(x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    let paired = Paired::new(Method::Nfsic, x, y, options)?;
    let set = FiniteSet::new(&paired)?;
    let count = set.count;
    let products = set.products(0)?;

    let (mut u, mut covariance) = (filled(count, 0.0)?, filled(count * count, 0.0)?);
    let (mut values, mut discriminant) = (reserved(set.pairing.count())?, filled(count, 0.0)?);
    for at in 0..set.pairing.count() {
        if at.is_multiple_of(64) {
            paired.run.report(Stage::Resampling, at, set.pairing.count())?;
        }
        u.iter_mut().enumerate().for_each(|(j, u)| *u = products.mean(at, count, j));
        for (j, l) in (0..count).flat_map(|j| (0..=j).map(move |l| (j, l))) {
            let entry = products.mean(at, j, l) - u[j] * u[l];
            (covariance[j * count + l], covariance[l * count + j]) = (entry, entry);
        }
        // Scaling the ridge by the second moments keeps it above rounding errors when S is 0.
        let moment =
            mean_diagonal(&covariance, count) + crate::numeric::linalg::dot(&u, &u) / count as f64;
        let factor = Factor::regularised(&covariance, count, options.ridge(moment))?;
        if at == 0 {
            discriminant.copy_from_slice(&u);
            factor.solve(&mut discriminant);
        }
        values.push(set.pairing.rows.len() as f64 * factor.whiten(&mut u));
    }
    let verdict = match options.null {
        Null::Resampled => {
            let rules = set.pairing.rules.with_tolerance(1e-4 * (1.0 + values[0]));
            Verdict::from_values(values, rules)?
        }
        Null::Asymptotic => Verdict::chi_square(values[0], count, options.alpha)?,
    };
    set.outcome(verdict, &discriminant)
}
