//! The first steps of every comparison of samples: check, code and scale the rows, and find their units.

use crate::design::prepared::{Prepared, Table};
use crate::design::{Reading, RowFacts, units::Units};
use crate::distance::Compared;
use crate::method::{definition::Definition, staged::staged};
use crate::numeric::matrix::Matrix;
use crate::report::{observation::Fact, outcome::Basis};
use crate::resample::labels::Scheme;
use crate::resample::significance::{Rules, Significance};
use crate::runtime::{buffer::collected, workers::Run};
use crate::table::encoding::{Coding, Encoding, Pool};
use crate::table::precision::{Matched, match_storage};
use crate::witness::function::Function;
use crate::{Group, Method, Options, Outcome, Result, Sample, Witness};
use alloc::vec::Vec;

pub(super) struct Pooled<'a> {
    pub method: Method,
    pub options: &'a Options<'a>,
    pub run: Run<'a>,
    pool: Pool<'a>,
    pub encoding: Encoding,
    /// The prepared rows, sample after sample, less what any given columns predict.
    pub rows: Matrix,
    pub units: Units,
    facts: RowFacts,
    /// The independent rows that each sample is worth.
    worth: Vec<f64>,
    storage: Vec<Matched>,
}

/// The samples of a test.
#[derive(Clone, Copy)]
pub(super) struct Samples<'a> {
    pub named: &'a [(&'static str, Sample<'a>)],
    /// If they come from one table, the sample of each of its rows.
    pub order: &'a [u32],
}

impl<'a> Pooled<'a> {
    /// Runs `test` on the prepared rows of two samples.
    pub fn test(
        definition: &Definition,
        x: Sample,
        y: Sample,
        options: &Options,
        test: impl Fn(&Pooled) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let order = &collected(options.interleaving.iter().map(|&in_y| in_y.into()))?;
        Self::test_all(definition, Samples { named: &[("x", x), ("y", y)], order }, options, test)
    }

    /// The same for any number.
    pub fn test_all(
        definition: &Definition,
        samples: Samples,
        options: &Options,
        test: impl Fn(&Pooled) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let outcome = staged(options, |options| test(&Pooled::new(definition, samples, options)?));
        outcome.map(Outcome::heeding_total_variation)
    }

    fn new(
        definition: &Definition,
        samples: Samples<'a>,
        options: &'a Options<'a>,
    ) -> Result<Self> {
        let (pool, method) = (Pool(samples.named), definition.method());
        let run = options.start(definition, pool.0)?;
        let coding = if options.network.image.is_some() { Coding::Pixels } else { Coding::Table };
        let encoding = Encoding::fit(&run, pool, options.columns, options.scale, coding)?;
        options.check_memory(definition, [pool.rows(), encoding.features.len()], pool.0.len())?;
        let mut rows = encoding.encode(&run, pool)?;
        let storage = match_storage(&encoding, pool, &mut rows)?;
        let sizes = collected(pool.0.iter().map(|sample| sample.1.rows()))?;
        let variables = &mut [(&mut rows, &encoding.features[..])];
        let Reading { units, facts, worth } =
            options.read_study(&run, (&sizes, samples.order), variables)?;
        Ok(Self { method, options, run, encoding, rows, units, facts, worth, pool, storage })
    }

    /// The units of two samples to train on, and those to test.
    pub fn split(&self, most_rows: usize) -> Result<[Units; 2]> {
        let share = self.options.training_share(self.method);
        let [training, mut tested] = self.units.split(&self.run, 0, share, most_rows)?;
        tested.layout = self.units.layout.of_part()?;
        Ok([training, tested])
    }

    /// A `two_sided` statistic is the same when X and Y swap.
    pub fn rules(&self, tested: &Units, two_sided: bool) -> Result<Rules> {
        Rules::new(self.options.alpha, tested, Scheme::Permutation, two_sided)
    }

    /// Nothing with given columns, since it would need them too.
    pub fn witness(&self, function: Function) -> Result<Option<Witness>> {
        let witness = || Witness::new(function, &[(&self.encoding, self.options.columns)]);
        self.options.given.is_none().then(witness).transpose()
    }

    pub fn outcome(&self, tested: &Units, significance: Significance) -> Result<Outcome> {
        let Self { method, options, run, encoding, pool, .. } = self;
        let first_rows = pool.0[0].1.rows();
        let basis = Basis {
            method: *method,
            run,
            options,
            encodings: &[encoding],
            rows: [first_rows, pool.rows() - first_rows],
            facts: self.facts,
        };
        let mut outcome = Outcome::new(basis, tested, significance)?;
        let group = |(sample, &effective_rows): (&(_, Sample), &f64)| Group {
            rows: sample.1.rows(),
            effective_rows,
            p_value: outcome.p_value,
            columns: Vec::new(),
        };
        outcome.groups = collected(pool.0.iter().zip(&self.worth).map(group))?;
        outcome.weigh(&self.units)?;
        let notable = self.storage.iter().filter(|matched| matched.is_notable);
        outcome.observe(
            notable.map(|&Matched { column, coarser, .. }| Fact::Storage { column, coarser }),
        )?;
        let table = Table(&[Prepared { rows: self.rows.view(), features: &encoding.features }]);
        let drifting = self.units.as_drifting(run, table, options.dependence)?;
        let units = drifting.as_ref().unwrap_or(&self.units);
        let compared = Compared { pool: self.pool, encoding, storage: &self.storage, units };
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
