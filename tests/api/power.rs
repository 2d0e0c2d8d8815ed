//! Real differences are found, and in the right place.

use crate::common::{Draws, Table, rate, run};
use samedist::goodness_of_fit::{Model, fssd};
use samedist::{Meaning, Method, Options, Question, Scale};
use std::f64::consts::PI;

#[track_caller]
fn assert_power(
    least: f64,
    count: usize,
    mut trial: impl FnMut(&mut Draws, Options<'static>) -> bool,
) {
    let found = rate(count, |draws, options| {
        trial(draws, Options { seed: options.seed, ..Options::default() })
    });
    println!("power {found}");
    assert!(found >= least, "{found} is below {least}");
}

#[test]
fn every_method_finds_a_plain_departure() {
    for method in Method::ALL {
        assert_power(0.9, 20, |draws, options| {
            let x = draws.normals(300, 2).map(|cell, _| cell + 1.0);
            let mut y = draws.normals(300, 2);
            if method.question() == Question::Independence {
                y.cells.iter_mut().zip(&x.cells).for_each(|(y, x)| *y += x);
            }
            run(method, &x, &y, &options).unwrap().rejected()
        });
    }
}

#[test]
fn logit_finds_the_tail_bump() {
    assert_power(0.65, 1000, |draws, options| {
        let bump = |draws: &mut Draws, _| {
            if draws.uniform() < 0.08 { 3.0 + draws.normal() / 4.0 } else { draws.normal() }
        };
        let (x, y) = (draws.normals(200, 1), draws.table(200, 1, bump));
        run(Method::Logit, &x, &y, &Options { scale: Scale::None, ..options }).unwrap().rejected()
    });
}

#[test]
fn fssd_tells_laplace_from_normal() {
    for (columns, least) in [(5, 0.75), (15, 0.5)] {
        assert_power(least, 300, |draws, options| {
            let x = draws.table(1000, columns, |draws, _| {
                (draws.uniform() / draws.uniform()).ln() / 2f64.sqrt()
            });
            run(Method::Fssd, &x, &x, &options).unwrap().rejected()
        });
    }
}

#[test]
fn nfsic_finds_a_sinusoid() {
    assert_power(0.9, 200, |draws, options| {
        let [mut x, mut y] = [0, 1].map(|_| Table { cells: Vec::new(), columns: 1 });
        while x.cells.len() < 4000 {
            let [a, b] = [0, 1].map(|_| PI * (2.0 * draws.uniform() - 1.0));
            if 2.0 * draws.uniform() < 1.0 + (2.0 * a).sin() * (2.0 * b).sin() {
                x.cells.push(a);
                y.cells.push(b);
            }
        }
        run(Method::Nfsic, &x, &y, &options).unwrap().rejected()
    });
}

#[test]
fn the_best_ume_location_points_at_the_shifted_column() {
    assert_power(0.9, 50, |draws, options| {
        let x = draws.normals(1000, 20).map(|cell, _| cell + 100.0);
        let y = draws
            .normals(1000, 20)
            .map(|cell, column| cell + if column == 13 { 100.6 } else { 100.0 });
        let best = run(Method::Ume, &x, &y, &options).unwrap().locations.remove(0);
        let distance = |column: usize| (best.point[column] - 100.0).abs();
        let right_side = (best.point[13] > 100.3) == (best.meaning == Meaning::MoreY);
        right_side && (0..20).all(|column| distance(column) <= distance(13))
    });
}

#[test]
fn the_best_fssd_location_lies_at_a_sharp_edge() {
    assert_power(0.9, 50, |draws, options| {
        let below_edge = |draws: &mut Draws, column| loop {
            let cell = draws.normal();
            if column == 1 || cell < 1.0 {
                return cell;
            }
        };
        let x = draws.table(3000, 2, below_edge);
        let outcome =
            fssd(x.sample(), Model::Function(&crate::common::standard_normal_score), &options)
                .unwrap();
        outcome.rejected() && (outcome.locations[0].point[0] - 1.0).abs() < 0.5
    });
}

#[test]
fn a_fitted_normal_is_rejected_for_two_clusters() {
    for &method in &[Method::Fssd, Method::Ksd] {
        assert_power(0.95, 20, |draws, options| {
            let mut x = draws.normals(270, 2);
            for row in x.cells.chunks_mut(2).filter(|_| draws.uniform() < 0.37) {
                row.iter_mut().for_each(|cell| *cell += 5.0);
            }
            let options = Options { resamples: 39, ..options };
            samedist::goodness_of_fit::test(method, x.sample(), Model::FittedMixture(1), &options)
                .unwrap()
                .rejected()
        });
    }
}
