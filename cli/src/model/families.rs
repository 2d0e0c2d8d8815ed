//! The named distributions, with R's parameters, in R's order and with its defaults.

use super::special::{beta_below, gamma_above, gamma_below, normal};
use statrs::distribution::{DiscreteCDF, Hypergeometric};
use std::f64::consts::PI;

/// Past this, a shape or a size leaves the special functions too few digits.
const LARGEST: f64 = 1e9;
/// A count past this has no more probability, and would overflow them.
const FARTHEST_COUNT: f64 = 1e15;
/// The hypergeometric's function is a sum of this many terms at most.
const MOST_DRAWN: f64 = 1e5;

/// The values that a parameter can have.
#[derive(Clone, Copy)]
pub enum Domain {
    Any,
    Positive,
    Shape,
    /// From 0, as a count's mean is.
    Mean,
    Count,
    Whole,
    Probability,
    /// That of the success which is waited for, so above 0.
    Success,
}

impl Domain {
    /// Whether it holds a finite number, and what it holds in words.
    pub fn check(self, value: f64) -> (bool, &'static str) {
        let (is_whole, is_mean) = (value.fract() == 0.0, (0.0..=LARGEST).contains(&value));
        match self {
            Self::Any => (true, "a number"),
            Self::Positive => (value > 0.0, "above 0"),
            Self::Shape => (value > 0.0 && is_mean, "above 0 and at most 1e9"),
            Self::Mean => (is_mean, "from 0 to 1e9"),
            Self::Count => (is_whole && is_mean, "a whole number from 0 to 1e9"),
            Self::Whole => (is_whole, "a whole number"),
            Self::Probability => ((0.0..=1.0).contains(&value), "from 0 to 1"),
            Self::Success => (value > 0.0 && value <= 1.0, "above 0 and at most 1"),
        }
    }
}

/// A name, a domain and perhaps a default.
#[derive(Clone, Copy)]
pub struct Parameter(pub &'static str, pub Domain, pub Option<f64>);

/// A family's parameters in order, and then zeros.
pub type Values = [f64; 3];

/// Gives the last parameter from the others and from one that stands in for it.
type Conversion = fn(Values, f64) -> f64;

#[derive(Clone, Copy)]
pub struct Family {
    /// R's name comes first.
    pub names: &'static [&'static str],
    pub parameters: &'static [Parameter],
    /// One that may be given in place of the last.
    pub instead: Option<(Parameter, Conversion)>,
    /// What is wrong with the parameters together, if anything.
    pub conflict: fn(Values) -> Option<&'static str>,
    /// Whether it gives only whole numbers, at which alone `cdf` is then asked.
    pub is_discrete: bool,
    pub cdf: fn(Values, f64) -> f64,
}

const fn continuous(
    names: &'static [&'static str],
    parameters: &'static [Parameter],
    cdf: fn(Values, f64) -> f64,
) -> Family {
    Family { names, parameters, instead: None, conflict: |_| None, is_discrete: false, cdf }
}

const fn discrete(
    names: &'static [&'static str],
    parameters: &'static [Parameter],
    cdf: fn(Values, f64) -> f64,
) -> Family {
    Family { is_discrete: true, ..continuous(names, parameters, cdf) }
}

const fn needed(name: &'static str, domain: Domain) -> Parameter {
    Parameter(name, domain, None)
}

const fn centre(name: &'static str) -> Parameter {
    Parameter(name, Domain::Any, Some(0.0))
}

const fn unit(name: &'static str) -> Parameter {
    Parameter(name, Domain::Positive, Some(1.0))
}

const fn shape(name: &'static str) -> Parameter {
    needed(name, Domain::Shape)
}

const LOCATION_AND_SCALE: &[Parameter] = &[centre("location"), unit("scale")];

