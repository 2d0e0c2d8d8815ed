//! Splitting one table into samples, by the labels in a column.

use super::cells::{Cells, Contents, Table, word_cell, word_index};
use super::choice::Choice;
use super::dialect::Dialect;
use super::labels::code;
use super::names::split_names;
use super::refusal::{Refusal, Result};
use super::spelling::{label_key, tidy_label};
use crate::error::ErrorKind;
use crate::limits;
use crate::runtime::buffer::{collected, filled, push, reserved, try_collected};
use crate::text::{counted, listed, quoted};
use alloc::{format, string::String, vec::Vec};

/// Doses, years and chains seldom have more values than this, and measurements seldom fewer.
const NUMBERED_GROUPS: usize = 20;

/// The samples of one table.
pub(super) struct Split<'a> {
    pub tables: Vec<Table<'a>>,
    pub labels: Vec<String>,
    /// The sample of each of their rows, in the table's order.
    pub order: Vec<u32>,
}

/// The column that says which sample each row is in, once it is coded.
struct Labelling<'t, 'a> {
    table: &'t Table<'a>,
    column: usize,
    levels: &'t [String],
    /// The rows with each level.
    counts: &'t [usize],
    dialect: &'t dyn Dialect,
}

impl<'a> Table<'a> {
    /// Splits the rows by their label in the column `by`.
    pub(super) fn split(
        mut self,
        by: &str,
        choice: &Choice,
        dialect: &dyn Dialect,
    ) -> Result<Split<'a>> {
        let column = self.require(by)?;
        self.check_readable(column, dialect)?;
        let levels = &code(&mut [(&mut self, column)], choice.letter_case, dialect)?;
        let counts = &mut filled(levels.len(), 0)?;
        self.levels(column).for_each(|level| counts[level] += 1);
        let labelling = Labelling { table: &self, column, levels, counts, dialect };
        let chosen = labelling.choose(&choice.groups)?;

        let mut group_of = filled(levels.len(), None)?;
        chosen.iter().enumerate().for_each(|(group, &level)| group_of[level] = Some(group));
        let unlabelled = self.rows - counts.iter().sum::<usize>();
        if unlabelled > 0 {
            let rows = counted(unlabelled, "row");
            self.notes.push(format!("passed over {rows} with no {}", quoted(by)));
        }
        let others = levels.iter().zip(&group_of).filter(|level| level.1.is_none());
        let others = listed(others.map(|level| quoted(level.0)));
        self.notes
            .extend((!others.is_empty()).then(|| format!("passed over the rows of {others}")));

        let sizes = collected(chosen.iter().map(|&level| counts[level]))?;
        let group_of = |cell: f64| if cell.is_nan() { None } else { group_of[cell as usize] };
        let order = collected(self.column(column).filter_map(group_of).map(|group| group as u32))?;
        let labels = collected(chosen.iter().map(|&level| levels[level].clone()))?;
        Ok(Split { tables: self.deal(&sizes, |row| group_of(row[column]))?, labels, order })
    }

    /// The level of each row that has one, in a coded column.
    fn levels(&self, column: usize) -> impl Iterator<Item = usize> {
        self.column(column).filter(|cell| !cell.is_nan()).map(|cell| cell as usize)
    }

    /// Tables of these `sizes`. The later groups move out, and the first closes up where it is.
    fn deal(
        mut self,
        sizes: &[usize],
        group_of: impl Fn(&[f64]) -> Option<usize>,
    ) -> Result<Vec<Self>> {
        let width = self.width();
        let room = |&rows: &usize| Ok((reserved(rows * width)?, reserved(rows)?));
        let mut later: Vec<(Vec<f64>, Vec<u32>)> = try_collected(sizes[1..].iter().map(room))?;
        let numbers = collected((0..self.rows).map(|row| self.row_number(row) as u32))?;
        self.keep_rows(|index, row| {
            let group = group_of(row);
            if let Some(group @ 1..) = group {
                later[group - 1].0.extend_from_slice(row);
                later[group - 1].1.push(numbers[index]);
            }
            group == Some(0)
        })?;

        let mut tables = reserved(sizes.len())?;
        for (cells, numbers) in later {
            let wordless = |own: &Contents| Contents {
                kind: own.kind,
                words: Vec::new(),
                unit: own.unit.clone(),
            };
            tables.push(Self {
                source: self.source.clone(),
                notes: Vec::new(),
                names: self.names.clone(),
                contents: collected(self.contents.iter().map(wordless))?,
                positions: self.positions.clone(),
                cells: Cells::Own(cells),
                rows: numbers.len(),
                numbers: Some(numbers),
                noun: self.noun,
            });
        }
        (0..width).try_for_each(|column| self.deal_words(column, &mut tables))?;
        tables.insert(0, self);
        Ok(tables)
    }

    /// Gives each group the words that it uses. A copy of all for each would not take linear time.
    fn deal_words(&self, column: usize, groups: &mut [Self]) -> Result<()> {
        let (words, width) = (self.words(column), self.width());
        if words.is_empty() {
            return Ok(());
        }
        // For each word, the last group that used it, and its index there.
        let mut last_use = filled(words.len(), (usize::MAX, 0))?;
        for (group, table) in groups.iter_mut().enumerate() {
            let mut own = Vec::new();
            for cell in table.cells_mut()?.iter_mut().skip(column).step_by(width) {
                let Some(word) = word_index(*cell) else { continue };
                if last_use[word].0 != group {
                    last_use[word] = (group, own.len());
                    push(&mut own, words[word].clone())?;
                }
                *cell = word_cell(last_use[word].1);
            }
            table.contents[column].words = own;
        }
        Ok(())
    }
}

