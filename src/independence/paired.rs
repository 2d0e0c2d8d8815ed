//! The first steps of every independence test: check, code and scale each variable on its own.

use crate::design::prepared::{Prepared, Table};
use crate::design::{Reading, RowFacts, key, order::Order, units::Units};
use crate::method::{definition::Definition, staged::staged};
use crate::numeric::matrix::Matrix;
use crate::optimize::Variable;
use crate::report::findings::{Location, Meaning, squared_score};
use crate::report::outcome::Basis;
use crate::resample::labels::Scheme;
use crate::resample::pairing::Pairing;
use crate::resample::significance::{Rules, Significance};
use crate::runtime::{buffer::collected, workers::Run};
use crate::table::encoding::{Coding, Encoding, Pool};
use crate::{Bandwidth, Column, Error, ErrorKind, Method, Options, Outcome, Result, Sample};

pub(super) struct Paired<'a> {
    pub method: Method,
    pub options: &'a Options<'a>,
    pub run: Run<'a>,
    pub columns: [&'a [Column<'a>]; 2],
    pub encodings: [Encoding; 2],
    pub rows: [Matrix; 2],
    pub units: Units,
    facts: RowFacts,
}

impl<'a> Paired<'a> {
    /// Runs `test` on the prepared rows.
    pub fn test(
        definition: &Definition,
        x: Sample,
        y: Sample,
        options: &Options,
        test: fn(&Paired) -> Result<Outcome>,
    ) -> Result<Outcome> {
        staged(options, |options| test(&Paired::new(definition, x, y, options)?))
    }

    fn new(
        definition: &Definition,
        x: Sample,
        y: Sample,
        options: &'a Options<'a>,
    ) -> Result<Self> {
        let samples = [("x", x), ("y", y)];
        let method = definition.method();
        let run = options.start(definition, &samples)?;
        let columns: [_; 2] = match options.columns.len() {
            0 => [&[][..]; 2],
            described if described == x.columns() + y.columns() => {
                options.columns.split_at(x.columns()).into()
            }
            described => {
                let error = Error::new(
                    ErrorKind::Shape,
                    "{} columns are described, but x has {} and y has {}",
                );
                return Err(error.with([described, x.columns(), y.columns()]).about("columns"));
            }
        };
        let pools = [Pool(&samples[..1]), Pool(&samples[1..])];
        let fit = |side: usize| {
            Encoding::fit(&run, pools[side], columns[side], options.scale, Coding::Table)
        };
        let encodings = [fit(0)?, fit(1)?];
        let features = encodings[0].features.len() + encodings[1].features.len();
        options.check_memory(definition, [x.rows(), features], 2)?;
        let mut rows = [encodings[0].encode(&run, pools[0])?, encodings[1].encode(&run, pools[1])?];
        let ([x_rows, y_rows], sizes) = (&mut rows, &[x.rows()]);
        let variables =
            &mut [(x_rows, &encodings[0].features[..]), (y_rows, &encodings[1].features)];
        let Reading { mut units, mut facts, .. } =
            options.read_study(&run, (sizes, &[]), variables)?;
        let prepared = [0, 1]
            .map(|side| Prepared { rows: rows[side].view(), features: &encodings[side].features });
        // A curve in a sorted column looks like memory, so the default reads such rows again.
        let may_be_sorted = method == Method::IndependenceAuto
            && facts.order == Order::Series
            && !options.has_design()
            && !units.grouped();
        if may_be_sorted && key::explains_order(&run, Table(&prepared), &units.rows)? {
            units = Units::independent(x.rows(), x.rows())?;
            facts = RowFacts { order: Order::Sorted, ..RowFacts::default() };
        }
        Ok(Self { method, options, run, columns, encodings, rows, units, facts })
    }

    pub fn variables(&self) -> [Variable<'_>; 2] {
        let y_bandwidth = match (self.options.bandwidth, self.options.y_bandwidth) {
            (shared, Bandwidth::Auto) => shared,
            (_, own) => own,
        };
        [(0, self.options.bandwidth), (1, y_bandwidth)].map(|(side, bandwidth)| Variable {
            rows: self.rows[side].view(),
            encoding: &self.encodings[side],
            bandwidth,
        })
    }

    /// The permutations of Y. A series has only the observed one, of all its rows.
    pub fn pairing(&self, tested: &Units) -> Result<Pairing> {
        let (run, alpha) = (&self.run, self.options.alpha);
        if tested.series.is_none() {
            return Pairing::new(run, tested, self.options.drawn(tested), alpha);
        }
        let mut pairing = Pairing::new(run, &tested.single_rows()?, 0, alpha)?;
        pairing.rules = Rules::new(alpha, tested, Scheme::SignFlips, true)?;
        Ok(pairing)
    }

    /// The result of a test of every row.
    pub fn whole_outcome(&self, significance: Significance) -> Result<Outcome> {
        let Self { method, options, run, encodings, rows, .. } = self;
        let basis = Basis {
            method: *method,
            run,
            options,
            encodings: &encodings.each_ref(),
            rows: [rows[0].rows, 0],
            facts: self.facts,
        };
        let mut outcome = Outcome::new(basis, &self.units, significance)?;
        outcome.weigh(&self.units).map(|()| outcome)
    }

    /// The bandwidths of prepared rows, in the units of the result.
    pub fn reported(&self, bandwidths: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|side| bandwidths[side] * self.encodings[side].unit)
    }

    pub fn outcome(
        &self,
        pairing: &Pairing,
        significance: Significance,
        bandwidths: [f64; 2],
    ) -> Result<Outcome> {
        let mut outcome = self.whole_outcome(significance)?;
        outcome.bandwidths.extend(self.reported(bandwidths));
        outcome.row_tested.fill(false);
        pairing.rows.iter().for_each(|&row| outcome.row_tested[row as usize] = true);
        Ok(outcome)
    }

    /// The location at a point of X's features and one of Y's, from the sum of the products there
    /// over some `rows`, and the sum of their squares.
    pub fn location(
        &self,
        point: [&[f32]; 2],
        [sum, squares]: [f64; 2],
        rows: usize,
    ) -> Result<Location> {
        let [v, w] = [0, 1].map(|side| self.encodings[side].restore(point[side]));
        Ok(Location {
            point: collected(v?.into_iter().chain(w?))?,
            witness: sum / rows as f64,
            score: squared_score(sum, squares),
            meaning: if sum >= 0.0 { Meaning::OftenTogether } else { Meaning::SeldomTogether },
        })
    }
}
