//! The logit test for firmware: its default steps and its verdict, and so none of the code behind
//! the other options and the rest of an outcome.

use super::classifier::{Classifier, permute_scores};
use crate::calibrate::labels::{Scheme, smallest_p};
use crate::calibrate::verdict::{Rules, Verdict};
use crate::data::encoding::{Coding, Encoding, Pool};
use crate::data::row_order::Order;
use crate::data::units::Units;
use crate::plan::validate::check_shapes;
use crate::{Error, ErrorKind, Method, Options, Result, Sample};

pub(crate) fn logit(x: Sample, y: Sample, seed: u64) -> Result<Verdict> {
    let (options, pool) = (Options { seed, ..Options::default() }, Pool(&[("x", x), ("y", y)]));
    check_shapes(Method::Logit, pool.0)?;
    let run = &options.run();
    let rows = Encoding::fit(run, pool, &[], options.scale, Coding::Table)?.encode(run, pool)?;
    let share = options.training_share(Method::Logit);
    let series = [rows.top(x.rows()), rows.view().row_range(x.rows(), y.rows())];
    if Order::of(run.isa, &series)? == Order::Series {
        let cause = "the rows look like a series; thin them, or use the whole logit test";
        return Err(Error::new(ErrorKind::Value, cause));
    }
    let [training, tested] =
        &Units::independent(rows.rows, x.rows())?.split(run, 0, share, usize::MAX)?;
    let logits = Classifier::fit(run, &options.network, rows.view(), training.sides(), 0)?.logits;
    let permuted = permute_scores(run, tested, options.resamples, 0.0, |row| logits[row] as f32)?;
    let smallest_p = smallest_p(Scheme::Permutation, tested.count(), tested.first, false);
    let rules = Rules { alpha: options.alpha, smallest_p, tolerance: permuted.tolerance };
    Verdict::from_values(permuted.values, rules)
}

#[test]
fn it_is_the_logit_test() {
    let cells = crate::numeric::testing::noise(1, 300);
    for (seed, first) in [(0, 150), (5, 9)] {
        let (x, y) = cells.split_at(first);
        let [x, y] = [x, y].map(|cells| Sample::row_major(cells, 3).unwrap());
        let whole = super::logit(x, y, &Options { seed, ..Options::default() }).unwrap();
        let compact = logit(x, y, seed).unwrap();
        assert_eq!((compact.statistic, compact.p_value), (whole.statistic, whole.p_value));
    }
    let wave: [f32; 300] = core::array::from_fn(|at| (0.3 * at as f32).sin());
    let wave = Sample::from_column(&wave);
    assert!(logit(wave, wave, 0).is_err_and(|error| error.kind() == ErrorKind::Value));
}