impl Labelling<'_, '_> {
    fn refusal(&self, cause: String) -> Refusal {
        self.table.refusal(ErrorKind::Value, None, Some(self.column), cause)
    }

    fn all(&self) -> String {
        listed(self.levels.iter().map(|level| quoted(level)))
    }

    /// The level of each sample: those that `groups` names or, without any, all as they first occur.
    fn choose(&self, groups: &[String]) -> Result<Vec<usize>> {
        let named = split_names(groups, |group| self.find(group).is_some());
        match (named.len(), self.levels.len()) {
            (_, 0) => Err(self.refusal("every label is missing".into())),
            (0, 1) => {
                Err(self
                    .refusal(format!("two groups are needed, but there is only {}", self.all())))
            }
            (0, _) => self.check_are_groups().and_then(|()| self.as_they_occur()),
            (2..=limits::GROUPS, _) => self.find_each(&named),
            _ => {
                let message = format!(
                    "{} takes from 2 to {} labels, as in {}",
                    self.dialect.option("groups"),
                    limits::GROUPS,
                    self.dialect.setting("groups", "A,B")
                );
                Err(Refusal::new(ErrorKind::Option, "groups", message))
            }
        }
    }

    fn find(&self, group: &str) -> Option<usize> {
        let (tidy, key) = (tidy_label(group), label_key(group));
        let exact = self.levels.iter().position(|level| *level == tidy);
        exact.or_else(|| self.levels.iter().position(|level| label_key(level) == key))
    }

    fn find_each(&self, named: &[&str]) -> Result<Vec<usize>> {
        let mut chosen = Vec::new();
        for group in named {
            let Some(level) = self.find(group) else {
                let (group, all) = (quoted(group), self.all());
                return Err(
                    self.refusal(format!("there is no group {group}; the groups are {all}"))
                );
            };
            if let Some(earlier) = chosen.iter().position(|&other| other == level) {
                return Err(self.refusal(format!(
                    "{} and {} are the same group; if their letter case tells them apart, pass {}",
                    quoted(named[earlier]),
                    quoted(group),
                    self.dialect.setting("letter_case", "keep")
                )));
            }
            chosen.push(level);
        }
        Ok(chosen)
    }

    fn as_they_occur(&self) -> Result<Vec<usize>> {
        let mut seen = filled(self.levels.len(), false)?;
        let is_new = |&level: &usize| !core::mem::replace(&mut seen[level], true);
        Ok(self.table.levels(self.column).filter(is_new).collect())
    }

    /// Refuses a key or a measurement. A group of one row cannot be tested anyway, so this only
    /// names the likely cause.
    fn check_are_groups(&self) -> Result<()> {
        let groups = self.levels.len();
        let lone_rows = self.counts.iter().filter(|&&rows| rows == 1).count();
        let are_numbers = || self.levels.iter().all(|level| level.parse::<f64>().is_ok());
        let is_key = groups > 2 && 2 * lone_rows > groups;
        let is_measurement = groups > NUMBERED_GROUPS && lone_rows > 0 && are_numbers();
        let fault = if is_key || is_measurement {
            let by = self.dialect.option("by");
            format!(
                "{lone_rows} of its {groups} values occur only once, so it looks like a key or a measurement; give {by} a column of groups"
            )
        } else if groups > limits::GROUPS {
            format!("there are {groups} groups, and the limit is {}; join some", limits::GROUPS)
        } else {
            return Ok(());
        };
        let example = self.dialect.setting("groups", "A,B");
        Err(self.refusal(format!("{fault}, or choose among them with {example}")))
    }
}
