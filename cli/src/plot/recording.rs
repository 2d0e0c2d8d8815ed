//! What is kept of a stream for its picture, in memory that does not grow with its rows.
//!
//! The rows fall into *slices* of equal length. When there are too many, each two become one.

use samedist::monitor::{Monitor, Moved, Movement};
use samedist::table::Field;

/// So a long stream has a slice or two for each pixel.
const MOST_SLICES: usize = 2048;
/// Over all columns and slices: 64 MiB. A table of over 1,024 columns gets fewer slices.
const MOST_TRACES: usize = 1 << 21;
/// Alarms whose lines are kept.
const QUOTED: usize = 12;
/// The bit of [`Trace::labels`] for a label that is new, or comes too late to have its own.
pub const OTHER_LABEL: usize = u64::BITS as usize - 1;

/// One column, or the score, over one slice.
#[derive(Clone, Copy)]
pub struct Trace {
    low: f64,
    high: f64,
    /// A bit for each label that occurred.
    pub labels: u64,
    pub has_gap: bool,
    pub is_changed: bool,
    /// What the first alarm that it raised here said.
    pub alarm: Option<Movement>,
}

impl Trace {
    const EMPTY: Self = Self {
        low: f64::INFINITY,
        high: f64::NEG_INFINITY,
        labels: 0,
        has_gap: false,
        is_changed: false,
        alarm: None,
    };

    /// Its lowest and highest value, if it has any.
    pub fn extremes(&self) -> Option<[f64; 2]> {
        (self.low <= self.high).then_some([self.low, self.high])
    }

    fn take(&mut self, value: f64) {
        (self.low, self.high) = (self.low.min(value), self.high.max(value));
        self.has_gap |= value.is_nan();
    }

    fn join(&mut self, later: &Self) {
        (self.low, self.high) = (self.low.min(later.low), self.high.max(later.high));
        self.labels |= later.labels;
        self.has_gap |= later.has_gap;
        self.is_changed |= later.is_changed;
        self.alarm = self.alarm.or(later.alarm);
    }
}

pub struct Slice {
    /// Its gaps are the rows that were passed over.
    pub score: Trace,
    pub columns: Vec<Trace>,
    pub has_alarm: bool,
}

pub struct Recording {
    pub slices: Vec<Slice>,
    pub rows_per_slice: usize,
    /// What was printed for each of the first alarms.
    pub quoted: Vec<String>,
    /// The columns that raised an alarm, in the order in which they first did.
    pub alarmed: indexmap::IndexSet<usize>,
    have_labels: Vec<bool>,
}

impl Recording {
    pub fn new(fields: &[Field]) -> Self {
        let have_labels = fields.iter().map(Field::has_labels).collect();
        let (slices, quoted, alarmed) = Default::default();
        Self { slices, rows_per_slice: 1, quoted, alarmed, have_labels }
    }

    /// Notes a row that the monitor has just taken. Rows count from 1.
    pub fn take(&mut self, row: usize, cells: &[f64], monitor: &Monitor) {
        let index = self.reach(row);
        let Slice { score, columns, .. } = &mut self.slices[index];
        for ((trace, &cell), &has_labels) in columns.iter_mut().zip(cells).zip(&self.have_labels) {
            trace.take(cell);
            if has_labels && !cell.is_nan() {
                let bit = if cell < 0.0 { OTHER_LABEL } else { OTHER_LABEL.min(cell as usize) };
                trace.labels |= 1 << bit;
            }
        }
        score.take(monitor.score().into());
        if monitor.is_changed() {
            score.is_changed = true;
            monitor.moved().for_each(|moved| columns[moved.column].is_changed = true);
        }
    }

    pub fn pass_over(&mut self, row: usize) {
        let index = self.reach(row);
        self.slices[index].score.has_gap = true;
    }

    pub fn alarm(&mut self, row: usize, changes: &[Moved], score: f32, line: &str) {
        let index = self.reach(row);
        let slice = &mut self.slices[index];
        slice.has_alarm = true;
        slice.score.take(score.into());
        for moved in changes {
            slice.columns[moved.column].alarm.get_or_insert(moved.movement);
            self.alarmed.insert(moved.column);
        }
        if self.quoted.len() < QUOTED {
            self.quoted.push(line.into());
        }
    }

    /// The index of a row's slice, which is made if need be.
    fn reach(&mut self, row: usize) -> usize {
        let width = self.have_labels.len();
        let most_slices = (MOST_TRACES / width).clamp(2, MOST_SLICES);
        while row > most_slices * self.rows_per_slice {
            self.halve();
        }
        let index = (row - 1) / self.rows_per_slice;
        while self.slices.len() <= index {
            let columns = vec![Trace::EMPTY; width];
            self.slices.push(Slice { score: Trace::EMPTY, columns, has_alarm: false });
        }
        index
    }

    fn halve(&mut self) {
        let mut slices = std::mem::take(&mut self.slices).into_iter();
        while let Some(mut slice) = slices.next() {
            if let Some(later) = slices.next() {
                slice.score.join(&later.score);
                slice.columns.iter_mut().zip(&later.columns).for_each(|(one, next)| one.join(next));
                slice.has_alarm |= later.has_alarm;
            }
            self.slices.push(slice);
        }
        self.rows_per_slice *= 2;
    }
}
