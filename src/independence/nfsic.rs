//! The normalised finite set independence criterion (Jitkrittum and others 2017). With Pᵢⱼ row i's
//! product of the centred k(x, vⱼ) and l(y, wⱼ), u its mean and S its covariance,
//!
//! NFSIC² = n uᵀ(S + γI)⁻¹u.

use super::{finite_set::FiniteSet, paired::Paired};
use crate::calibrate::verdict::Verdict;
use crate::numeric::buffer::{collected, filled, reserved};
use crate::numeric::linalg::{Factor, dot, mean_diagonal};
use crate::numeric::workers::Stage;
use crate::{Method, Options, Outcome, Result, Sample};
use alloc::vec::Vec;

/// The NFSIC test. It takes time linear in the rows, and returns where the dependence is strongest.
pub fn nfsic(x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    Paired::test(Method::Nfsic, x, y, options, test)
}

fn test(paired: &Paired) -> Result<Outcome> {
    let options = paired.options;
    let set = FiniteSet::new(paired)?;
    let count = set.count;
    let products = set.products(0)?;

    let (mut u, mut covariance) = (filled(count, 0.0)?, filled(count * count, 0.0)?);
    let (mut values, mut discriminant) = (reserved(set.pairing.count())?, filled(count, 0.0)?);
    let (rows, mut rotated) = (set.pairing.rows.len() as f64, Vec::new());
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
        let moment = mean_diagonal(&covariance, count) + dot(&u, &u) / count as f64;
        let factor = Factor::regularised(&covariance, count, options.ridge(moment))?;
        if at == 0 {
            discriminant.copy_from_slice(&u);
            let form = factor.solve(&mut discriminant);
            let mut turned = filled(count, 0.0)?;
            // A rotation keeps S + uuᵀ, so the form is taken with that, and then brought back.
            rotated = set.rotated(|contrast| {
                turned.iter_mut().zip(contrast).for_each(|(to, &from)| *to = from.into());
                let along = dot(&turned, &discriminant);
                let uncentred = factor.whiten(&mut turned) - along * along / (1.0 + form);
                rows * uncentred / (1.0 - uncentred).max(1e-9)
            })?;
        }
        values.push(rows * factor.whiten(&mut u));
    }
    let values = collected(values.into_iter().chain(rotated))?;
    let verdict = if options.is_asymptotic(&paired.units) {
        Verdict::chi_square(values[0], count, options.alpha)?
    } else {
        let rules = set.pairing.rules.with_tolerance(1e-4 * (1.0 + values[0]));
        Verdict::from_values(values, rules)?
    };
    set.outcome(verdict, &discriminant)
}
