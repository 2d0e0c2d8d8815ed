//! Agreement with kernlab, energy, freqopttest, kgof and fsic, to 1e-4.

use crate::common::{Table, assert_relative};
use samedist::goodness_of_fit::{Gaussian, Mixture, Model, Rbm, fssd, ksd};
use samedist::independence::{fsic, hsic, nfsic};
use samedist::two_sample::{energy, me, mmd, ume};
use samedist::{Bandwidth, Locations, Null, Options, Sample, Scale, SteinKernel};
use serde_json::Value;
use std::sync::LazyLock;

static FILE: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("../data/statistics.json")).unwrap());

fn flatten(value: &Value) -> Vec<f64> {
    value.as_array().map_or_else(
        || vec![value.as_f64().unwrap()],
        |items| items.iter().flat_map(flatten).collect(),
    )
}

fn table(name: &str) -> Table {
    Table { cells: flatten(&FILE["data"][name]), columns: 2 }
}

fn expected(id: &str, key: &str) -> Vec<f64> {
    flatten(
        &FILE["cases"].as_array().unwrap().iter().find(|case| case["id"] == id).unwrap()["expected"]
            [key],
    )
}

#[track_caller]
fn check(got: f64, id: &str, key: &str) {
    assert_relative(got, expected(id, key)[0], 1e-4);
}

fn unscaled() -> Options<'static> {
    Options { scale: Scale::None, ..Options::default() }
}

fn at_bandwidth() -> Options<'static> {
    Options { bandwidth: Bandwidth::Given(1.7f64.sqrt()), ..unscaled() }
}

fn kernel(a: &[f64], b: &[f64]) -> f64 {
    (-((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)) / 3.4).exp()
}

#[test]
fn mmd_energy_and_the_median() {
    for (y, sizes) in [(table("y"), "equal"), (table("y_unequal"), "unequal")] {
        let x = table("x");
        let found = mmd(x.sample(), y.sample(), &at_bandwidth()).unwrap();
        check(found.statistic, &format!("mmd2_unbiased_{sizes}"), "mmd2");
        check(found.biased_statistic.unwrap(), &format!("mmd2_biased_{sizes}"), "mmd2");
        let found = energy(x.sample(), y.sample(), &unscaled()).unwrap();
        check(found.statistic, &format!("energy_{sizes}"), "energy_distance");
        let found = mmd(x.sample(), y.sample(), &unscaled()).unwrap();
        check(found.bandwidths[0], &format!("median_distance_{sizes}"), "median");
    }
}

/// The paired statistic leaves out the pairs (xᵢ, yᵢ), so it is ours less their part.
#[test]
fn paired_mmd_follows_from_ours() {
    let (x, y) = (table("x"), table("y"));
    let own: f64 = x.cells.chunks(2).zip(y.cells.chunks(2)).map(|(a, b)| kernel(a, b)).sum();
    let all: f64 = x.cells.chunks(2).flat_map(|a| y.cells.chunks(2).map(|b| kernel(a, b))).sum();
    let ours = mmd(x.sample(), y.sample(), &at_bandwidth()).unwrap().statistic;
    let paired = ours + 2.0 * all / 1600.0 - 2.0 * (all - own) / 1560.0;
    check(paired, "mmd2_unbiased_paired_kernlab", "mmd2");
    check(paired, "mmd2_unbiased_paired_freqopttest", "mmd2");
}

/// z'(S + ridge)⁻¹z for the covariance S of `rows`, by Cramer's rule.
fn hotelling(z: [f64; 3], rows: &[[f64; 3]], ridge: f64) -> f64 {
    let n = rows.len() as f64;
    let mean = |j: usize| rows.iter().map(|row| row[j]).sum::<f64>() / n;
    let s = |j: usize, l: usize| {
        let (j, l) = (j % 3, l % 3);
        rows.iter().map(|r| (r[j] - mean(j)) * (r[l] - mean(l))).sum::<f64>() / (n - 1.0)
            + f64::from(j == l) * ridge
    };
    let cofactor = |j, l| s(j + 1, l + 1) * s(j + 2, l + 2) - s(j + 1, l + 2) * s(j + 2, l + 1);
    let form: f64 = (0..9).map(|at| z[at / 3] * z[at % 3] * cofactor(at / 3, at % 3)).sum();
    form / (0..3).map(|l| s(0, l) * cofactor(0, l)).sum::<f64>()
}

#[test]
fn ume_and_me() {
    let (x, y, locations) = (table("x"), table("y"), table("locations"));
    let options = Options { locations: Locations::Given(locations.sample()), ..at_bandwidth() };
    let features = |table: &Table| -> Vec<[f64; 3]> {
        table
            .cells
            .chunks(2)
            .map(|row| [0, 1, 2].map(|j| kernel(row, &locations.cells[2 * j..])))
            .collect()
    };
    let (fx, fy) = (features(&x), features(&y));

    let found = ume(x.sample(), y.sample(), &options).unwrap();
    assert!(found.row_tested.iter().all(|&tested| tested));
    check(found.biased_statistic.unwrap(), "ume2", "biased");
    let mean_product = |a: &[[f64; 3]], b: &[[f64; 3]], own: bool| {
        let pairs = (0..1600).map(|at| (at / 40, at % 40)).filter(|(i, l)| own || i != l);
        let products = pairs.map(|(i, l)| (0..3).map(|j| a[i][j] * b[l][j]).sum::<f64>());
        products.sum::<f64>() / 3.0 / if own { 1600.0 } else { 1560.0 }
    };
    let paired =
        found.statistic + 2.0 * mean_product(&fx, &fy, true) - 2.0 * mean_product(&fx, &fy, false);
    check(paired, "ume2", "unbiased");

    // Our witness gives the published, paired statistic; our own uses the pooled covariance.
    let found = me(x.sample(), y.sample(), &options).unwrap();
    let z: [f64; 3] =
        found.surface.unwrap().evaluate(locations.sample()).unwrap().try_into().unwrap();
    let differences: Vec<_> =
        fx.iter().zip(&fy).map(|(a, b)| [0, 1, 2].map(|j| a[j] - b[j])).collect();
    check(40.0 * hotelling(z, &differences, 0.0), "me", "statistic");
    check(40.0 * hotelling(z, &differences, 1e-3), "me_regularised", "statistic");
    assert_relative(found.statistic, 20.0 * hotelling(z, &[fx, fy].concat(), 0.0), 1e-4);
}

