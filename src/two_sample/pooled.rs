//! The first steps of every two-sample test: check, code and scale the rows, and find their units.

use crate::calibrate::labels::Scheme;
use crate::calibrate::verdict::{Rules, Verdict};
use crate::data::encoding::{Coding, Encoding, Pool};
use crate::data::feature::Feature;
use crate::data::precision::Storage;
use crate::design::{RowFacts, table::Prepared, units::Units};
use crate::numeric::buffer::push;
use crate::numeric::{matrix::Matrix, workers::Run};
use crate::outcome::{Basis, observation::Fact, staged::staged};
use crate::witness::function::Function;
use crate::{Method, Options, Outcome, Result, Sample, Witness};
use alloc::vec::Vec;

pub(super) struct Pooled<'a> {
    pub method: Method,
    pub options: &'a Options<'a>,
    pub run: Run<'a>,
    pub encoding: Encoding,
    /// The prepared rows of X, then those of Y.
    pub rows: Matrix,
    pub sizes: [usize; 2],
    pub units: Units,
    facts: RowFacts,
    storage: Vec<Fact>,
}

impl<'a> Pooled<'a> {
    /// Runs `test` on the prepared rows.
    pub fn test(
        method: Method,
        x: Sample,
        y: Sample,
        options: &Options,
        test: impl Fn(&Pooled) -> Result<Outcome>,
    ) -> Result<Outcome> {
        staged(method, options, |options| test(&Pooled::new(method, x, y, options)?))
    }

    fn new(method: Method, x: Sample, y: Sample, options: &'a Options<'a>) -> Result<Self> {
        let pool = Pool(&[("x", x), ("y", y)]);
        let run = options.start(method, pool.0)?;
        let coding = if options.network.image.is_some() { Coding::Pixels } else { Coding::Table };
        let encoding = Encoding::fit(&run, pool, options.columns, options.scale, coding)?;
        options.check_memory(method, pool.rows(), encoding.features.len())?;
        let mut rows = encoding.encode(&run, pool)?;
        let storage = match_storage(&encoding, [x, y], &mut rows)?;
        let prepared = Prepared { rows: rows.view(), features: &encoding.features };
        let (units, facts) = options.units(&run, &[prepared], x.rows())?;
        Ok(Self {
            method,
            options,
            run,
            encoding,
            rows,
            sizes: [x.rows(), y.rows()],
            units,
            facts,
            storage,
        })
    }

    /// The units to train on and those to test.
    pub fn split(&self, most_rows: usize) -> Result<[Units; 2]> {
        self.units.split(&self.run, 0, self.options.training_share(self.method), most_rows)
    }

    /// A `two_sided` statistic is the same when X and Y swap.
    pub fn rules(&self, tested: &Units, two_sided: bool) -> Result<Rules> {
        Rules::new(self.options.alpha, tested, Scheme::Permutation, two_sided)
    }

    pub fn witness(&self, function: Function) -> Result<Witness> {
        Witness::new(function, &[(&self.encoding, self.options.columns)])
    }

    pub fn outcome(&self, tested: &Units, verdict: Verdict) -> Result<Outcome> {
        let Self { method, options, run, encoding, sizes, .. } = self;
        let basis = Basis {
            method: *method,
            run,
            options,
            encodings: &[encoding],
            rows: *sizes,
            facts: self.facts,
        };
        let mut outcome = Outcome::new(basis, tested, verdict)?;
        outcome.observe(self.storage.iter().copied())?;
        Ok(outcome)
    }
}

/// Prepares again, at the coarser precision, each column that the samples stored differently.
fn match_storage<'a>(
    encoding: &Encoding,
    samples: [Sample<'a>; 2],
    rows: &mut Matrix,
) -> Result<Vec<Fact>> {
    let mut facts = Vec::new();
    for (index, feature) in
        encoding.features.iter().enumerate().filter(|at| at.1.role == Feature::VALUE)
    {
        let column = feature.column as usize;
        let Some(coarser) = Storage::common(samples, column) else { continue };
        let cells = |sample: Sample<'a>| (0..sample.rows()).map(move |row| sample.get(row, column));
        // A constant has no spread but what its storage gave it.
        let is_constant =
            samples.iter().all(|&sample| cells(sample).all(|cell| cell == sample.get(0, column)));
        let spread = if is_constant && coarser.decimals.is_none() {
            f64::INFINITY
        } else {
            encoding.columns[column].spread
        };
        let mut moved = false;
        for (row, cell) in samples.into_iter().flat_map(cells).enumerate() {
            let stored = coarser.apply(cell, spread);
            moved |= stored != cell && !cell.is_nan();
            rows.row_mut(row)[index] = feature.apply(stored);
        }
        if moved {
            push(&mut facts, Fact::Storage { column, coarser })?;
        }
    }
    Ok(facts)
}

/// Writes weights whose sum against a feature is its mean in the `first` rows less that in the rest.
pub(super) fn contrast_weights(weights: &mut [f32], first: usize) {
    let (x, y) = weights.split_at_mut(first);
    x.fill(1.0 / first as f32);
    y.fill(-1.0 / y.len() as f32);
}
