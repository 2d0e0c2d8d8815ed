//! Studies with many groups, pairs, given columns and weights, whose null hypothesis is true unless
//! they are given an effect.

use crate::common::{Draws, Table};
use samedist::{Column, Dependence, Given, Method, Options, Outcome, Question, Result};
use samedist::{independence, two_sample};

/// The shift between two normal distributions at which importance weights are worth a fifth of the rows.
const A_FIFTH: f64 = 1.2686;

#[derive(Default)]
pub struct Study {
    /// The samples, or the two variables.
    pub tables: Vec<Table>,
    pub paired: bool,
    pub clusters: Vec<u64>,
    pub given: Option<Table>,
    /// The labels that the one given column has, if it has any.
    pub labels: usize,
    pub weights: Vec<f64>,
}

impl Study {
    pub fn of(tables: impl IntoIterator<Item = Table>) -> Self {
        Self { tables: Vec::from_iter(tables), ..Self::default() }
    }

    pub fn test(&self, method: Method, options: &Options) -> Result<Outcome> {
        let levels = vec![""; self.labels];
        let described = [Column::categorical("", &levels)];
        let columns = &described[..self.labels.min(1)];
        let given = self.given.as_ref().map(|table| Given { rows: table.sample(), columns });
        let dependence = match &self.clusters[..] {
            [] => options.dependence,
            clusters => Dependence::Clusters(clusters),
        };
        let (paired, weights) = (self.paired, &self.weights[..]);
        let options = &Options { paired, given, weights, dependence, ..*options };
        let samples = Vec::from_iter(self.tables.iter().map(Table::sample));
        match method.question() {
            Question::Independence => independence::test(method, samples[0], samples[1], options),
            _ => two_sample::groups(method, &samples, options),
        }
    }

    fn rows(&self) -> usize {
        self.tables.iter().map(|table| table.cells.len() / table.columns).sum()
    }

    /// Moves the first column of the last sample.
    pub fn moved(mut self, shift: f64) -> Self {
        let last = self.tables.last_mut().unwrap();
        *last = last.map(|cell, column| cell + if column == 0 { shift } else { 0.0 });
        self
    }

    /// With weights that are worth a fifth of the rows, and have nothing to do with them.
    fn surveyed(self, draws: &mut Draws) -> Self {
        let weights = (0..self.rows()).map(|_| (A_FIFTH * draws.normal()).exp()).collect();
        Self { weights, ..self }
    }

    /// Draws the second of two standard normal samples so wide that in three columns its weights are
    /// worth a fifth of the rows.
    fn widened(mut self) -> Self {
        const SPREAD: f64 = 2.3;
        self.tables[1] = self.tables[1].map(|cell, _| SPREAD * cell);
        let rows = |table: usize| self.tables[table].cells.chunks(self.tables[table].columns);
        let log_ratio = |cell: &f64| 0.5 * cell * cell * (SPREAD.powi(-2) - 1.0);
        let weights = rows(1).map(|row| row.iter().map(log_ratio).sum::<f64>().exp());
        Self { weights: rows(0).map(|_| 1.0).chain(weights).collect(), ..self }
    }

    /// Draws the first column of some standard normal samples off centre, and weighs it back.
    fn proposed(mut self, samples: &[usize]) -> Self {
        for (index, table) in self.tables.iter_mut().enumerate() {
            let shift = if samples.contains(&index) { A_FIFTH } else { 0.0 };
            for row in table.cells.chunks_mut(table.columns) {
                row[0] += shift;
                self.weights.push((-shift * row[0]).exp());
            }
        }
        self
    }
}

pub struct Design {
    pub name: &'static str,
    pub question: Question,
    /// An effect that a good test mostly finds.
    pub effect: f64,
    pub draw: fn(&mut Draws, f64) -> Study,
    /// Whether it shows where the level ends, and so is measured but not held to it.
    pub is_past_the_limit: bool,
}

impl Design {
    pub fn named(name: &str) -> &'static Self {
        DESIGNS.iter().find(|design| design.name == name).unwrap()
    }
}

const fn samples(name: &'static str, effect: f64, draw: fn(&mut Draws, f64) -> Study) -> Design {
    Design { name, question: Question::TwoSample, effect, draw, is_past_the_limit: false }
}

