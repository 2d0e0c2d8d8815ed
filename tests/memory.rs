//! No test allocates more than `memory_bound` promises. This has its own binary, since it counts
//! every allocation in the process.

#[allow(dead_code)]
#[path = "support/tables.rs"]
mod common;
#[allow(dead_code)]
#[path = "support/designs.rs"]
mod designs;
#[path = "support/heap.rs"]
mod heap;

use samedist::goodness_of_fit::{Model, auto};
use samedist::{Dependence, ErrorKind, Locations, Method, Options, Question, memory_bound};

#[test]
fn the_bound_holds() {
    for_plain_rows();
    for_designs();
}

/// With more than two groups, the bound is the one that a limit is held against.
fn for_designs() {
    for design in designs::DESIGNS {
        let study = (design.draw)(&mut common::Draws::new(1), 0.0);
        for method in ["auto", "energy"].into_iter().filter_map(|name| design.question.method(name))
        {
            let peak = heap::peak_during(|| study.test(method, &Options::default()).unwrap());
            let limited = Options { memory_limit: peak as u64 - 1, ..Options::default() };
            let refused =
                study.test(method, &limited).is_err_and(|error| error.kind() == ErrorKind::Limit);
            assert!(refused, "{method:?}, {}: {peak} bytes", design.name);
        }
    }
}

fn for_plain_rows() {
    let base = Options::default();
    let cases = [
        (30, 1, base),
        (40, 700, base),
        (600, 30, Options { threads: 3, ..base }),
        (300, 120, Options { resamples: 5000, ..base }),
        (2500, 3, Options { dependence: Dependence::Blocks(Some(2)), ..base }),
        (400, 3, Options { dependence: Dependence::Blocks(None), resamples: 20_000, ..base }),
        (500, 200, Options { dependence: Dependence::Blocks(None), threads: 2, ..base }),
        (300, 3, Options { locations: Locations::Optimised(Some(70)), resamples: 200, ..base }),
        (12_000, 40, Options { threads: 5, resamples: 99, ..base }),
        (60_000, 2, Options { dependence: Dependence::Blocks(Some(5000)), ..base }),
        (60_000, 5, Options { threads: 2, ..base }),
    ];
    for (rows, columns, options) in cases {
        let mut draws = common::Draws::new(1);
        let (x, y) = (draws.normals(rows, columns), draws.normals(rows, columns));
        if !matches!(options.locations, Locations::Optimised(Some(_))) {
            // Rounded values take the most.
            let (sample, cdf) =
                (x.map(|z, _| (z * 1e4).round() / 1e4), |_, z: f64| Ok([0.5 + 0.5 * z.tanh(); 2]));
            let test = || auto(sample.sample(), Model::CdfFunction(&cdf), &options).unwrap();
            let bound = memory_bound(Method::FitAuto, rows, columns, &options);
            assert!(heap::peak_during(test) as u64 <= bound, "a distribution, {rows} × {columns}");
        }
        for method in Method::ALL {
            let slow = rows > 10_000
                && (method.most_rows() < 1_000_000
                    || matches!(method, Method::Logit | Method::Accuracy));
            if slow
                || method.default_locations().is_none()
                    && matches!(options.locations, Locations::Optimised(Some(_)))
            {
                continue;
            }
            let bound = match method.question() {
                Question::TwoSample => memory_bound(method, 2 * rows, columns, &options),
                Question::GoodnessOfFit => memory_bound(method, rows, columns, &options),
                Question::Independence => memory_bound(method, rows, 2 * columns, &options),
                other => panic!("{other:?} has no case here"),
            };
            let peak = heap::peak_during(|| common::run(method, &x, &y, &options).unwrap()) as u64;
            println!("{method:?}, {rows} × {columns}: {:.2}", peak as f64 / bound as f64);
            assert!(peak <= bound, "{method:?}, {rows} × {columns}: {peak} bytes, against {bound}");
        }
    }
}
