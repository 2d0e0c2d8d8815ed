//! True null hypotheses are rejected at most as often as alpha allows.

use crate::common::{Draws, Table, assert_level, run};
use samedist::goodness_of_fit::{self, Model};
use samedist::{Bandwidth, Dependence, Method, Network, Null, Options, Question};

fn two_sample_level(name: &str, count: usize, draw: impl Fn(&mut Draws) -> [Table; 2]) {
    for &method in Question::TwoSample.methods() {
        assert_level((name, method), count, |draws, options| {
            let [x, y] = draw(draws);
            run(method, &x, &y, &quick(method, options)).unwrap().rejected()
        });
    }
}

/// The level does not depend on how well the network is trained.
fn quick(method: Method, options: Options) -> Options {
    match method {
        Method::Logit | Method::Accuracy => {
            Options { network: Network { epochs: 10, ..options.network }, ..options }
        }
        _ => options,
    }
}

#[test]
fn two_samples_of_normal_sorted_and_tied_rows() {
    two_sample_level("normal", 600, |draws| [draws.normals(30, 2), draws.normals(30, 2)]);
    two_sample_level("sorted", 600, |draws| {
        [draws.normals(30, 2).sorted(), draws.normals(24, 2).sorted()]
    });
    two_sample_level("tied", 600, |draws| {
        [25, 25].map(|rows| draws.normals(rows, 2).map(|cell, _| f64::from(cell > 0.3)))
    });
}

#[test]
fn two_samples_of_awkward_shapes() {
    let mostly_zero =
        |draws: &mut Draws, _| if draws.uniform() < 0.9 { 0.0 } else { draws.uniform() };
    two_sample_level("mostly zero", 400, |draws| {
        [15, 600].map(|rows| draws.table(rows, 2, mostly_zero))
    });
    two_sample_level("wide", 400, |draws| [12, 10].map(|rows| draws.normals(rows, 40)));
    let gappy = |draws: &mut Draws, _| {
        if draws.uniform() < 0.2 { f64::NAN } else { draws.normal() / draws.normal() }
    };
    two_sample_level("heavy and missing", 400, |draws| {
        [40, 20].map(|rows| draws.table(rows, 3, gappy))
    });
}

#[test]
fn bins_keep_the_level() {
    for sizes in [[20, 5000], [3001, 2500]] {
        assert_level(sizes, 400, |draws, options| {
            let [x, y] = sizes.map(|rows| draws.normals(rows, 1).sorted());
            run(
                Method::Me,
                &x,
                &y,
                &Options { locations: samedist::Locations::Random(None), ..options },
            )
            .unwrap()
            .rejected()
        });
    }
}

#[test]
fn refitting_trained_bandwidths_and_the_normal_threshold() {
    type Change = fn(Options<'static>) -> Options<'static>;
    let variants: [(Method, Change); 3] = [
        (Method::Logit, |options| Options { refit: true, resamples: 39, ..options }),
        (Method::Logit, |options| Options { null: Null::Asymptotic, ..options }),
        (Method::Mmd, |options| Options { bandwidth: Bandwidth::Trained, ..options }),
    ];
    for (index, (method, change)) in variants.into_iter().enumerate() {
        assert_level(index, 600, |draws, options| {
            let (x, y) = (draws.normals(40, 2).sorted(), draws.normals(30, 2).sorted());
            run(method, &x, &y, &quick(method, change(options))).unwrap().rejected()
        });
    }
}

#[test]
fn models_and_independence_from_the_fewest_rows() {
    for &method in
        [Question::GoodnessOfFit, Question::Independence].map(Question::methods).concat().iter()
    {
        for (rows, columns) in [(method.fewest_rows(), 1), (method.fewest_rows(), 5), (100, 2)] {
            assert_level((method, rows, columns), 1000, |draws, options| {
                let (x, y) = (draws.normals(rows, columns).sorted(), draws.normals(rows, 1));
                run(method, &x, &y, &options).unwrap().rejected()
            });
        }
    }
}

#[test]
fn a_fitted_mixture_allows_for_its_fit() {
    for &method in Question::GoodnessOfFit.methods() {
        assert_level(method, 400, |draws, options| {
            let x = draws.two_normals(150);
            let options = Options { resamples: 39, ..options };
            goodness_of_fit::test(method, x.sample(), Model::FittedMixture(2), &options)
                .unwrap()
                .rejected()
        });
    }
}

#[test]
fn clusters_allow_for_shared_effects() {
    for method in Method::ALL {
        assert_level(method, 400, |draws, options| {
            let ((x, ids), (y, _)) = (draws.clustered(), draws.clustered());
            let samples = if method.question() == Question::TwoSample { 2 } else { 1 };
            let ids = Vec::from_iter(
                (0..samples).flat_map(|side| ids.iter().map(move |id| 2 * id + side)),
            );
            let options = Options { dependence: Dependence::Clusters(&ids), ..options };
            run(method, &x, &y, &quick(method, options)).unwrap().rejected()
        });
    }
}
