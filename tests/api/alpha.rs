//! Alpha decides the verdict, and how many resamples it takes to reach it.

use crate::common::{Draws, Table, run};
use samedist::{ErrorKind, Method, Note, Options};

/// Y is `shift` from X and follows it by as much, and X is as far from the standard normal.
fn tables(rows: usize, columns: usize, shift: f64) -> [Table; 2] {
    let mut draws = Draws::new(11);
    let x = draws.normals(rows, columns).map(|cell, _| cell + shift);
    let cells = x.cells.iter().map(|x| shift * x + draws.normal()).collect();
    [x, Table { cells, columns }]
}

#[test]
fn the_same_resamples_give_the_same_p_value_at_any_alpha() {
    // Large enough for the classifier of `auto` to take part.
    let mut draws = Draws::new(5);
    let (x, y) = (draws.normals(1100, 3), draws.normals(1100, 3).map(|cell, _| cell + 0.04));
    for method in Method::ALL {
        let at = |alpha| {
            run(method, &x, &y, &Options { alpha, resamples: 499, ..Options::default() }).unwrap()
        };
        let [usual, strict, strictest] = [0.05, 0.01, 0.002].map(at);
        assert_eq!([strict.p_value, strictest.p_value], [usual.p_value; 2], "{method:?}");
        assert_eq!((strictest.p_floor, &strict.parts), (0.002, &usual.parts), "{method:?}");
    }
}

#[test]
fn the_default_resamples_follow_alpha_unless_there_is_nothing_to_find() {
    let options = Options { alpha: 1e-4, ..Options::default() };
    for method in Method::ALL {
        let [x, y] = tables(100, 1, 3.0);
        let plain = run(method, &x, &y, &options).unwrap();
        assert!(plain.rejected() && plain.null_distribution.len() == 99_999, "{method:?}");
        let [x, y] = tables(100, 1, 0.0);
        let (quiet, usual) = (
            run(method, &x, &y, &options).unwrap(),
            run(method, &x, &y, &Options::default()).unwrap(),
        );
        assert_eq!(
            (quiet.p_value, quiet.p_floor, quiet.null_distribution.len()),
            (usual.p_value, 1e-5, 999)
        );
        assert!(
            quiet.notes.contains(&Note::StoppedEarly)
                && !quiet.notes.contains(&Note::AlphaOutOfReach)
        );
    }
}

#[test]
fn resamples_that_cannot_reach_alpha_are_an_error() {
    let [x, y] = tables(100, 1, 3.0);
    for method in Method::ALL {
        let with = |alpha, resamples| {
            run(method, &x, &y, &Options { alpha, resamples, ..Options::default() })
        };
        assert!(with(0.05, 19).unwrap().rejected(), "{method:?}");
        let error = with(1e-4, 999).unwrap_err();
        assert!(
            error.to_string().starts_with(
                "resamples: no p-value from 999 could reach alpha; give at least 9999"
            )
        );
        let error = with(1e-9, Options::FOLLOW_ALPHA).unwrap_err();
        assert_eq!((error.kind(), error.argument()), (ErrorKind::Limit, Some("alpha")));
    }
}
