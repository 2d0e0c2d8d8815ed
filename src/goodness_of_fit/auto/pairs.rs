//! One column's score times a function of another column, which has mean 0 under the model whatever
//! the function. Normal scores of the other's ranks keep the product light and nearly symmetric.

use super::scan::{Member, Scan};
use super::standard::{Expected, Tested};
use super::weights;
use crate::kernel::stein::Scored;
use crate::numeric::{matrix::Matrix, view::View};
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::Run;
use crate::table::ranks::Ranks;
use crate::{Change, Result};
use alloc::vec::Vec;

/// Columns up to which pairs are taken, and bends. These give about 8,000 and 1,100 features.
pub(super) const PAIR_COLUMNS: usize = 128;
pub(super) const BEND_COLUMNS: usize = 24;
/// Columns up to which a pair is taken in both orders, which differ if the model correlates them.
const BOTH_ORDERS: usize = 64;
/// Features whose scores are computed at once, at most.
pub(super) const GROUP: usize = 288;
/// The mean and standard deviation of the size of a normal score.
const SIZE_MEAN: f32 = 0.798;
const SIZE_SD: f32 = 0.603;
/// Taken from a bend's z² as evidence, so that a wrong correlation is preferred.
const BEND_HANDICAP: f32 = 2.5;
/// Keeps the scaling finite where a column's scores are all 0.
const LEAST_MEAN_SQUARE: f64 = 1e-20;

/// What is taken of a column and each of some others.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// Its score times the other: their correlation.
    Straight,
    /// Its score times the other's size: its level bends with the other.
    Curve,
    /// The feature of its spread times the other: it widens with the other.
    Funnel,
}

impl Form {
    fn expected(self) -> Expected {
        /// The square of a far row's product, over its variance.
        const FAR: f64 = 30.0;
        let variance = match self {
            Self::Straight | Self::Curve => 1.0,
            Self::Funnel => 2.0,
        };
        Expected { variance, largest_square: FAR * variance, skewness: None }
    }
}

/// The features of one column with each of the first `others`.
#[derive(Clone, Copy)]
struct Strip {
    form: Form,
    column: usize,
    others: usize,
}

/// Which statistics a sample of some shape has.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub correlations: bool,
    pub bends: bool,
}

/// What the products are made of.
struct Factors<'a> {
    data: Scored<'a>,
    /// What gives each column's scores a mean square of 1.
    scales: Vec<f32>,
    /// The normal scores of the ranks.
    normal: Matrix,
}

pub(super) fn scan(run: &Run, tested: &Tested, wanted: Wanted) -> Result<Scan> {
    if !(wanted.correlations || wanted.bends) {
        return Ok(Scan::default());
    }
    let (data, columns) = (tested.data, tested.data.rows.cols);
    let mut scan = Scan { largest: tested.draws.zeros()?, ..Scan::default() };
    let factors =
        Factors { data, scales: score_scales(tested)?, normal: normal_scores(run, data.rows)? };
    let mut tally = |strips: Vec<Strip>| tally(run, tested, &factors, &strips, &mut scan);
    let mut statistics = Vec::new();
    if wanted.correlations {
        let others = |column| if columns <= BOTH_ORDERS { columns } else { column };
        let strips = (0..columns).map(|column| Strip {
            form: Form::Straight,
            column,
            others: others(column),
        });
        let [largest, sum] = tally(collected(strips)?)?;
        statistics.push(weights::PAIR_LARGEST.on(largest));
        statistics.push(weights::PAIR_SUM.on(sum));
    }
    if wanted.bends {
        let strips = [Form::Curve, Form::Funnel].into_iter().flat_map(|form| {
            (0..columns).map(move |column| Strip { form, column, others: columns })
        });
        let [largest, _] = tally(collected(strips)?)?;
        statistics.push(weights::BEND_LARGEST.on(largest));
    }
    Ok(Scan { statistics, ..scan })
}

