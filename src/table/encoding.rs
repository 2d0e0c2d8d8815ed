//! Choosing the features of a table from its pooled rows. Labels play no part, so permutation
//! tests stay exact.

use super::feature::{Feature, STRIP, encode};
use super::sample::{Column, Sample};
pub(crate) use super::survey::Pool;
use super::survey::{Survey, centre_and_spread, survey};
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::numeric::matrix::Matrix;
use crate::runtime::buffer::{collected, push, reserved};
use crate::runtime::random::Purpose;
use crate::runtime::workers::{Run, Stage, Tasks};
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// How columns are scaled. They are always centred.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scale {
    /// Each column is divided by a robust standard deviation of the pooled rows.
    #[default]
    Pooled,
    /// Columns keep their units.
    None,
}

/// How a column was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reading {
    /// As numbers.
    Numeric,
    /// As categories.
    Categorical {
        /// The levels that occur.
        levels: usize,
    },
    /// Left out, since it never changes.
    Constant,
    /// Left out, since nearly every row has a label of its own.
    Identifier,
}

impl Reading {
    /// A few words for a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Numeric => "numeric",
            Self::Categorical { .. } => "categorical",
            Self::Constant => "constant",
            Self::Identifier => "identifier",
        }
    }
}

/// What the method needs of the features.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coding {
    /// Anything goes: missing cells, categories, and bending of wild values.
    Table,
    /// One linear feature for each column, so that a model's scores can be scaled to match.
    Linear,
    /// One feature for each column, all on one scale, since filters slide from pixel to pixel.
    /// A missing pixel takes the mean of all pixels.
    Pixels,
}

#[derive(Clone, Copy)]
pub(crate) struct ColumnCoding {
    pub reading: Reading,
    pub missing: usize,
    /// The robust standard deviation of a numeric column that varies, in its own units.
    pub spread: f64,
    /// The value of a constant column.
    constant: f64,
}

pub(crate) struct Encoding {
    pub features: Vec<Feature>,
    pub columns: Vec<ColumnCoding>,
    /// A length between prepared rows is this many of the units that results are reported in.
    pub unit: f64,
}

/// Rows that decide each column's centre and spread.
const SCALING_ROWS: usize = 1024;
/// Cells that decide the one centre and spread of an image's pixels.
pub(crate) const SCALING_CELLS: usize = 1 << 14;
/// Robust standard deviations past which values are bent, under each kind of scaling.
const POOLED_KNEE: f64 = 6.0;
const UNSCALED_KNEE: f64 = 1e4;
/// Only keeps squares and their sums finite in f32.
pub(crate) const LINEAR_KNEE: f64 = 1e12;
/// The most frequent levels get indicators of their own; the rest are one group.
const CODED_LEVELS: usize = 256;
const IDENTIFIER_SHARE: f64 = 0.9;

impl Encoding {
    #[inline(always)] // So that firmware, which describes no columns, holds none of their checks.
    pub fn fit(
        run: &Run,
        pool: Pool,
        columns: &[Column],
        scale: Scale,
        coding: Coding,
    ) -> Result<Self> {
        if !columns.is_empty() {
            check_columns(pool, columns, coding)?;
        }
        Self::fit_checked(run, pool, columns, scale, coding)
    }