const fn variables(name: &'static str, effect: f64, draw: fn(&mut Draws, f64) -> Study) -> Design {
    Design { name, question: Question::Independence, effect, draw, is_past_the_limit: false }
}

pub fn groups(draws: &mut Draws, sizes: &[usize], columns: usize) -> Study {
    Study::of(sizes.iter().map(|&rows| draws.normals(rows, columns)))
}

fn chains(draws: &mut Draws, chains: &[(usize, f64)]) -> Study {
    Study::of(chains.iter().map(|&(rows, memory)| draws.chain(rows, 2, memory)))
}

/// Samples that add noise with some `memory` to what their subjects share.
pub fn matched(draws: &mut Draws, samples: usize, subjects: &Table, memory: f64) -> Study {
    let measure = |_| {
        let noise = draws.chain(subjects.cells.len() / subjects.columns, subjects.columns, memory);
        let cells = noise.cells.iter().zip(&subjects.cells).map(|(noise, own)| noise + 3.0 * own);
        Table { cells: cells.collect(), ..noise }
    };
    Study { paired: true, ..Study::of((0..samples).map(measure)) }
}

fn pairs(draws: &mut Draws, samples: usize, rows: usize) -> Study {
    let subjects = draws.normals(rows, 2);
    matched(draws, samples, &subjects, 0.0)
}

/// Clusters of unequal sizes. The same ones are in every sample if they are `shared`.
fn clustered(draws: &mut Draws, samples: u64, shared: bool) -> Study {
    let (mut study, common) = (Study::default(), draws.normals(24, 1).cells);
    for sample in 0..samples {
        let (mut table, ids) = draws.clustered();
        let rows = table.cells.iter_mut().zip(&ids).filter(|_| shared);
        rows.for_each(|(cell, &id)| *cell += 2.0 * common[id as usize]);
        study.tables.push(table);
        study.clusters.extend(ids.iter().map(|id| if shared { *id } else { id + 24 * sample }));
    }
    study
}

/// One number that a row's given columns amount to, with a variance of 1.
fn index(given: &[f64]) -> f64 {
    given.iter().sum::<f64>() / (given.len() as f64).sqrt()
}

/// An outcome whose mean and spread both follow the given columns, and not in a straight line.
fn confounded(given: &[f64], noise: f64) -> f64 {
    let index = index(given);
    2.0 * index + (2.0 * index).sin() + (0.5 * index).exp() * noise
}

/// Samples whose given columns are `apart` from the first to the last, and set their outcomes.
fn given(study: Study, draws: &mut Draws, columns: usize, memory: f64, apart: f64) -> Study {
    let (mut study, mut cells) = (study, Vec::new());
    let step = apart / (study.tables.len() - 1) as f64 / (columns as f64).sqrt();
    for (sample, table) in study.tables.iter_mut().enumerate() {
        let own = draws.chain(table.cells.len() / table.columns, columns, memory);
        let mut own =
            own.map(|cell, _| cell + step * sample as f64 - 0.5 * apart / (columns as f64).sqrt());
        if study.labels > 0 {
            own = own.map(|cell, _| as_label(cell, study.labels));
        }
        for (row, given) in table.cells.chunks_mut(table.columns).zip(own.cells.chunks(columns)) {
            let given = if study.labels > 0 { &[of_label(given[0], study.labels)] } else { given };
            row.iter_mut().for_each(|cell| *cell = confounded(given, *cell));
        }
        cells.extend(own.cells);
    }
    Study { given: Some(Table { cells, columns }), ..study }
}

fn as_label(value: f64, labels: usize) -> f64 {
    ((value + 2.5) / 5.0 * labels as f64).floor().clamp(0.0, labels as f64 - 1.0)
}

fn of_label(label: f64, labels: usize) -> f64 {
    label / labels as f64 * 5.0 - 2.5
}

fn labelled(study: Study, labels: usize) -> Study {
    Study { labels, ..study }
}

/// Adds to every outcome the product of two given columns, and a sharp step in the second.
fn interacting(mut study: Study) -> Study {
    let given = study.given.as_ref().unwrap();
    let mut rows = given.cells.chunks(given.columns).cycle();
    for table in &mut study.tables {
        for (cell, given) in table.cells.iter_mut().zip(rows.by_ref()) {
            *cell += given[0] * given[1] + 2.0 * (3.0 * given[1]).tanh();
        }
    }
    study
}

