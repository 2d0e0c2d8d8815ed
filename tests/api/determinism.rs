//! One seed gives one result, whatever the threads; instruction sets agree closely.

use crate::common::{Draws, assert_relative, run};
use samedist::goodness_of_fit::{Model, fssd};
use samedist::{InstructionSet, Method, Network, Options};

#[test]
fn threads_do_not_change_a_bit() {
    let mut draws = Draws::new(1);
    let (x, y) = (draws.normals(2600, 5), draws.normals(2600, 5));
    let refit = Options {
        refit: true,
        network: Network { epochs: 1, ..Network::default() },
        ..Options::default()
    };
    let cases =
        Method::ALL.map(|method| (method, Options { resamples: 1100, ..Options::default() }));
    for (method, options) in cases.into_iter().chain([(Method::Logit, refit)]) {
        let [one, two, five] =
            [1, 2, 5].map(|threads| run(method, &x, &y, &Options { threads, ..options }).unwrap());
        assert!(one == two && one == five, "{method:?}");
        assert!(one != run(method, &x, &y, &Options { seed: 1, ..options }).unwrap(), "{method:?}");
    }
    let fitted = |threads| {
        fssd(x.sample(), Model::FittedMixture(1), &Options { threads, ..Options::default() })
    };
    assert!(fitted(1).unwrap() == fitted(5).unwrap());
}

#[test]
fn instruction_sets_agree() {
    let mut draws = Draws::new(2);
    let (x, y) = (draws.normals(203, 17).map(|cell, _| 1.2 * cell), draws.normals(203, 17));
    for method in [Method::Mmd, Method::Energy, Method::Ksd, Method::Lks, Method::Hsic] {
        let best = run(method, &x, &y, &Options::default()).unwrap();
        assert_eq!(best.instruction_set, InstructionSet::detect());
        for instruction_set in [InstructionSet::Portable, InstructionSet::Avx2] {
            let other =
                run(method, &x, &y, &Options { instruction_set, ..Options::default() }).unwrap();
            assert!(other.instruction_set <= instruction_set);
            assert_relative(other.statistic, best.statistic, 1e-4);
        }
    }
}
