//! The logit test for firmware: its default steps and its significance, and so none of the code behind
//! the other options and the rest of an outcome.

use super::classifier::{Classifier, as_feature, tolerance};
use crate::design::order::Order;
use crate::design::prepared::{Prepared, Table};
use crate::design::units::Units;
use crate::method::resamples::USUAL;
use crate::method::validate::check_shapes;
use crate::resample::labels::{Scheme, smallest_p};
use crate::resample::linear::Bins;
use crate::resample::significance::{Rules, Significance};
use crate::table::encoding::{Coding, Encoding, Pool};
use crate::{Error, ErrorKind, Options, Result, Sample};

pub(crate) fn logit(x: Sample, y: Sample, seed: u64) -> Result<Significance> {
    let (options, pool) = (Options { seed, ..Options::default() }, Pool(&[("x", x), ("y", y)]));
    check_shapes(super::logit::DEFINITION.method(), pool.0)?;
    let run = &options.run();
    let encoding = Encoding::fit(run, pool, &[], options.scale, Coding::Table)?;
    let (rows, share) =
        (encoding.encode(run, pool)?, options.training_share(super::logit::DEFINITION.method()));
    let units = Units::independent(rows.rows, x.rows())?;
    let table = Table(&[Prepared { rows: rows.view(), features: &encoding.features }]);
    if Order::of(run, table, &units)?.0 == Order::Series {
        let cause = "the rows look like a series; thin them, or use the whole logit test";
        return Err(Error::new(ErrorKind::Value, cause));
    }
    let [training, tested] = &units.split(run, 0, share, usize::MAX)?;
    drop(units);
    let logits = Classifier::fit(run, &options.network, rows.view(), training.sides(), 0)?.logits;
    let bins = Bins::new(run, tested, Scheme::Permutation, USUAL)?;
    let sums = bins.sum(run, 1, as_feature(|row| logits[row] as f32))?;
    let values = bins.resample(run, &sums, |contrast, _| contrast[0].into())?;
    let smallest_p = smallest_p(Scheme::Permutation, tested.count(), tested.first, false);
    let rules = Rules {
        alpha: options.alpha,
        smallest_p,
        tolerance: tolerance(sums.means[0], sums.variances[0]),
    };
    Significance::from_values(values, rules)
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