/// Rounds the given number as an age is, to some 50 values, and gives each value an effect of its `own`
/// on every outcome, as a year or a clinic's code has.
pub fn rounded(mut study: Study, draws: &mut Draws, own: f64) -> Study {
    let given = study.given.take().unwrap().map(|cell, _| (10.0 * cell + 100.0).round());
    let effects = draws.normals(200, 1).cells;
    let mut values = given.cells.iter().cycle();
    for table in &mut study.tables {
        for (cell, &value) in table.cells.iter_mut().zip(values.by_ref()) {
            *cell += own * effects[value as usize];
        }
    }
    Study { given: Some(given), ..study }
}

/// Keeps only whether each outcome is above 0.
fn binary(study: Study) -> Study {
    let tables = study.tables.iter().map(|table| table.map(|cell, _| f64::from(cell > 0.0)));
    Study { tables: tables.collect(), ..study }
}

/// Two variables whose noise has this `correlation`, and that both follow some given columns.
fn related(
    draws: &mut Draws,
    [rows, columns, labels]: [usize; 3],
    memory: f64,
    correlation: f64,
) -> Study {
    let mut given = draws.chain(rows, columns, memory);
    if labels > 0 {
        given = given.map(|cell, _| as_label(cell, labels));
    }
    let [x, y] = correlated(draws, rows, memory, correlation).map(|noise| {
        let outcome = |(given, &noise): (&[f64], &f64)| match labels {
            0 => confounded(given, noise),
            _ => confounded(&[of_label(given[0], labels)], noise),
        };
        Table {
            cells: given.cells.chunks(columns).zip(&noise.cells).map(outcome).collect(),
            columns: 1,
        }
    });
    Study { given: Some(given), labels, ..Study::of([x, y]) }
}

/// Two variables that are the same `outcome` of some given numbers and of their own noise.
fn following(
    draws: &mut Draws,
    [rows, columns]: [usize; 2],
    correlation: f64,
    outcome: fn(&[f64], f64) -> f64,
) -> Study {
    let given = draws.normals(rows, columns);
    let variables = correlated(draws, rows, 0.0, correlation).map(|noise| {
        let rows = given.cells.chunks(columns).zip(&noise.cells);
        Table { cells: rows.map(|(given, &noise)| outcome(given, noise)).collect(), columns: 1 }
    });
    Study { given: Some(given), ..Study::of(variables) }
}

/// Two samples whose outcome, and whose odds of being in the second, share a `bend` in some given numbers.
fn sorted_by(draws: &mut Draws, [rows, columns]: [usize; 2], bend: fn(&[f64]) -> f64) -> Study {
    let mut study = Study::of([0; 2].map(|_| Table { cells: Vec::new(), columns: 1 }));
    let mut given = [Vec::new(), Vec::new()];
    for row in draws.normals(rows, columns).cells.chunks(columns) {
        let sample = usize::from(draws.uniform() < 1.0 / (1.0 + (-bend(row)).exp()));
        study.tables[sample].cells.push(bend(row) + draws.normal());
        given[sample].extend(row);
    }
    Study { given: Some(Table { cells: given.concat(), columns }), ..study }
}

/// Functions that no sum of curves in single numbers comes near.
fn fold(given: &[f64]) -> f64 {
    1.5 * (given[0] - given[1]).abs() - 1.7
}

fn ripple(given: &[f64]) -> f64 {
    1.5 * (2.0 * index(given)).cos()
}

/// Functions that jump.
fn corner(given: &[f64]) -> f64 {
    3.0 * f64::from(given[0] > 0.0 && given[1] > 0.0)
}

fn rules(given: &[f64]) -> f64 {
    match given[0] > 0.2 {
        true => 3.0 * f64::from(given[1] > 0.5) - 1.0,
        false => 3.0 * f64::from(given[2] > -0.4) - 2.0,
    }
}

fn disc(given: &[f64]) -> f64 {
    3.0 * f64::from(given[0].hypot(given[1]) < 1.0)
}

pub fn correlated(draws: &mut Draws, rows: usize, memory: f64, correlation: f64) -> [Table; 2] {
    let (x, mut y) = (draws.chain(rows, 1, memory), draws.chain(rows, 1, memory));
    let own = (1.0 - correlation * correlation).sqrt();
    y.cells.iter_mut().zip(&x.cells).for_each(|(y, x)| *y = own * *y + correlation * x);
    [x, y]
}

