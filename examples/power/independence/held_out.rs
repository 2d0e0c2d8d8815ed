//! Problems that played no part in tuning.
//!
//! Each is sized so that a test made for its kind has a power of 0.6 to 0.9.

use crate::problem::{Case, Dependent, named};
use crate::tables::Draws;
use rand::seq::SliceRandom;
use std::f64::consts::TAU;

pub const PROBLEMS: &[(&str, Dependent)] =
    named![two_labels, ratings, thin_curve, dose_peak, shared_volatility];

/// A table of six labels by six, in which each of X's favours one of Y's.
fn two_labels(draws: &mut Draws) -> Case {
    let case = Case::from_rows(draws, 300, |draws| {
        let x = draws.uneven_label(6);
        let y = if draws.uniform() < 0.12 { [3, 0, 5, 1, 4, 2][x] } else { draws.below(6) };
        ([x as f64], [y as f64])
    });
    case.with_labels(&[(0, 6), (1, 6)])
}

/// Two questionnaires with answers from 1 to 5, a tenth of them missing. Their traits are correlated.
fn ratings(draws: &mut Draws) -> Case {
    let answers = |draws: &mut Draws, items: usize, attitude: f64| {
        Vec::from_iter((0..items).map(|_| {
            let answer = (3.4 + 0.6 * attitude + draws.normal()).round().clamp(1.0, 5.0);
            draws.or_missing(0.1, answer)
        }))
    };
    Case::from_rows(draws, 150, |draws| {
        let traits = draws.chain(2, 1, 0.3).cells;
        (answers(draws, 12, traits[0]), answers(draws, 8, traits[1]))
    })
}

/// Some rows lie on a thin Lissajous curve. The rest have the same margins, and are unrelated.
fn thin_curve(draws: &mut Draws) -> Case {
    Case::from_rows(draws, 400, |draws| {
        let phase = TAU * draws.uniform();
        let other = if draws.uniform() < 0.3 { phase } else { TAU * draws.uniform() };
        ([(3.0 * phase).sin()], [(4.0 * other).sin() + 0.01 * draws.normal()])
    })
}

/// Six doses, with four animals each. The response peaks at a middle dose.
fn dose_peak(draws: &mut Draws) -> Case {
    let doses = [(0.0, 0.0), (1.0, 0.5), (3.0, 0.9), (10.0, 1.0), (30.0, 0.7), (100.0, 0.1)];
    let mut animals = doses.repeat(4);
    animals.shuffle(&mut draws.0);
    Case::from_rows(draws, 24, |draws| {
        let (dose, response) = animals.pop().unwrap();
        ([dose], [response * 1.8 + draws.normal()])
    })
}

/// The heavy-tailed returns of two markets are uncorrelated, and share their volatility.
fn shared_volatility(draws: &mut Draws) -> Case {
    Case::from_rows(draws, 250, |draws| {
        let volatility = (draws.normal() * 0.2).exp();
        let [x, y] = [0; 2].map(|_| [0; 5].map(|_| volatility * draws.student(5.0)));
        (x, y)
    })
}