    fn fit_checked(
        run: &Run,
        pool: Pool,
        columns: &[Column],
        scale: Scale,
        coding: Coding,
    ) -> Result<Self> {
        let (rows, linear) = (pool.rows(), coding == Coding::Linear);
        let surveys = survey(run, pool, columns, !linear)?;
        let chosen = run.stream(Purpose::Scaling, 0).subset(rows, SCALING_ROWS)?;
        let tasks =
            Tasks { stage: Stage::Preparing, count: surveys.len(), cost: 200 * chosen.len() };
        let mut measures = run.map(tasks, |_, column| match &surveys[column] {
            Survey { level_counts: None, varies: true, .. } => {
                centre_and_spread(pool, column, &chosen).map(Some)
            }
            _ => Ok(None),
        })?;
        let pixels = cfg!(feature = "conv") && coding == Coding::Pixels;
        if pixels {
            let common = measure_pixels(run, pool, &measures)?;
            measures.fill(Some(common));
        }
        let widest = measures.iter().flatten().fold(0.0, |widest, m| m.1.max(widest));
        // Unscaled data keeps its units unless f32 could not hold its squares comfortably.
        let extreme = scale == Scale::None && widest > 0.0 && !(1e-4..=1e4).contains(&widest);
        let unit = if extreme { widest } else { 1.0 };

        let mut encoding = Self { features: Vec::new(), columns: reserved(surveys.len())?, unit };
        for (column, (survey, measure)) in (0..).zip(surveys.iter().zip(measures)) {
            let before = encoding.features.len();
            let mut reading = Reading::Numeric;
            if let Some(counts) = &survey.level_counts {
                reading = encoding.add_levels(column, counts, rows - survey.missing)?;
            } else if let Some((centre, spread)) =
                measure.or(linear.then_some((survey.example, 1.0)))
            {
                let (divisor, knee) = match scale {
                    Scale::Pooled => (spread, POOLED_KNEE),
                    Scale::None => (unit, UNSCALED_KNEE * (widest / unit)),
                };
                let (factor, knee) = (1.0 / divisor, if linear { LINEAR_KNEE } else { knee });
                let feature = Feature { column, role: Feature::VALUE, centre, factor, knee };
                push(&mut encoding.features, feature)?;
            }
            // A lone missing cell is no evidence, though it could look rare in a small sample.
            if (2..rows).contains(&survey.missing) && reading != Reading::Identifier && !pixels {
                encoding.add_indicator(
                    column,
                    Feature::MISSING,
                    survey.missing as f64 / rows as f64,
                )?;
            }
            if encoding.features.len() == before && reading != Reading::Identifier {
                reading = Reading::Constant;
            }
            let (missing, constant) = (survey.missing, survey.example);
            encoding.columns.push(ColumnCoding {
                reading,
                missing,
                spread: measure.map_or(0.0, |found| found.1),
                constant,
            });
        }
        if encoding.features.is_empty() {
            // Nothing varies. A feature that is always 0 lets every method find just that.
            let nothing =
                Feature { column: 0, role: Feature::MISSING, centre: 0.0, factor: 0.0, knee: 1.0 };
            push(&mut encoding.features, nothing)?;
        }
        Ok(encoding)
    }

    fn add_indicator(&mut self, column: u32, role: u32, centre: f64) -> Result<()> {
        push(&mut self.features, Feature { column, role, centre, factor: 1.0, knee: 1.0 })
    }

    fn add_levels(&mut self, column: u32, counts: &[u32], present: usize) -> Result<Reading> {
        let mut occurring = collected(counts.iter().copied().filter(|&count| count > 0))?;
        let levels = occurring.len();
        if levels > 2 && levels as f64 > IDENTIFIER_SHARE * present as f64 {
            return Ok(Reading::Identifier);
        }
        // Levels tied at the cut are all left out: their order may follow the labels.
        occurring.sort_unstable();
        let cut = levels.checked_sub(CODED_LEVELS + 1).map_or(0, |rank| occurring[rank]);
        if levels > 1 {
            for (role, &count) in (Feature::FIRST_LEVEL..).zip(counts).filter(|l| *l.1 > cut) {
                self.add_indicator(column, role, f64::from(count) / present as f64)?;
            }
        }
        Ok(if levels > 1 && cut == occurring[levels - 1] {
            Reading::Identifier
        } else {
            Reading::Categorical { levels }
        })
    }

    /// The features of every row of the pool, packed.
    pub fn encode(&self, run: &Run, pool: Pool) -> Result<Matrix> {
        let (features, width) = (&self.features, self.features.len());
        let mut rows = Matrix::packed(pool.rows(), width)?;
        let mut rest = rows.data_mut();
        for &named in pool.0 {
            let (count, chunk) =
                (named.1.rows(), ((1 << 15) / width).max(STRIP).min(named.1.rows()));
            let range = |task: usize| task * chunk..count.min((task + 1) * chunk);
            let tasks = Tasks {
                stage: Stage::Preparing,
                count: count.div_ceil(chunk.max(1)),
                cost: 50 * chunk * width,
            };
            let work = |run: &Run, out: &mut Matrix, task| {
                encode(run.isa, features, named, range(task), out.target())
            };
            run.fold(
                tasks,
                || Matrix::packed(chunk, width),
                work,
                |done, task| {
                    let length = range(task).len() * width;
                    rest.split_off_mut(..length)
                        .unwrap_or_default()
                        .copy_from_slice(&done.data()[..length]);
                    ControlFlow::Continue(())
                },
            )?;
        }
        Ok(rows)
    }

