//! Taking a reference a row at a time, in memory that the caller lends.

use super::fences::{Bulk, reading};
use super::limits::Aim;
use super::relation::Kept;
use super::scale::{self, VOTERS};
use super::shape::shape;
use super::tally::Tally;
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::monitor::cycle::{self, Cycle};
use crate::monitor::model::Settings;
use crate::monitor::row::Row;
use crate::monitor::series::{LONGEST_PERIOD, Norms, Series, Source};
use crate::monitor::track::{Track, value_at};
use crate::table::sample::Number;
use crate::witness::container::{self, Content, lent};
use bytemuck::{bytes_of, cast_slice, cast_slice_mut};

/// Fewer rows would leave most channels with no limit at all.
pub(crate) const FEWEST_ROWS: usize = 100;
/// An alarm takes about this many rows to settle, so shorter run lengths would mean little.
pub(crate) const SHORTEST_RUN: usize = 100;
/// There may be this many relations, or one for every two columns. Each costs as much as a column.
const FEW_RELATIONS: usize = 4;
/// The bytes of the saved form that name no column: its kind, and the length of its name.
const UNNAMED: usize = 8;

/// What a [`Calibrator`] will be given, and what is asked of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Course {
    /// The columns of each row. All are numbers.
    pub columns: usize,
    /// The rows of the reference, at least 100.
    pub rows: usize,
    /// The most rows to hold at once, at least 100. If the reference is no longer, all of it serves
    /// for everything. Otherwise this many, or half if that is less, give the cycles, predictions and
    /// relations, and the rest set the limits. A cycle is found if two whole ones are kept.
    pub kept_rows: usize,
    /// The mean number of rows between false alarms, at least 100.
    pub run_length: usize,
}

/// Where the parts of the working memory lie, in numbers.
#[derive(Clone, Copy)]
struct Layout {
    /// The columns' own series, and those with all the relations that there may be.
    own: usize,
    most: usize,
    kept: usize,
    /// Room for the state of all cycles, and of the longest one.
    cycles: usize,
    ring: usize,
    /// Where the tracks start. They take the kept rows' place, unless those are run over again.
    running: usize,
    numbers: usize,
}

impl Course {
    /// The bytes to lend to [`Calibrator::new`].
    pub fn memory_size(&self) -> Result<usize> {
        let ranges = [
            ("columns", self.columns, 1, limits::COLUMNS),
            ("kept_rows", self.kept_rows, FEWEST_ROWS, limits::ROWS),
            ("run_length", self.run_length, SHORTEST_RUN, limits::ROWS),
            ("rows", self.rows, 0, limits::ROWS),
        ];
        for (name, count, least, most) in ranges {
            if !(least..=most).contains(&count) {
                let kind = if count < least { ErrorKind::Option } else { ErrorKind::Limit };
                let error = Error::new(kind, "must be from {} to {}, but is {}");
                return Err(error.with([least, most, count]).about(name));
            }
        }
        if self.rows < FEWEST_ROWS {
            let template = "a monitor needs at least {} rows, and there are {}";
            let error = Error::new(ErrorKind::TooFewRows, template);
            return Err(error.with([FEWEST_ROWS, self.rows]).about("reference"));
        }
        Ok(self.memory_for(self.columns))
    }

    /// For this many series of the columns' own. It saturates, and is then never lent.
    pub(crate) fn memory_for(&self, own: usize) -> usize {
        let layout = self.layout(own);
        let numbers = layout.numbers.saturating_mul(size_of::<f32>());
        numbers.saturating_add(layout.most.saturating_mul(size_of::<Series>())).saturating_add(7)
            & !7
    }

    fn layout(&self, own: usize) -> Layout {
        let replayed = self.rows <= self.kept_rows;
        let kept = if replayed { self.rows } else { self.kept_rows.min(self.rows / 2) };
        let most = own + (self.columns - 1).min(FEW_RELATIONS.max(self.columns / 2));
        let ring = cycle::state_len(LONGEST_PERIOD.min((kept / 2 + 1) as f32));
        let cycles = own.saturating_mul(ring);
        // The kept rows, a column of scratch, and one cycle to try.
        let learning = kept.saturating_mul(own + 1).saturating_add(ring);
        let running = if replayed { kept.saturating_mul(own) } else { 0 };
        let each = (size_of::<Track>() + size_of::<Tally>()) / size_of::<f32>();
        let watching = running.saturating_add(most.saturating_mul(each)).saturating_add(cycles);
        // That is always room for the saved form too, as a track and a tally outweigh a series.
        const { assert!(size_of::<Track>() + size_of::<Tally>() > size_of::<Series>() + 128) };
        Layout { own, most, kept, cycles, ring, running, numbers: learning.max(watching) }
    }
}

