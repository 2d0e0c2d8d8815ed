//! The special functions of `statrs`, for any argument. It panics outside their domains.

use statrs::function::{beta::beta_reg, erf::erfc, gamma};
use std::f64::consts::SQRT_2;

/// `statrs` cuts the beta's continued fraction short where both shapes are much past this.
const LARGE_SHAPE: f64 = 2e4;
/// It also takes an argument very near 1 for 1, where small shapes still leave much of the mass.
const NEARLY_ONE: f64 = 1.0 - 1e-9;

/// The standard normal distribution function.
pub fn normal(z: f64) -> f64 {
    0.5 * erfc(-z / SQRT_2)
}

/// P(X ≤ x) for a gamma variable of scale 1.
pub fn gamma_below(shape: f64, x: f64) -> f64 {
    if x <= 0.0 || !x.is_finite() {
        f64::from(x > 0.0)
    } else if x.is_subnormal() {
        // `statrs` takes the least of these for 0. The series' first term is exact here.
        (shape * x.ln() - gamma::ln_gamma(shape + 1.0)).exp()
    } else {
        gamma::gamma_lr(shape, x)
    }
}

/// P(X > x) for the same.
pub fn gamma_above(shape: f64, x: f64) -> f64 {
    if x > 0.0 && x.is_finite() { gamma::gamma_ur(shape, x) } else { f64::from(x <= 0.0) }
}

/// P(X ≤ x) for a beta variable. The caller gives 1 − x too, which it can compute without cancelling.
pub fn beta_below([a, b]: [f64; 2], [x, rest]: [f64; 2]) -> f64 {
    if x <= 0.0 || rest <= 0.0 {
        f64::from(x > 0.0)
    } else if a.min(b) > LARGE_SHAPE {
        large_beta_below(a, b, x)
    } else if x > NEARLY_ONE {
        1.0 - beta_reg(b, a, rest)
    } else {
        beta_reg(a, b, x)
    }
}

/// The signed root of the deviance is normal, but for its bias and an error of order 1 / shape.
fn large_beta_below(a: f64, b: f64, x: f64) -> f64 {
    let (p, q) = (a / (a + b), b / (a + b));
    let offset = x - p;
    let shortfall = |share: f64| share - share.max(-1.0).ln_1p();
    let deviance = 2.0 * (a * shortfall(offset / p) + b * shortfall(-offset / q));
    let bias = (q - p) / (3.0 * (a * q).sqrt());
    normal(deviance.max(0.0).sqrt().copysign(offset) + bias)
}
