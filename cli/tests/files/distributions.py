"""Writes distributions.tsv: a distribution, a value, SciPy's distribution function there, and a tolerance."""

from pathlib import Path

from scipy import stats

CLOSE = {
    "norm": stats.norm(),
    "normal(sd = 2, -3)": stats.norm(-3, 2),
    "lnorm(1, 0.5)": stats.lognorm(0.5, scale=2.718281828459045),
    "exp(4)": stats.expon(scale=0.25),
    "unif(-1, 3)": stats.uniform(-1, 4),
    "gamma(5, 2)": stats.gamma(5, scale=0.5),
    "gamma(0.1, scale = 3)": stats.gamma(0.1, scale=3),
    "beta(2, 5)": stats.beta(2, 5),
    "beta(0.1, 0.1)": stats.beta(0.1, 0.1),
    "t(3)": stats.t(3),
    "t(1000)": stats.t(1000),
    "chisq(7)": stats.chi2(7),
    "f(3, 12)": stats.f(3, 12),
    "cauchy(1, 2)": stats.cauchy(1, 2),
    "logis(1, 2)": stats.logistic(1, 2),
    "weibull(1.5, 4)": stats.weibull_min(1.5, scale=4),
    "laplace(1, 2)": stats.laplace(1, 2),
    "gumbel(1, 2)": stats.gumbel_r(1, 2),
    "pois(4)": stats.poisson(4),
    "pois(1000)": stats.poisson(1000),
    "binom(60, 1/6)": stats.binom(60, 1 / 6),
    "bern(0.2)": stats.bernoulli(0.2),
    "geom(0.3)": stats.geom(0.3, loc=-1),
    "nbinom(2.5, 0.4)": stats.nbinom(2.5, 0.4),
    "nbinom(size = 3, mu = 9)": stats.nbinom(3, 0.25),
    "hyper(30, 70, 20)": stats.hypergeom(100, 30, 20),
    "integers(1, 6)": stats.randint(1, 7),
}
# Large parameters cost digits.
ROUGH = {
    "gamma(1e7)": stats.gamma(1e7),
    "t(1e8)": stats.t(1e8),
    "beta(3e4, 9e5)": stats.beta(3e4, 9e5),
    "binom(39000, 0.5)": stats.binom(39000, 0.5),
    "binom(1e7, 0.001)": stats.binom(10**7, 0.001),
    "binom(1e9, 0.3)": stats.binom(10**9, 0.3),
    "binom(1e9, 1e-8)": stats.binom(10**9, 1e-8),
    "nbinom(5, 1e-5)": stats.nbinom(5, 1e-5),
}

lines = []
for cases, tolerance, shares in [
    (CLOSE, 1e-8, [1e-30, 1e-8, 0.3, 0.8, 1 - 1e-8]),
    (ROUGH, 2e-4, [1e-4, 0.49, 0.6, 1 - 1e-4]),
]:
    for text, distribution in cases.items():
        for value in sorted({float(distribution.ppf(share)) for share in shares}):
            lines.append(
                f"{text}\t{value!r}\t{float(distribution.cdf(value))!r}\t{tolerance}\n"
            )
Path(__file__).with_suffix(".tsv").write_text("".join(lines))