/// Makes a monitor from reference rows that come one at a time, with no heap.
///
/// Given the same rows, `calibrate` makes just the same model, on any processor.
pub struct Calibrator<'a> {
    course: Course,
    layout: Layout,
    rows: usize,
    /// How many of `series` are in use.
    count: usize,
    series: &'a mut [Series],
    work: &'a mut [f32],
}

/// The lent memory, once the series are running.
struct Parts<'a> {
    all: &'a mut [Series],
    /// The kept rows, if they are to be run over again.
    kept: &'a [f32],
    tracks: &'a mut [Track],
    tallies: &'a mut [Tally],
    cycles: &'a mut [f32],
}

/// Hears how many of how many steps are done, and can cancel.
pub(crate) type Report<'a> = &'a dyn Fn(usize, usize) -> Result<()>;

impl<'a> Calibrator<'a> {
    /// `memory` needs [`Course::memory_size`] bytes, which may hold anything.
    pub fn new(course: Course, memory: &'a mut [u64]) -> Result<Self> {
        course.memory_size()?;
        let source = &|column| Source::new(column as u32, Source::NUMBER);
        Self::of_sources(course, course.columns, source, memory)
    }

    pub(crate) fn of_sources(
        course: Course,
        own: usize,
        source: &dyn Fn(usize) -> Source,
        memory: &'a mut [u64],
    ) -> Result<Self> {
        let layout = course.layout(own);
        let memory = lent("memory", memory, course.memory_for(own) / size_of::<u64>())?;
        memory.fill(0);
        let (series, work) =
            memory.split_at_mut(layout.most * size_of::<Series>() / size_of::<u64>());
        let series: &mut [Series] = cast_slice_mut(series);
        for (index, series) in series[..own].iter_mut().enumerate() {
            series.source = Source { whole: 1, ..source(index) };
        }
        Ok(Self { course, layout, rows: 0, count: own, series, work: cast_slice_mut(work) })
    }

    /// Takes the next row, in which NaN is a missing cell. After an error all is just as it was.
    /// The last of the kept rows takes far longer than the others.
    pub fn add<T: Number>(&mut self, row: &[T]) -> Result<()> {
        Row::of(row, |row| self.take(row, &|_, _| Ok(())))
    }

    /// The rows that are still to come.
    pub fn rows_left(&self) -> usize {
        self.course.rows - self.rows
    }

    pub(crate) fn take(&mut self, row: Row, report: Report) -> Result<()> {
        row.check(self.course.columns, &|_| true)?;
        if self.rows_left() == 0 {
            let template = "all {} rows of the reference have been given";
            return Err(Error::new(ErrorKind::Shape, template).with([self.rows]));
        }
        let Layout { own, kept, .. } = self.layout;
        let mut known = false;
        for (index, series) in self.series[..own].iter_mut().enumerate() {
            let cell = row.cells.cell(series.source.column as usize);
            series.source.whole &= u32::from(cell.is_nan() || f64::from(cell as i32) == cell);
            if self.rows < kept {
                keep(series, cell, &mut self.work[index * kept..][..=self.rows], &mut known);
            }
        }
        self.rows += 1;
        if self.rows == kept {
            self.learn(report)?;
        } else if self.rows > kept {
            self.run(Some(row), 0);
        }
        Ok(())
    }

    /// Gives every series its shape, and starts them running.
    fn learn(&mut self, report: Report) -> Result<()> {
        let Layout { own, kept: rows, cycles: mut room, ring, running, .. } = self.layout;
        let (values, rest) = self.work.split_at_mut(own * rows);
        let (scratch, rest) = rest.split_at_mut(rows);
        let (columns, relations) = self.series.split_at_mut(own);
        let mut learn =
            |series: &mut Series, values: &dyn Fn(usize) -> f32, scratch: &mut [f32]| {
                series.shape =
                    shape(values, series.source.is_label(), scratch, &mut rest[..ring.min(room)]);
                room -= cycle::state_len(series.shape.period);
                series.norms = Norms::UNLIMITED;
            };
        for (index, series) in columns.iter_mut().enumerate() {
            report(index, 2 * own)?;
            scale::conclude(&mut series.source);
            let values = &mut values[index * rows..][..rows];
            let shift = scale::round_origin(&mut series.source);
            values.iter_mut().for_each(|value| *value += shift);
            // Until the limits are set, the range holds what counts as a reading.
            let readings = Bulk::of(&|row| values[row], scratch).readings(values);
            values.iter_mut().for_each(|value| *value = reading(*value, readings));
            learn(series, &|row| values[row], scratch);
            series.norms.range = readings;
        }
        let kept = Kept { series: columns, values, rows };
        let found = kept.relations(relations, scratch, &|done| report(own + done, 2 * own))?;
        for series in &mut relations[..found] {
            let source = series.source;
            learn(series, &|row| source.unexplained(&|at| kept.centred(at, row)), scratch);
        }
        self.count += found;

        self.work[running..].fill(0.0);
        self.parts().tallies.fill(Tally::new());
        for row in 0..if running > 0 { rows } else { 0 } {
            report(row, rows)?;
            self.run(None, row);
        }
        Ok(())
    }

