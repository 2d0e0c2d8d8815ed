//! Which terms are multiplied. Their products grow with the square of the columns, so blocks of them
//! are taken in order of their use, while an allowance lasts that grows only with the cells.
//!
//! Costs are rough nanoseconds at the usual resamples. They depend on the shape of the table alone,
//! never on the machine or on how the rows are paired.

use super::terms::{Function, Term, WAVES};
use super::variable::{BANDS, Variable};
use super::weights::Family;
use crate::Result;
use crate::numeric::lanes::padded;
use crate::resample::pairing::MOST_SLOTS;
use crate::runtime::buffer::{collected, push};
use alloc::vec::Vec;
use core::ops::Range;

/// Slots of the pairing. More waste fewer rows, and cost more for each product.
const SLOTS: [usize; 6] = [MOST_SLOTS, 48, 32, 24, 16, 12];
/// Slots are given up until there is room for so many products, and two functions of each feature.
const WANTED_PRODUCTS: usize = 800;

/// How many functions of each feature are crossed with as many of the other variable's,
const SQUARES: [usize; 5] = [Function::up_to(8), Function::up_to(4), 7, 4, 2];
/// and how many with its first one or two.
const STRIPS: [usize; 5] = [Function::up_to(WAVES), Function::up_to(20), Function::up_to(8), 7, 2];
/// A wave needs this many rows for each half of a period.
const ROWS_PER_WAVE: usize = 3;
/// The share of what is left of the allowance that the square may take, and any other block.
const SQUARE_SHARE: f64 = 0.5;
const BLOCK_SHARE: f64 = 0.4;
/// The share that is left however much the scores of a wide table take.
const LEAST_LEFT: f64 = 0.3;
/// A block that is too costly on all rows may run on this many.
const FEWER_ROWS: usize = 1 << 15;

/// A short series is too like a trend for any product but that of the scores: the waves of two trends
/// go together, and no slow coefficient shows it. It must be worth this many rows for each function.
const WORTH_PER_FUNCTION: f64 = 20.0;
/// The functions that it must be worth before any term of several features is taken.
const FUNCTIONS_BEFORE_JOINT: usize = 4;

/// The leading components that are summaries of a variable.
const LEADING: usize = 3;
/// Up to this many factors, any of their signs are multiplied; up to the next, any three.
const ANY_SIGNS: usize = 6;
const THREE_SIGNS: usize = 12;

pub(super) struct Block {
    pub family: Family,
    pub terms: [Vec<Term>; 2],
    pub rows: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Resampling {
    Permutations {
        slots: usize,
    },
    /// `worth` is the independent rows that the series is worth.
    Rotations {
        worth: f64,
    },
}

impl Resampling {
    /// The cost of one product.
    fn cost(self, rows: usize) -> f64 {
        match self {
            Self::Permutations { slots } => 300.0 + slots as f64 * (35.0 + rows as f64 / 25.0),
            Self::Rotations { .. } => 8000.0 + 0.4 * rows as f64,
        }
    }
}

/// About half of what the two-sample default takes on such a table.
fn allowance([x, y]: &[Variable; 2]) -> f64 {
    let rows = x.rows.rows as f64;
    let by_rows = 500_000.0 + 25_000.0 * rows.min(120.0) + 6000.0 * rows.min(5000.0) + 200.0 * rows;
    let by_feature = 40_000.0 + 50.0 * rows + 150.0 * rows.min(2000.0);
    by_rows + (x.features.len() + y.features.len()) as f64 * by_feature
}

/// The most slots that a pairing of these variables should have.
pub(super) fn most_slots(variables: &[Variable; 2]) -> usize {
    let [x, y] = variables.each_ref().map(|variable| count_singles(variable, 0..2) as f64);
    let products = (x * y / SQUARE_SHARE).max(WANTED_PRODUCTS as f64);
    let fits = |&slots: &usize| {
        products * Resampling::Permutations { slots }.cost(variables[0].rows.rows)
            <= allowance(variables)
    };
    SLOTS.into_iter().find(fits).unwrap_or(SLOTS[SLOTS.len() - 1])
}

/// Some functions of each feature. One with two values has only the first.
fn singles<'a>(variable: &'a Variable, functions: Range<usize>) -> impl Iterator<Item = Term> + 'a {
    (0..).zip(&variable.features).flat_map(move |(index, feature)| {
        let end = if feature.is_binary { functions.end.min(1) } else { functions.end };
        (functions.start..end).map(move |place| Term::Single(index, Function::nth(place)))
    })
}

