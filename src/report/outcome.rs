//! The result of a test.

use super::distance::Distance;
use super::effect::Effect;
use super::findings::{ColumnReport, Direction, Location, Note, Pair, Part};
use super::groups::{Design, Group};
use super::observation::{Fact, Observation, Unused};
use crate::design::{Dependence, RowFacts, order::Order, units::Units};
use crate::error::Result;
use crate::method::description::Method;
use crate::method::options::Options;
use crate::resample::significance::Significance;
use crate::runtime::buffer::{collected, filled, out_of_memory, push, try_collected};
use crate::runtime::{isa::InstructionSet, workers::Run};
use crate::table::encoding::Encoding;
use crate::witness::owned::Witness;
use alloc::{string::String, vec::Vec};

/// What a test found. Fields that a method has no use for are empty. `Display` gives its report.
///
/// Rows are numbered as the caller gave them, from 0. In a two-sample test, lists with an entry
/// for each row hold the rows of X and then those of Y.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The test that ran.
    pub method: Method,
    /// The observed statistic.
    pub statistic: f64,
    /// The p-value, which is above 0 and at most 1.
    pub p_value: f64,
    /// The smallest p-value that these rows and resamples could have given.
    pub p_floor: f64,
    /// The same, however many resamples had been drawn.
    pub(crate) floor_of_rows: f64,
    /// The level.
    pub alpha: f64,
    /// The statistic rejects if it is above this. Infinite if no value could reject. In `auto`, the
    /// classifier can also reject on its own.
    pub threshold: f64,
    /// The statistic of each resample. Empty for a normal or chi-square null.
    pub null_distribution: Vec<f64>,
    /// The V-statistic of `mmd`, `ume`, `fssd` and `ksd`.
    pub biased_statistic: Option<f64>,
    /// The kernel's bandwidth, in the units of [`Bandwidth`](crate::Bandwidth); for an
    /// independence test, that of X and that of Y.
    pub bandwidths: Vec<f64>,
    /// The rows of X and of Y. The second is 0 for one sample, and holds all the later ones of
    /// more than two.
    pub rows: [usize; 2],
    /// The independent rows that X and Y are worth, for the mean of their slowest column.
    pub effective_rows: [f64; 2],
    /// Each sample, if samples were compared.
    pub groups: Vec<Group>,
    /// Which rows were compared with which.
    pub design: Design,
    /// What each row counts for in the distance, the sizes and a plot, or nothing if all count alike.
    /// It is the caller's weight times what gives all samples one mix of the given columns, and 0 for
    /// a row that was left out.
    pub row_weights: Vec<f64>,
    /// How far apart the samples are.
    pub distance: Option<Distance>,
    /// The block length that the caller gave.
    pub block_length: Option<usize>,
    /// The witness at each row. With two samples, it is high where X is more common and low where
    /// Y is. Otherwise it is the row's share in the evidence.
    pub row_witness: Vec<f64>,
    /// Whether each row was tested, not trained on or left in a gap.
    pub row_tested: Vec<bool>,
    /// The two-sample witness, to evaluate at new points or to save.
    pub witness: Option<Witness>,
    /// For methods with locations: the witness and score that a location would have at any point.
    /// Points of an independence test have the columns of X and then those of Y.
    pub surface: Option<Witness>,
    /// The test locations, best first.
    pub locations: Vec<Location>,
    /// The network's mean training loss in each epoch.
    pub loss_by_epoch: Vec<f64>,
    /// How each column was read and, for `auto`, whether it changed. An independence test lists
    /// the columns of X and then those of Y.
    pub columns: Vec<ColumnReport>,
    /// From `auto`: the pairs of columns that stand out at alpha, strongest first.
    pub pairs: Vec<Pair>,
    /// From `auto` for a model: the combinations of columns that stand out at alpha, strongest first.
    pub directions: Vec<Direction>,
    /// The name of each column, if the options described them.
    pub column_names: Vec<String>,
    /// How many of the columns are those of X.
    pub(crate) x_columns: usize,
    /// How large the difference is, from a classifier on held-out rows.
    pub effect: Option<Effect>,
    /// For `auto`, each kind of statistic: the smallest p-value first, and among equals the plainest.
    pub parts: Vec<Part>,
    /// What was noticed in the data, and allowed for.
    pub observations: Vec<Observation>,
    /// What a reader of this result should know.
    pub notes: Vec<Note>,
    /// The seed that was used.
    pub seed: u64,
    /// The vector instructions that were used.
    pub instruction_set: InstructionSet,
}

/// What every method knows of its data.
pub(crate) struct Basis<'a> {
    pub method: Method,
    pub run: &'a Run<'a>,
    pub options: &'a Options<'a>,
    pub encodings: &'a [&'a Encoding],
    pub rows: [usize; 2],
    pub facts: RowFacts,
}

fn copied(text: &str) -> Result<String> {
    let mut copy = String::new();
    copy.try_reserve_exact(text.len()).map_err(|_| out_of_memory(text.len()))?;
    copy.push_str(text);
    Ok(copy)
}

