//! What a method gives the optimiser.

use super::side::Side;
use crate::error::Result;
use crate::runtime::isa::Isa;

/// What the optimiser maximises.
pub(crate) trait Criterion: Send {
    /// A squared step of one bandwidth must gain this share of the value, over the training rows.
    /// It holds back criteria that overfit, and fades as the rows grow.
    const CAUTION: f64 = 0.0;

    /// The value for the sides' current kernel values. If `with_gradient`, also fills each side's
    /// derivatives, and adds to its gradient whatever does not act through the kernel values.
    fn evaluate(&mut self, isa: Isa, sides: &mut [Side], with_gradient: bool) -> Result<f64>;
}

/// The criterion, leaving its gradient in each side.
pub(super) fn differentiate(
    isa: Isa,
    criterion: &mut impl Criterion,
    sides: &mut [Side],
) -> Result<f64> {
    sides.iter_mut().for_each(|side| side.gradient.fill(0.0));
    let value = criterion.evaluate(isa, sides, true)?;
    sides.iter_mut().for_each(|side| side.propagate(isa));
    Ok(value)
}

/// Checks a criterion's gradient against central differences, on 37 training rows.
#[cfg(test)]
pub(crate) fn check_gradient(
    variables: &[crate::numeric::view::View],
    mut criterion: impl Criterion,
) {
    use crate::numeric::testing::{every_isa, noise_matrix};
    use alloc::vec::Vec;
    let rows: Vec<u32> = (0..37).collect();
    for isa in every_isa() {
        let mut sides: Vec<Side> =
            variables.iter().map(|&v| Side::new(v, &rows, 3).unwrap()).collect();
        let mut at = |sides: &mut [Side], moved: usize, coordinate: usize, step: f64| {
            for (index, side) in sides.iter_mut().enumerate() {
                side.locations = noise_matrix(9 + index as u64, 3, side.rows.cols);
                let step = if index == moved { step } else { 0.0 };
                if coordinate > 0 && index == moved {
                    side.locations.data_mut()[coordinate - 1] += step as f32;
                }
                side.measure(isa, 3);
                side.set_bandwidth(isa, 1.3 * if coordinate == 0 { step.exp() } else { 1.0 });
            }
            differentiate(isa, &mut criterion, sides).unwrap()
        };
        for moved in 0..sides.len() {
            at(&mut sides, moved, 0, 0.0);
            let gradient = sides[moved].gradient.clone();
            let size = gradient.iter().fold(0.0, |most, derivative| derivative.abs().max(most));
            for (coordinate, derivative) in gradient.into_iter().enumerate() {
                let [above, below] =
                    [0.004, -0.004].map(|step| at(&mut sides, moved, coordinate, step));
                let difference = (above - below) / 0.008;
                assert!(
                    (derivative - difference).abs() < 2e-3 * size,
                    "{derivative} against {difference}"
                );
            }
        }
    }
}