fn count_singles(variable: &Variable, functions: Range<usize>) -> usize {
    singles(variable, functions).count()
}

/// A list of terms, which is written out only if its block is taken.
#[derive(Clone)]
enum Terms {
    Singles(Range<usize>),
    Steps,
    Summaries,
    /// Or the scores, where there are no components.
    Components,
    Products,
    Signs,
    Landmarks {
        band: usize,
        most: usize,
    },
}

impl Terms {
    fn each(&self, variable: &Variable, mut visit: impl FnMut(Term) -> Result<()>) -> Result<()> {
        let factors = &variable.factors;
        let components = variable.components.as_ref().map_or(0, |found| found.count()) as u16;
        match *self {
            Self::Singles(ref functions) => {
                singles(variable, functions.clone()).try_for_each(visit)
            }
            Self::Steps => {
                let features =
                    (0..variable.features.len() as u32).filter(|_| !variable.previous.is_empty());
                features.map(|feature| Term::Single(feature, Function::Step)).try_for_each(visit)
            }
            Self::Summaries => {
                let totals = [Function::Score, Function::Square].map(Term::Total);
                let leading = (0..components).take(LEADING);
                let leading =
                    leading.flat_map(|at| [Term::Component(at), Term::SquaredComponent(at)]);
                totals.into_iter().filter(|_| factors.len() > 1).chain(leading).try_for_each(visit)
            }
            Self::Components if components == 0 => singles(variable, 0..1).try_for_each(visit),
            Self::Components => (0..components).map(Term::Component).try_for_each(visit),
            Self::Products => factors.iter().enumerate().try_for_each(|(at, &second)| {
                let column = |feature: u32| variable.feature(feature).feature.column;
                let others = factors[..at].iter().filter(|&&first| column(first) != column(second));
                others.map(|&first| Term::Product(first, second)).try_for_each(&mut visit)
            }),
            Self::Signs => {
                let sets = if factors.len() <= THREE_SIGNS { 1u16 << factors.len() } else { 0 };
                let most = if factors.len() <= ANY_SIGNS { ANY_SIGNS as u32 } else { 3 };
                let chosen = (0..sets).filter(|bits| (3..=most).contains(&bits.count_ones()));
                chosen.map(Term::Signs).try_for_each(visit)
            }
            Self::Landmarks { band, most } => {
                let count = variable.landmarks.as_ref().map_or(0, |found| found.count().min(most));
                (0..count as u8)
                    .map(|index| Term::Landmark { band: band as u8, index })
                    .try_for_each(visit)
            }
        }
    }

    /// How many there are, at most, and the cost of all their values at one row.
    fn size(&self, variable: &Variable) -> Result<(usize, f64)> {
        let (factors, mut count) = (variable.factors.len(), 0usize);
        if matches!(self, Self::Products) {
            count = factors.saturating_mul(factors.saturating_sub(1)) / 2;
        } else {
            self.each(variable, |_| {
                count += 1;
                Ok(())
            })?;
        }
        let projection = 20.0 + 2.0 * variable.rows.cols as f64;
        let cost = match self {
            Self::Singles(_) => 1.2 * count as f64,
            Self::Steps | Self::Products => 3.0 * count as f64,
            Self::Signs => 5.0 * count as f64,
            Self::Summaries => 3.0 * factors as f64 + projection,
            Self::Components => projection,
            Self::Landmarks { .. } => 50.0 + 2.0 * projection,
        };
        Ok((count, cost))
    }
}

struct Planner<'a> {
    variables: &'a [Variable<'a>; 2],
    resampling: Resampling,
    left: f64,
    blocks: Vec<Block>,
}

