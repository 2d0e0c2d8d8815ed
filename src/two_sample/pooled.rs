//! The first steps of every two-sample test: check, code and scale the rows, and find their units.

use crate::design::{RowFacts, prepared::Prepared, units::Units};
use crate::distance::Compared;
use crate::method::{definition::Definition, staged::staged};
use crate::numeric::matrix::Matrix;
use crate::report::{observation::Fact, outcome::Basis};
use crate::resample::labels::Scheme;
use crate::resample::significance::{Rules, Significance};
use crate::runtime::workers::Run;
use crate::table::encoding::{Coding, Encoding, Pool};
use crate::table::precision::{Storage, match_storage};
use crate::witness::function::Function;
use crate::{Method, Options, Outcome, Result, Sample, Witness};
use alloc::vec::Vec;

pub(super) struct Pooled<'a> {
    pub method: Method,
    pub options: &'a Options<'a>,
    pub run: Run<'a>,
    pool: Pool<'a>,
    pub encoding: Encoding,
    /// The prepared rows of X, then those of Y.
    pub rows: Matrix,
    pub sizes: [usize; 2],
    pub units: Units,
    facts: RowFacts,
    storage: Vec<(usize, Storage)>,
}

impl<'a> Pooled<'a> {
    /// Runs `test` on the prepared rows.
    pub fn test(
        definition: &Definition,
        x: Sample,
        y: Sample,
        options: &Options,
        test: impl Fn(&Pooled) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let pool = Pool(&[("x", x), ("y", y)]);
        let outcome = staged(options, |options| test(&Pooled::new(definition, pool, options)?));
        outcome.map(Outcome::heeding_total_variation)
    }

    fn new(definition: &Definition, pool: Pool<'a>, options: &'a Options<'a>) -> Result<Self> {
        let [x, y] = [0, 1].map(|side| pool.0[side].1);
        let method = definition.method();
        let run = options.start(definition, pool.0)?;
        let coding = if options.network.image.is_some() { Coding::Pixels } else { Coding::Table };
        let encoding = Encoding::fit(&run, pool, options.columns, options.scale, coding)?;
        options.check_memory(definition, pool.rows(), encoding.features.len())?;
        let mut rows = encoding.encode(&run, pool)?;
        let storage = match_storage(&encoding, [x, y], &mut rows)?;
        let prepared = Prepared { rows: rows.view(), features: &encoding.features };
        let (units, facts) = options.units(&run, &[prepared], x.rows())?;
        Ok(Self {
            method,
            options,
            run,
            pool,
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

    pub fn outcome(&self, tested: &Units, significance: Significance) -> Result<Outcome> {
        let Self { method, options, run, encoding, sizes, .. } = self;
        let basis = Basis {
            method: *method,
            run,
            options,
            encodings: &[encoding],
            rows: *sizes,
            facts: self.facts,
        };
        let mut outcome = Outcome::new(basis, tested, significance)?;
        outcome.observe(
            self.storage.iter().map(|&(column, coarser)| Fact::Storage { column, coarser }),
        )?;
        let compared =
            Compared { pool: self.pool, encoding, storage: &self.storage, units: &self.units };
        compared.measure(run, options.tolerance, &mut outcome)?;
        Ok(outcome)
    }
}

/// Writes weights whose sum against a feature is its mean in the `first` rows less that in the rest.
pub(super) fn contrast_weights(weights: &mut [f32], first: usize) {
    let (x, y) = weights.split_at_mut(first);
    x.fill(1.0 / first as f32);
    y.fill(-1.0 / y.len() as f32);
}