/// Rows that were kept more often where two variables agree, with the weights that undo that.
fn selected(draws: &mut Draws, rows: usize, correlation: f64) -> Study {
    let mut study = Study::of([0; 2].map(|_| Table { cells: Vec::new(), columns: 1 }));
    while study.weights.len() < rows {
        let pair = correlated(draws, 1, 0.0, correlation).map(|table| table.cells[0]);
        let chance = if pair[0] * pair[1] > 0.0 { 1.0 } else { 0.055 };
        if draws.uniform() < chance {
            study.tables.iter_mut().zip(pair).for_each(|(table, cell)| table.cells.push(cell));
            study.weights.push(1.0 / chance);
        }
    }
    study
}

#[rustfmt::skip] // One design a line.
pub const DESIGNS: &[Design] = &[
    samples("five_groups", 0.7, |d, e| groups(d, &[40; 5], 3).moved(e)),
    samples("unequal_groups", 1.3, |d, e| Study::of([400, 150, 30, 8].map(|rows| d.normals(rows, 2).map(|z, _| z.exp()))).moved(2.0 * e)),
    samples("thirty_groups", 1.6, |d, e| groups(d, &[8; 30], 1).moved(e)),
    samples("chains", 0.7, |d, e| chains(d, &[(500, 0.9); 4]).moved(e)),
    samples("unequal_chains", 0.7, |d, e| chains(d, &[(1500, 0.95), (200, 0.0), (400, 0.8)]).moved(e)),
    samples("chains_one_slow", 0.5, |d, e| chains(d, &[(400, 0.95), (400, 0.3), (400, 0.3), (400, 0.3)]).moved(e)),
    samples("chains_of_few_rows", 2.0, |d, e| chains(d, &[(15, 0.5); 6]).moved(e)),
    samples("chains_and_a_stub", 1.0, |d, e| chains(d, &[(3, 0.5), (300, 0.5), (30, 0.5), (300, 0.5), (300, 0.5)]).moved(e)),
    samples("clustered_groups", 1.0, |d, e| clustered(d, 3, false).moved(e)),
    samples("pairs", 1.1, |d, e| pairs(d, 2, 20).moved(e)),
    samples("many_pairs", 0.2, |d, e| pairs(d, 2, 600).moved(e)),
    samples("triples", 1.0, |d, e| pairs(d, 3, 20).moved(e)),
    samples("paired_clusters", 1.0, |d, e| clustered(d, 2, true).moved(e)),
    samples("paired_series", 0.7, |d, e| { let weather = d.chain(500, 2, 0.99); matched(d, 2, &weather, 0.8).moved(e) }),
    samples("given_labels", 0.5, |d, e| given(labelled(groups(d, &[150, 100], 2).moved(e), 6), d, 1, 0.0, 1.5)),
    samples("given_many_labels", 0.25, |d, e| given(labelled(groups(d, &[900, 300], 1).moved(e), 200), d, 1, 0.0, 1.5)),
    samples("given_number", 0.5, |d, e| given(groups(d, &[150, 100], 2).moved(e), d, 1, 0.0, 1.5)),
    samples("given_number_few_rows", 1.2, |d, e| given(groups(d, &[20, 20], 1).moved(e), d, 1, 0.0, 1.5)),
    samples("given_age", 0.5, |d, e| rounded(given(groups(d, &[100, 100], 1).moved(e), d, 1, 0.0, 1.5), d, 0.0)),
    samples("given_four_numbers", 0.4, |d, e| given(groups(d, &[300, 200], 2).moved(e), d, 4, 0.0, 1.5)),
    samples("given_four_binary", 0.4, |d, e| binary(given(groups(d, &[1000, 1000], 1).moved(e), d, 4, 0.0, 1.5))),
    samples("given_interaction", 0.4, |d, e| interacting(given(groups(d, &[300, 300], 1).moved(e), d, 3, 0.0, 1.5))),
    samples("given_fold", 0.35, |d, e| sorted_by(d, [600, 3], fold).moved(e)),
    samples("given_ripple", 0.25, |d, e| sorted_by(d, [1500, 5], ripple).moved(e)),
    samples("given_rules", 0.35, |d, e| sorted_by(d, [600, 3], rules).moved(e)),
    samples("given_groups", 0.6, |d, e| given(groups(d, &[150, 100, 60], 1).moved(e), d, 2, 0.0, 1.5)),
    samples("given_series", 0.7, |d, e| given(chains(d, &[(600, 0.8); 2]).moved(e), d, 1, 0.8, 1.5)),
    samples("given_clusters", 1.2, |d, e| given(clustered(d, 2, false).moved(e), d, 1, 0.0, 1.5)),
    samples("given_pairs", 1.5, |d, e| given(pairs(d, 2, 100).moved(e), d, 1, 0.0, 1.0)),
    samples("survey", 0.5, |d, e| groups(d, &[400, 400], 2).moved(e).surveyed(d)),
    samples("small_survey", 1.3, |d, e| groups(d, &[60, 60], 2).moved(e).surveyed(d)),
    samples("importance", 0.3, |d, e| groups(d, &[500, 1000], 2).proposed(&[1]).moved(-e)),
    samples("importance_of_both", 0.5, |d, e| groups(d, &[500, 500], 1).proposed(&[0, 1]).moved(e)),
    samples("importance_of_few", 0.8, |d, e| groups(d, &[150, 150], 1).proposed(&[1]).moved(-e)),
    samples("importance_against_many", 0.4, |d, e| groups(d, &[3000, 400], 1).proposed(&[1]).moved(-e)),
    samples("importance_from_wide", 0.4, |d, e| groups(d, &[500, 500], 3).widened().moved(e)),
    samples("weighted_groups", 0.6, |d, e| groups(d, &[300, 600, 150, 300], 1).moved(e).surveyed(d)),
    samples("weighted_chains", 0.7, |d, e| chains(d, &[(1000, 0.8); 2]).proposed(&[1]).moved(e)),
    samples("weighted_pairs", 0.6, |d, e| pairs(d, 2, 300).moved(e).surveyed(d)),
    samples("weighted_given", 0.6, |d, e| given(groups(d, &[500, 500], 1).moved(e), d, 1, 0.0, 1.5).surveyed(d)),
    variables("related_by_labels", 0.25, |d, e| related(d, [200, 1, 6], 0.0, e)),
    variables("related_by_many_labels", 0.2, |d, e| related(d, [400, 1, 150], 0.0, e)),
    variables("related_by_number", 0.25, |d, e| related(d, [200, 1, 0], 0.0, e)),
    variables("related_by_number_few_rows", 0.55, |d, e| related(d, [40, 1, 0], 0.0, e)),
    variables("related_by_age", 0.25, |d, e| rounded(related(d, [200, 1, 0], 0.0, e), d, 0.0)),
    variables("related_by_year", 0.25, |d, e| rounded(related(d, [200, 1, 0], 0.0, e), d, 0.25)),
    variables("related_by_four_numbers", 0.2, |d, e| related(d, [500, 4, 0], 0.0, e)),
    variables("related_by_four_binary", 0.3, |d, e| binary(related(d, [1500, 4, 0], 0.0, e))),
    variables("related_by_interaction", 0.2, |d, e| interacting(related(d, [500, 3, 0], 0.0, e))),
    variables("related_by_fold", 0.2, |d, e| following(d, [500, 3], e, |given, noise| fold(given) + noise)),
    variables("related_by_ripple", 0.15, |d, e| following(d, [1000, 5], e, |given, noise| ripple(given) + noise)),
    variables("related_incomes", 0.2, |d, e| following(d, [500, 3], e, |given, noise| (index(given) + 0.5 * noise).exp())),
    variables("related_counts", 0.2, |d, e| following(d, [500, 3], e, |given, noise| (index(given) + 0.5 * noise + 1.0).exp().floor())),
    variables("related_by_corner", 0.2, |d, e| following(d, [500, 3], e, |given, noise| corner(given) + noise)),
    variables("related_by_rules", 0.1, |d, e| following(d, [2000, 8], e, |given, noise| rules(given) + noise)),
    Design { is_past_the_limit: true, ..variables("related_by_disc", 0.2, |d, e| following(d, [500, 3], e, |given, noise| disc(given) + noise)) },
    variables("related_series", 0.3, |d, e| related(d, [800, 1, 0], 0.8, e)),
    variables("related_by_selection", 0.35, |d, e| selected(d, 800, e)),
];