#[test]
fn scores_and_stein_statistics() {
    let (x, locations, models) = (table("gof_x"), table("locations"), &FILE["models"]);
    let gaussian =
        Gaussian::new(&flatten(&models["gaussian"]["mean"]), &flatten(&models["gaussian"]["cov"]))
            .unwrap();
    let [weights, means, covariances] =
        ["weights", "means", "covs"].map(|key| flatten(&models["mixture"][key]));
    let mixture = Mixture::new(&weights, &means, &covariances).unwrap();
    for (model, name) in
        [(Model::Gaussian(&gaussian), "gaussian"), (Model::Mixture(&mixture), "mixture")]
    {
        for (got, expected) in model
            .scores(x.sample())
            .unwrap()
            .into_iter()
            .zip(expected(&format!("score_{name}"), "score"))
        {
            assert_relative(got, expected, 1e-9);
        }
        let options = Options { locations: Locations::Given(locations.sample()), ..at_bandwidth() };
        let found = fssd(x.sample(), model, &options).unwrap();
        check(found.statistic, &format!("fssd2_{name}"), "unbiased");
        check(found.biased_statistic.unwrap(), &format!("fssd2_{name}"), "biased");
        let gauss = Options { kernel: Some(SteinKernel::Gaussian), ..at_bandwidth() };
        for (options, kernel) in [(gauss, "gauss"), (unscaled(), "imq")] {
            let found = ksd(x.sample(), model, &options).unwrap();
            check(found.statistic, &format!("ksd_{kernel}_{name}"), "u_statistic");
            check(found.biased_statistic.unwrap(), &format!("ksd_{kernel}_{name}"), "v_statistic");
        }
    }
}

#[test]
fn the_rbm_score_is_the_slope_of_its_enumerated_density() {
    let (weights, b, c) = ([0.5, -1.0, 0.3, 0.8, 0.1, -0.4], [0.2, -0.7], [0.3, 0.0, -0.5]);
    let log_density = |x: [f64; 2]| {
        let energy = |state: usize| {
            let h = |j: usize| if state >> j & 1 == 1 { 1.0 } else { -1.0 };
            let hidden: f64 =
                (0..3).map(|j| h(j) * (c[j] + x[0] * weights[j] + x[1] * weights[3 + j])).sum();
            hidden + b[0] * x[0] + b[1] * x[1] - (x[0] * x[0] + x[1] * x[1]) / 2.0
        };
        (0..8).map(|state| energy(state).exp()).sum::<f64>().ln()
    };
    let rbm = Rbm::new(&weights, &b, &c).unwrap();
    let score = Model::Rbm(&rbm).scores(Sample::row_major(&[0.4, -1.1], 2).unwrap()).unwrap();
    assert_relative(
        score[0],
        (log_density([0.40001, -1.1]) - log_density([0.39999, -1.1])) / 2e-5,
        1e-6,
    );
    assert_relative(
        score[1],
        (log_density([0.4, -1.09999]) - log_density([0.4, -1.10001])) / 2e-5,
        1e-6,
    );
}

#[test]
fn independence_statistics() {
    let (x, y, v, w) = (table("ind_x"), table("ind_y"), table("locations"), table("locations_y"));
    let options = Options { y_bandwidth: Bandwidth::Given(0.9f64.sqrt()), ..at_bandwidth() };
    check(hsic(x.sample(), y.sample(), &options).unwrap().statistic, "hsic_biased", "hsic_over_n2");

    let joined = v.cells.chunks(2).zip(w.cells.chunks(2)).flat_map(|(v, w)| [v, w].concat());
    let locations = Table { cells: joined.collect(), columns: 4 };
    let options = Options { locations: Locations::Given(locations.sample()), ..options };
    let found = fsic(x.sample(), y.sample(), &options).unwrap();
    check(found.statistic, "fsic2", "fsic2_biased");
    for (got, u) in found
        .surface
        .unwrap()
        .evaluate(locations.sample())
        .unwrap()
        .into_iter()
        .zip(expected("fsic2", "u"))
    {
        assert_relative(got, u, 1e-4);
    }
    for (ridge, id) in [(None, "nfsic"), (Some(1e-4), "nfsic_regularised")] {
        let found =
            nfsic(x.sample(), y.sample(), &Options { ridge, null: Null::Asymptotic, ..options })
                .unwrap();
        check(found.statistic, id, "statistic");
        check(found.p_value, id, "p_value");
    }
}