pub const FAMILIES: &[Family] = &[
    continuous(
        &["norm", "normal", "gaussian"],
        &[centre("mean"), unit("sd")],
        |[mean, sd, _], x| normal((x - mean) / sd),
    ),
    continuous(&["lnorm", "lognormal"], &[centre("meanlog"), unit("sdlog")], |[mean, sd, _], x| {
        normal((x.max(0.0).ln() - mean) / sd)
    }),
    continuous(&["exp", "exponential"], &[unit("rate")], |[rate, ..], x| {
        -(-rate * x.max(0.0)).exp_m1()
    }),
    Family {
        conflict: |[min, max, _]| (min >= max).then_some("min must be below max"),
        ..continuous(
            &["unif", "uniform"],
            &[centre("min"), Parameter("max", Domain::Any, Some(1.0))],
            |[min, max, _], x| ((x - min) / (max - min)).clamp(0.0, 1.0),
        )
    },
    Family {
        instead: Some((unit("scale"), |_, scale| 1.0 / scale)),
        ..continuous(&["gamma"], &[shape("shape"), unit("rate")], |[shape, rate, _], x| {
            gamma_below(shape, rate * x)
        })
    },
    continuous(&["beta"], &[shape("shape1"), shape("shape2")], |[a, b, _], x| {
        beta_below([a, b], [x, 1.0 - x])
    }),
    continuous(&["t", "student", "studentt"], &[shape("df")], |[df, ..], x| {
        let tail = 0.5 * beta_below([0.5 * df, 0.5], shares(df / (x * x)));
        if x < 0.0 { tail } else { 1.0 - tail }
    }),
    continuous(&["chisq", "chisquare", "chisquared", "chi2"], &[shape("df")], |[df, ..], x| {
        gamma_below(0.5 * df, 0.5 * x)
    }),
    continuous(&["f", "fisher"], &[shape("df1"), shape("df2")], |[above, below, _], x| {
        beta_below([0.5 * above, 0.5 * below], shares(x.max(0.0) * (above / below)))
    }),
    continuous(&["cauchy"], LOCATION_AND_SCALE, |[location, scale, _], x| {
        scale.atan2(location - x) / PI
    }),
    continuous(&["logis", "logistic"], LOCATION_AND_SCALE, |[location, scale, _], x| {
        1.0 / (1.0 + ((location - x) / scale).exp())
    }),
    continuous(&["weibull"], &[shape("shape"), unit("scale")], |[shape, scale, _], x| {
        -(-(x.max(0.0) / scale).powf(shape)).exp_m1()
    }),
    continuous(&["laplace"], LOCATION_AND_SCALE, |[location, scale, _], x| {
        let tail = 0.5 * (-(x - location).abs() / scale).exp();
        if x < location { tail } else { 1.0 - tail }
    }),
    continuous(&["gumbel"], LOCATION_AND_SCALE, |[location, scale, _], x| {
        (-((location - x) / scale).exp()).exp()
    }),
    discrete(&["pois", "poisson"], &[needed("lambda", Domain::Mean)], |[lambda, ..], k| {
        if k < 0.0 { 0.0 } else { gamma_above(k.min(FARTHEST_COUNT) + 1.0, lambda) }
    }),
    discrete(
        &["binom", "binomial"],
        &[needed("size", Domain::Count), needed("prob", Domain::Probability)],
        |[size, prob, _], k| binomial(size, prob, k),
    ),
    discrete(&["bern", "bernoulli"], &[needed("prob", Domain::Probability)], |[prob, ..], k| {
        binomial(1.0, prob, k)
    }),
    // This and the next count the failures before the last success.
    discrete(&["geom", "geometric"], &[needed("prob", Domain::Success)], |[prob, ..], k| {
        if k < 0.0 { 0.0 } else { -((k + 1.0) * (-prob).ln_1p()).exp_m1() }
    }),
    Family {
        instead: Some((needed("mu", Domain::Mean), |[size, ..], mu| size / (size + mu))),
        ..discrete(
            &["nbinom", "negbinom", "negativebinomial"],
            &[shape("size"), needed("prob", Domain::Success)],
            |[size, prob, _], k| {
                if k < 0.0 {
                    0.0
                } else {
                    beta_below([size, k.min(FARTHEST_COUNT) + 1.0], [prob, 1.0 - prob])
                }
            },
        )
    },
    Family {
        conflict: |[white, black, drawn]| match drawn > white + black {
            true => Some("k must be at most m + n"),
            false => (drawn.min(white) > MOST_DRAWN).then_some("k or m must be at most 100000"),
        },
        ..discrete(
            &["hyper", "hypergeometric"],
            &[needed("m", Domain::Count), needed("n", Domain::Count), needed("k", Domain::Count)],
            hypergeometric,
        )
    },
    Family {
        conflict: |[min, max, _]| (min > max).then_some("min must be at most max"),
        ..discrete(
            &["integers", "discreteuniform"],
            &[needed("min", Domain::Whole), needed("max", Domain::Whole)],
            |[min, max, _], k| ((k - min + 1.0) / (max - min + 1.0)).clamp(0.0, 1.0),
        )
    },
];

/// The two shares of a whole that have these odds, which may be 0 or infinite.
fn shares(odds: f64) -> [f64; 2] {
    [1.0 / (1.0 + 1.0 / odds), 1.0 / (1.0 + odds)]
}

fn binomial(size: f64, prob: f64, k: f64) -> f64 {
    if k < 0.0 || k >= size {
        return f64::from(k >= 0.0);
    }
    beta_below([size - k, k + 1.0], [1.0 - prob, prob])
}

fn hypergeometric([white, black, drawn]: Values, k: f64) -> f64 {
    let urn = Hypergeometric::new((white + black) as u64, white as u64, drawn as u64);
    // Each tail is summed from its own end, which keeps its digits.
    let is_low = k * (white + black) < drawn * white;
    let up_to =
        |urn: Hypergeometric| if is_low { urn.cdf(k as u64) } else { 1.0 - urn.sf(k as u64) };
    if k < 0.0 { 0.0 } else { urn.map_or(f64::NAN, up_to) }
}