    fn parts(&mut self) -> Parts<'_> {
        let (kept, rest) = self.work.split_at_mut(self.layout.running);
        let (tracks, rest) = rest.split_at_mut(self.count * size_of::<Track>() / size_of::<f32>());
        let (tallies, cycles) =
            rest.split_at_mut(self.count * size_of::<Tally>() / size_of::<f32>());
        let (tracks, tallies) = (cast_slice_mut(tracks), cast_slice_mut(tallies));
        Parts { all: &mut self.series[..self.count], kept, tracks, tallies, cycles }
    }

    /// Runs every series over a new row, or else over the kept row of this index.
    fn run(&mut self, row: Option<Row>, kept_row: usize) {
        let Layout { own, kept: rows, .. } = self.layout;
        let Parts { all, kept, tracks, tallies, mut cycles } = self.parts();
        let (mut known, no_row) = (false, Row { columns: 0, cells: &|_| f64::NAN, single: false });
        for (index, tally) in tallies.iter_mut().enumerate() {
            let value = match row {
                None if index < own => kept[index * rows + kept_row],
                _ => value_at(all, tracks, index, row.unwrap_or(no_row), &mut known),
            };
            // A series that wanders may leave the kept rows' range for good.
            let Series { shape, norms, .. } = &all[index];
            let value = if shape.wanders > 0.0 { value } else { reading(value, norms.range) };
            let cycle = Cycle::take(all[index].shape.period, &mut cycles);
            tally.take(&mut all[index], &mut tracks[index], value, cycle);
        }
    }

    /// Refuses a reference that still has rows to come.
    pub(crate) fn check_complete(&self) -> Result<()> {
        if self.rows_left() > 0 {
            let template = "the reference has had {} of its {} rows";
            let error = Error::new(ErrorKind::TooFewRows, template);
            return Err(error.with([self.rows, self.course.rows]));
        }
        Ok(())
    }

    /// The finished settings and series, and the memory that is now free.
    pub(crate) fn conclude(mut self) -> Result<(Settings, &'a [Series], &'a mut [u8])> {
        self.check_complete()?;
        let Course { columns, run_length, .. } = self.course;
        let aim = Aim::new(run_length, self.count);
        let Parts { all, tallies, .. } = self.parts();
        for (series, tally) in all.iter_mut().zip(tallies) {
            tally.conclude();
            series.norms = aim.norms(series, tally);
        }
        let (columns, run_length) = (columns as u32, run_length as u64);
        let settings = Settings { columns, threshold: aim.threshold(), run_length };
        Ok((settings, &self.series[..self.count], cast_slice_mut(self.work)))
    }

    /// The saved model, once every row has been given. It lies in the lent memory, ready for
    /// [`ModelView::open`](crate::monitor::ModelView::open) or to be written to flash.
    pub fn finish(self) -> Result<&'a [u8]> {
        let (settings, series, free) = self.conclude()?;
        let schema_len = UNNAMED * settings.columns as usize;
        let length = container::length([size_of::<Settings>(), schema_len, size_of_val(series)]);
        let (bytes, rest) = free.split_at_mut(length);
        let schema = &mut rest[..schema_len];
        schema.fill(0);
        container::write(
            Content::Monitor,
            &[bytes_of(&settings), schema, cast_slice(series)],
            bytes,
        );
        container::seal(bytes);
        Ok(bytes)
    }
}

/// Writes the series' value for a cell to the end of `kept`, which starts at the first row.
fn keep(series: &mut Series, cell: f64, kept: &mut [f32], known: &mut bool) {
    let row = kept.len() - 1;
    if series.source.role != Source::NUMBER {
        kept[row] = series.source.value(&|_| cell, known);
    } else if row >= VOTERS {
        scale::follow(&mut series.source, cell);
        kept[row] = series.source.value(&|_| cell, known);
    } else {
        scale::voters(series)[row * size_of::<f64>()..][..size_of::<f64>()]
            .copy_from_slice(bytes_of(&cell));
    }
    if series.source.role == Source::NUMBER && row + 1 == VOTERS {
        let cells: [f64; VOTERS] = bytemuck::pod_read_unaligned(scale::voters(series));
        scale::vote(&mut series.source, cells);
        kept.iter_mut()
            .zip(cells)
            .for_each(|(to, cell)| *to = series.source.value(&|_| cell, known));
    }
}
