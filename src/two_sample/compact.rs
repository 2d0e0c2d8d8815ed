//! The logit test for firmware: with default options, for plain rows, and only as far as its
//! significance. The code behind everything else is left for the linker to drop.

use super::logit::{DEFINITION, held_out};
use crate::design::prepared::{Prepared, Table};
use crate::design::{order::Order, units::Units};
use crate::method::{resamples::USUAL, validate::check_shapes};
use crate::resample::significance::Significance;
use crate::table::encoding::{Coding, Encoding, Pool};
use crate::{Error, ErrorKind, Options, Result, Sample};

pub(crate) fn logit(x: Sample, y: Sample, seed: u64) -> Result<Significance> {
    let options = &Options { seed, resamples: USUAL, ..Options::default() };
    let (method, run, pool) = (DEFINITION.method(), &options.run(), Pool(&[("x", x), ("y", y)]));
    check_shapes(method, pool.0)?;
    let encoding = Encoding::fit(run, pool, &[], options.scale, Coding::Table)?;
    let rows = encoding.encode(run, pool)?;
    let units = Units::independent(rows.rows, x.rows())?;
    let table = Table(&[Prepared { rows: rows.view(), features: &encoding.features }]);
    if Order::of(run, table, &units)?.0 == Order::Series {
        let cause = "the rows look like a series; thin them, or use the whole logit test";
        return Err(Error::new(ErrorKind::Value, cause));
    }
    let parts = &units.split(run, 0, options.training_share(method), usize::MAX)?;
    drop(units);
    Ok(held_out::<true>(run, options, rows.view(), parts)?.significance)
}

#[test]
fn it_is_the_logit_test() {
    let cells = crate::numeric::testing::noise(1, 300);
    for (seed, first) in [(0, 150), (5, 9)] {
        let (x, y) = cells.split_at(first);
        let [x, y] = [x, y].map(|cells| Sample::row_major(cells, 3).unwrap());
        let whole = super::logit::logit(x, y, &Options { seed, ..Options::default() }).unwrap();
        let compact = logit(x, y, seed).unwrap();
        assert_eq!((compact.statistic, compact.p_value), (whole.statistic, whole.p_value));
    }
    let wave: [f32; 300] = core::array::from_fn(|at| (0.3 * at as f32).sin());
    let wave = Sample::from_column(&wave);
    assert!(logit(wave, wave, 0).is_err_and(|error| error.kind() == ErrorKind::Value));
}