impl Planner<'_> {
    /// Takes a block if it costs at most a `share` of what is left, and says whether it did. Its first
    /// terms are those of `side`.
    fn offer(
        &mut self,
        family: Family,
        side: usize,
        mut terms: [Terms; 2],
        rows: usize,
        share: f64,
    ) -> Result<bool> {
        terms.rotate_left(side);
        let (x, y) = (terms[0].size(&self.variables[0])?, terms[1].size(&self.variables[1])?);
        let products = x.0.min(y.0) as f64 * padded(x.0.max(y.0)) as f64;
        let cost = products * self.resampling.cost(rows) + (x.1 + y.1) * rows as f64;
        if products == 0.0 {
            return Ok(true);
        } else if share.is_finite() && cost > share * self.left {
            return Ok(false);
        }
        let mut lists = [Vec::new(), Vec::new()];
        for (side, list) in lists.iter_mut().enumerate() {
            terms[side].each(&self.variables[side], |term| push(list, term))?;
        }
        self.left = (self.left - cost).max(LEAST_LEFT * self.left);
        push(&mut self.blocks, Block { family, terms: lists, rows }).map(|()| true)
    }

    /// Takes the first of some blocks that fits on all rows, or else the first that does on fewer.
    fn offer_first(&mut self, family: Family, side: usize, choices: &[[Terms; 2]]) -> Result<()> {
        let rows = self.variables[0].rows.rows;
        let can_thin =
            rows > FEWER_ROWS && matches!(self.resampling, Resampling::Permutations { .. });
        for rows in [rows].into_iter().chain(can_thin.then_some(FEWER_ROWS)) {
            for terms in choices {
                if self.offer(family, side, terms.clone(), rows, BLOCK_SHARE)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Crosses the first functions of all features, and returns how many. The scores always are.
    fn square(&mut self, most: usize) -> Result<usize> {
        let rows = self.variables[0].rows.rows;
        for count in SQUARES.map(|count| count.min(most)) {
            let terms = [Terms::Singles(0..count), Terms::Singles(0..count)];
            if self.offer(Family::Singles, 0, terms, rows, SQUARE_SHARE)? {
                return Ok(count);
            }
        }
        self.offer(
            Family::Singles,
            0,
            [Terms::Singles(0..1), Terms::Singles(0..1)],
            rows,
            f64::INFINITY,
        )?;
        Ok(1)
    }

    /// Crosses further functions of each side with the other's first.
    fn strips(&mut self, crossed: usize, most: usize) -> Result<()> {
        let ends = STRIPS.into_iter().map(|end| end.min(most)).filter(|&end| end > crossed);
        let widths = ends.flat_map(|end| [crossed.min(2), 1].map(|width| (end, width)));
        let choices = collected(
            widths.map(|(end, width)| [Terms::Singles(crossed..end), Terms::Singles(0..width)]),
        )?;
        (0..2).try_for_each(|side| self.offer_first(Family::Singles, side, &choices))
    }

    fn joint(&mut self) -> Result<()> {
        use Terms::{Components, Landmarks, Singles, Summaries};
        self.offer_first(Family::Summaries, 0, &[[Summaries, Summaries]])?;
        if self.variables.iter().any(|variable| variable.components.is_some()) {
            self.offer_first(Family::Components, 0, &[[Components, Components]])?;
        }
        for side in 0..2 {
            self.offer_first(
                Family::Summaries,
                side,
                &[[Summaries, Singles(0..2)], [Summaries, Singles(0..1)]],
            )?;
        }
        for band in 0..BANDS.len() {
            let choices =
                [32, 16, 8].map(|most| [Landmarks { band, most }, Landmarks { band, most }]);
            self.offer_first(Family::Landmarks, 0, &choices)?;
        }
        for (family, terms) in [(Family::Products, Terms::Products), (Family::Signs, Terms::Signs)]
        {
            (0..2).try_for_each(|side| {
                self.offer_first(family, side, &[[terms.clone(), Singles(0..1)]])
            })?;
        }
        Ok(())
    }
}

pub(super) fn blocks<'a>(
    variables: &'a [Variable<'a>; 2],
    resampling: Resampling,
) -> Result<Vec<Block>> {
    let mut planner =
        Planner { variables, resampling, left: allowance(variables), blocks: Vec::new() };
    let (functions, joint) = match resampling {
        Resampling::Permutations { .. } => {
            (Function::up_to(variables[0].rows.rows / ROWS_PER_WAVE), true)
        }
        Resampling::Rotations { worth } => {
            let functions = ((worth / WORTH_PER_FUNCTION) as usize).max(1);
            (functions, functions >= FUNCTIONS_BEFORE_JOINT)
        }
    };
    let crossed = planner.square(functions)?;
    planner.offer(
        Family::Singles,
        0,
        [Terms::Steps, Terms::Steps],
        variables[0].rows.rows,
        f64::INFINITY,
    )?;
    if joint {
        planner.joint()?;
    }
    planner.strips(crossed, functions)?;
    Ok(planner.blocks)
}
