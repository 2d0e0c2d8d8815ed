//! Tails and quantiles of the normal, chi-square and F distributions.

use core::f64::consts::SQRT_2;
use libm::{erfc, exp, lgamma, log, sqrt};

/// Beyond this many standard deviations, the normal tail is 0 in f64.
pub(crate) const NORMAL_REACH: f64 = 40.0;

/// P(Z > z).
pub(crate) fn normal_tail(z: f64) -> f64 {
    0.5 * erfc(z / SQRT_2)
}

/// The z with P(Z < z) = p, by Acklam's rational approximation (relative error 1.2e-9).
pub(crate) fn normal_quantile(p: f64) -> f64 {
    const MIDDLE: [[f64; 6]; 2] = [
        [
            -39.696_830_286_653_76,
            220.946_098_424_520_5,
            -275.928_510_446_968_7,
            138.357_751_867_269,
            -30.664_798_066_147_16,
            2.506_628_277_459_239,
        ],
        [
            -54.476_098_798_224_06,
            161.585_836_858_040_9,
            -155.698_979_859_886_6,
            66.801_311_887_719_72,
            -13.280_681_552_885_72,
            1.0,
        ],
    ];
    const TAIL: [[f64; 6]; 2] = [
        [
            -0.007_784_894_002_430_293,
            -0.322_396_458_041_136_5,
            -2.400_758_277_161_838,
            -2.549_732_539_343_734,
            4.374_664_141_464_968,
            2.938_163_982_698_783,
        ],
        [
            0.0,
            0.007_784_695_709_041_462,
            0.322_467_129_070_039_8,
            2.445_134_137_142_996,
            3.754_408_661_907_416,
            1.0,
        ],
    ];
    let ratio = |polynomials: [[f64; 6]; 2], x: f64| {
        let [above, below] = polynomials.map(|terms| terms.iter().fold(0.0, |sum, c| sum * x + c));
        above / below
    };
    let (centred, tail) = (p - 0.5, p.min(1.0 - p));
    if tail < 0.02425 {
        ratio(TAIL, sqrt(-2.0 * log(tail))).copysign(centred)
    } else {
        centred * ratio(MIDDLE, centred * centred)
    }
}

/// The quantile of Student's t at the same tail as a normal `z` above 0, or a little more (Wallace 1959).
pub(crate) fn student_quantile(z: f64, degrees: f64) -> f64 {
    if degrees.is_infinite() { z } else { sqrt(degrees * libm::expm1(z * z / (degrees - 0.5))) }
}

/// P(χ² > x), from the finite series for whole degrees of freedom.
pub(crate) fn chi_square_tail(x: f64, degrees: usize) -> f64 {
    if x <= 0.0 {
        return 1.0;
    }
    let (first, offset) = if degrees % 2 == 1 { (erfc(sqrt(x / 2.0)), 0.5) } else { (0.0, 0.0) };
    let term = |power: f64| exp(power * log(x / 2.0) - x / 2.0 - lgamma(power + 1.0));
    (first + (0..degrees / 2).map(|k| term(k as f64 + offset)).sum::<f64>()).min(1.0)
}

/// The z-score of a ratio of two variances with these degrees of freedom, by Paulson's cube root.
pub(crate) fn variance_ratio_score(ratio: f32, degrees: [f32; 2]) -> f32 {
    let [above, below] = degrees.map(|degrees| 2.0 / (9.0 * degrees));
    let root = libm::cbrtf(ratio);
    ((1.0 - below) * root - (1.0 - above)) / libm::sqrtf(above + below * root * root)
}

/// The x in `low..high` where a decreasing function comes down to `level`.
pub(crate) fn solve_decreasing(
    function: impl Fn(f64) -> f64,
    level: f64,
    mut low: f64,
    mut high: f64,
) -> f64 {
    for _ in 0..60 {
        let middle = 0.5 * (low + high);
        *if function(middle) > level { &mut low } else { &mut high } = middle;
    }
    high
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::assert_close;

    #[test]
    fn quantile_inverts_the_tail() {
        for p in [1e-12, 1e-4, 0.02, 0.03, 0.4, 0.5, 0.9, 0.999] {
            assert_close(normal_tail(-normal_quantile(p)) / p, 1.0, 1e-7);
        }
    }

    #[test]
    fn students_quantile_is_just_above_the_tabulated_one() {
        for (degrees, t) in [(4.0, 2.776), (10.0, 2.228), (60.0, 2.0), (f64::INFINITY, 1.96)] {
            assert!((t..1.03 * t).contains(&student_quantile(1.96, degrees)));
        }
    }

    #[test]
    fn variance_ratios_match_tabulated_five_percent_points() {
        for (ratio, degrees) in [(3.838, [4.0, 8.0]), (2.348, [10.0, 20.0]), (1.429, [60.0, 120.0])]
        {
            assert_close(variance_ratio_score(ratio, degrees).into(), 1.645, 0.01);
        }
    }

    #[test]
    fn chi_square_matches_tabulated_five_percent_points() {
        for (degrees, x) in [(1, 3.841459), (2, 5.991465), (5, 11.070498), (10, 18.307038)] {
            assert_close(chi_square_tail(x, degrees), 0.05, 1e-7);
        }
    }
}