    /// Points that the caller gave in the data's units, such as test locations. They must have
    /// `columns` columns, among which this table's start at `first`.
    pub fn encode_points(
        &self,
        run: &Run,
        argument: &'static str,
        points: Sample,
        first: usize,
        columns: usize,
    ) -> Result<Matrix> {
        if points.columns() != columns {
            let error = Error::new(ErrorKind::Shape, "there are {} columns, but the data has {}");
            return Err(error.with([points.columns(), columns]).about(argument));
        }
        check_finite(run, argument, points)?;
        self.encode(run, Pool(&[(argument, points.column_range(first, self.columns.len()))]))
    }

    /// A prepared point in the caller's units. A category is the level it lies nearest to.
    pub fn restore(&self, point: &[f32]) -> Result<Vec<f64>> {
        let kept =
            |c: &ColumnCoding| if c.reading == Reading::Identifier { f64::NAN } else { c.constant };
        let mut cells = collected(self.columns.iter().map(kept))?;
        let mut nearest = (u32::MAX, 0.0);
        for (feature, &value) in self.features.iter().zip(point) {
            let (cell, share) =
                (&mut cells[feature.column as usize], f64::from(value) + feature.centre);
            if feature.role == Feature::VALUE {
                *cell = feature.restore(value);
            } else if feature.role >= Feature::FIRST_LEVEL
                && (nearest.0 != feature.column || share > nearest.1)
            {
                nearest = (feature.column, share);
                *cell = (feature.role - Feature::FIRST_LEVEL).into();
            }
        }
        Ok(cells)
    }
}

/// The centre and spread of all cells taken together, given the `measures` of each column.
fn measure_pixels(run: &Run, pool: Pool, measures: &[Option<(f64, f64)>]) -> Result<(f64, f64)> {
    let mut stream = run.stream(Purpose::Scaling, 1);
    let draw = |_| pool.get(stream.below(pool.rows()), stream.below(pool.columns()));
    let cells = collected((0..SCALING_CELLS).map(draw).filter(|cell| !cell.is_nan()))?;
    if cells.iter().any(|&cell| cell != cells[0]) {
        let every = collected(0..cells.len() as u32)?;
        return centre_and_spread(Pool(&[("x", Sample::from_column(&cells))]), 0, &every);
    }
    // The images are almost blank, so only the pixels that vary can give a scale.
    let (centre, spread) = measures.iter().flatten().next().copied().unwrap_or((0.0, 1.0));
    Ok((cells.first().copied().unwrap_or(centre), spread))
}

/// Refuses a sample with a missing or infinite cell.
pub(crate) fn check_finite(run: &Run, argument: &'static str, sample: Sample) -> Result<()> {
    survey(run, Pool(&[(argument, sample)]), &[], false).map(drop)
}

fn check_columns(pool: Pool, columns: &[Column], coding: Coding) -> Result<()> {
    let most_levels = columns.iter().filter_map(|column| Some(column.levels?.len())).max();
    let error = if columns.len() != pool.columns() {
        Error::new(ErrorKind::Shape, "{} columns are described, but the data has {}")
            .with([columns.len(), pool.columns()])
    } else if most_levels.is_some() && coding == Coding::Linear {
        Error::new(ErrorKind::Option, "a model with a density cannot have categorical columns")
    } else if most_levels.is_some() && coding == Coding::Pixels {
        Error::new(ErrorKind::Option, "an image cannot have categorical columns")
    } else if most_levels > Some(limits::CATEGORIES) {
        Error::new(ErrorKind::Limit, "a column has {} levels, and the limit is {}")
            .with([most_levels.unwrap_or(0), limits::CATEGORIES])
    } else {
        return Ok(());
    };
    Err(error.about("columns"))
}