impl Outcome {
    pub(crate) fn new(basis: Basis, tested: &Units, significance: Significance) -> Result<Self> {
        let Basis { method, run, options, encodings, rows, facts } = basis;
        let mut row_tested = filled(rows[0] + rows[1], false)?;
        tested.rows.iter().for_each(|&row| row_tested[row as usize] = true);
        let columns =
            encodings.iter().flat_map(|encoding| &encoding.columns).map(|column| ColumnReport {
                reading: column.reading,
                missing: column.missing,
                p_value: None,
                change: None,
                group: None,
                strength: None,
                distance: None,
            });
        let noticed = facts.order == Order::Series;
        let notes = [
            (significance.floor > options.alpha).then_some(Note::AlphaOutOfReach),
            (1..options.resamples).contains(&significance.null.len()).then_some(Note::StoppedEarly),
            options.is_asymptotic(tested).then_some(Note::Asymptotic),
            (facts.approximate && !noticed).then_some(Note::Approximate),
            noticed.then_some(Note::TakenAsSeries),
            (noticed && significance.p_value > options.alpha).then_some(Note::SafeReading),
            (facts.order == Order::Sorted).then_some(Note::TakenAsSorted),
        ];
        let mut observations = Vec::new();
        let repeats = match tested.sample_count() {
            2 => [(Some("X"), facts.repeats[0], rows[0]), (Some("Y"), facts.repeats[1], rows[1])],
            _ => [(None, facts.repeats[0] + facts.repeats[1], rows[0] + rows[1]), (None, 0, 0)],
        };
        for (sample, copies, rows) in repeats.into_iter().filter(|found| found.1 > 0) {
            push(&mut observations, Observation(Fact::Repeats { sample, copies, rows }))?;
        }
        let unused = [
            (Unused::Weightless, facts.weightless),
            (Unused::Unpartnered, facts.unpartnered),
            (Unused::Unmatched, facts.unmatched),
        ];
        for (cause, rows) in unused.into_iter().filter(|unused| unused.1 > 0) {
            push(&mut observations, Observation(Fact::Unused { cause, rows }))?;
        }
        let RowFacts { pairs, strata, matched, weighted, .. } = facts;
        Ok(Self {
            method,
            statistic: significance.statistic,
            p_value: significance.p_value,
            p_floor: significance.floor,
            floor_of_rows: significance.floor_of_rows,
            alpha: options.alpha,
            threshold: significance.threshold,
            null_distribution: significance.null,
            biased_statistic: None,
            bandwidths: Vec::new(),
            rows,
            effective_rows: [0, 1].map(|side| rows[side] as f64 / (1.0 + facts.excess[side])),
            groups: Vec::new(),
            design: Design { pairs, strata, matched, weighted },
            row_weights: Vec::new(),
            distance: None,
            block_length: if let Dependence::Blocks(length) = options.dependence {
                length
            } else {
                None
            },
            observations,
            row_witness: Vec::new(),
            row_tested,
            witness: None,
            surface: None,
            locations: Vec::new(),
            loss_by_epoch: Vec::new(),
            columns: collected(columns)?,
            pairs: Vec::new(),
            directions: Vec::new(),
            column_names: try_collected(options.columns.iter().map(|column| copied(column.name)))?,
            x_columns: encodings.first().map_or(0, |encoding| encoding.columns.len()),
            seed: options.seed,
            effect: None,
            parts: Vec::new(),
            notes: notes.into_iter().flatten().collect(),
            instruction_set: run.isa.name(),
        })
    }

    pub(crate) fn with_locations(mut self, mut locations: Vec<Location>, progressed: bool) -> Self {
        locations.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
        self.notes.extend((!progressed).then_some(Note::NoProgress));
        Self { locations, ..self }
    }

    /// Records what each row of all the `units` counts for, unless every row counts alike.
    pub(crate) fn weigh(&mut self, units: &Units) -> Result<()> {
        if units.rows.len() < self.row_tested.len() || !units.layout.weights.is_empty() {
            self.row_weights = filled(self.row_tested.len(), 0.0)?;
            units
                .rows
                .iter()
                .for_each(|&row| self.row_weights[row as usize] = units.weight(row).into());
        }
        Ok(())
    }

    /// Adds observations of the columns.
    pub(crate) fn observe(&mut self, facts: impl IntoIterator<Item = Fact>) -> Result<()> {
        facts.into_iter().try_for_each(|fact| push(&mut self.observations, Observation(fact)))
    }

    /// Whether p is at most alpha.
    pub fn rejected(&self) -> bool {
        self.p_value <= self.alpha
    }

    /// Whether p is as small as it could be, so that the truth may be smaller still.
    pub fn at_floor(&self) -> bool {
        self.p_value <= self.p_floor
    }

    /// The answer in words.
    pub fn verdict(&self) -> &'static str {
        self.method.question().verdict(self.rejected())
    }

    /// Up to `count` rows of X, and of Y, that are least like the other sample, most telling
    /// first. Each sample's rows are numbered from 0. With one sample, the rows that carry the
    /// most evidence.
    pub fn telling_rows(&self, count: usize) -> [Vec<usize>; 2] {
        [0, 1].map(|sample| {
            let mut best = alloc::vec![0; count.min(self.rows[sample])];
            let found = self.write_telling_rows(sample, &mut best);
            best.truncate(found);
            best
        })
    }

    /// Writes one sample's telling rows without allocating, and returns how many there are.
    pub(crate) fn write_telling_rows(&self, sample: usize, best: &mut [usize]) -> usize {
        let (x, y) = self.row_witness.split_at(self.rows[0].min(self.row_witness.len()));
        let (values, sign) = [(x, 1.0), (y, -1.0)][sample];
        let mut found = 0;
        for (row, value) in values.iter().enumerate() {
            if self.row_weights.get(sample * self.rows[0] + row) == Some(&0.0) {
                continue;
            }
            let place =
                best[..found].partition_point(|&other| sign * values[other] >= sign * value);
            if place < best.len() {
                found = best.len().min(found + 1);
                best.copy_within(place..found - 1, place + 1);
                best[place] = row;
            }
        }
        found
    }
}