fn normal_scores(run: &Run, rows: View) -> Result<Matrix> {
    let mut normal = Matrix::packed(rows.rows, rows.cols)?;
    Ranks::new(run, rows)?.scores(&collected(0..rows.rows as u32)?, &mut normal);
    Ok(normal)
}

fn score_scales(tested: &Tested) -> Result<Vec<f32>> {
    let (scores, rows) = (tested.data.scores, &tested.units.rows);
    let mut sums = filled(scores.cols, 0.0)?;
    for &row in rows {
        for (sum, &score) in sums.iter_mut().zip(scores.row(row as usize)) {
            *sum += f64::from(score) * f64::from(score);
        }
    }
    let factor = |sum: f64| 1.0 / libm::sqrt(sum / rows.len() as f64 + LEAST_MEAN_SQUARE);
    collected(sums.into_iter().map(|sum| factor(sum) as f32))
}

/// The largest z² of some strips' features, and their sum.
fn tally(
    run: &Run,
    tested: &Tested,
    factors: &Factors,
    strips: &[Strip],
    scan: &mut Scan,
) -> Result<[Vec<f32>; 2]> {
    let [mut largest, mut sum] = [tested.draws.zeros()?, tested.draws.zeros()?];
    let mut rest = strips;
    while !rest.is_empty() {
        let ends = rest.iter().scan(0, |end, strip| {
            *end += strip.others;
            Some(*end)
        });
        let group;
        (group, rest) = rest.split_at(ends.take_while(|&end| end <= GROUP).count());
        let places = |strip: &Strip| {
            let strip = *strip;
            (0..strip.others).map(move |other| (strip, other))
        };
        let features = collected(group.iter().flat_map(places))?;
        let fill = |rows: &[u32], out: &mut Matrix| factors.write(run.isa, group, rows, out);
        let raw = tested.raw(run, [features.len(); 2], fill)?;
        let scores = raw.standard(|feature, _| features[feature].0.form.expected());
        // A column with itself has no mean of 0.
        for (feature, &(strip, other)) in
            features.iter().enumerate().filter(|(_, at)| at.0.column != at.1)
        {
            let z = scores.observed(feature);
            let (handicap, change) = match strip.form {
                Form::Straight if z < 0.0 => (0.0, Change::CorrelationTooHigh),
                Form::Straight => (0.0, Change::CorrelationTooLow),
                _ => (BEND_HANDICAP, Change::WrongRelation),
            };
            scores.keep_largest(feature, 0.0, &mut largest);
            scores.add_square(feature, &mut sum);
            let columns = [other.min(strip.column), other.max(strip.column)];
            push(&mut scan.members, Member { columns, evidence: z * z - handicap, change })?;
        }
    }
    let handicap = if strips[0].form == Form::Straight { 0.0 } else { BEND_HANDICAP };
    scan.largest.iter_mut().zip(&largest).for_each(|(most, own)| *most = most.max(own - handicap));
    Ok([largest, sum])
}

impl Factors<'_> {
    fn write(&self, isa: Isa, strips: &[Strip], rows: &[u32], out: &mut Matrix) {
        let size = |normal: f32| (normal.abs() - SIZE_MEAN) * (1.0 / SIZE_SD);
        vectorized!(isa, _ => for (at, &row) in rows.iter().enumerate() {
            let (point, score) = (self.data.rows.row(row as usize), self.data.scores.row(row as usize));
            let mut rest = out.row_mut(at);
            for &Strip { form, column, others } in strips {
                let features;
                (features, rest) = rest.split_at_mut(others);
                let slope = score[column] * self.scales[column];
                let spread = point[column] * score[column] + 1.0;
                let cells = features.iter_mut().zip(self.normal.row(row as usize));
                match form {
                    Form::Straight => cells.for_each(|(to, other)| *to = slope * other),
                    Form::Curve => cells.for_each(|(to, &other)| *to = slope * size(other)),
                    Form::Funnel => cells.for_each(|(to, other)| *to = spread * other),
                }
            }
        });
    }
}
