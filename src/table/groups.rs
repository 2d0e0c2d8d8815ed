//! Columns that sort rows into groups: the two samples, or clusters.

use super::cells::{Cells, Table};
use super::choice::{Choice, LetterCase};
use super::dialect::Dialect;
use super::labels::code;
use super::names::split_names;
use super::refusal::{Refusal, Result};
use super::spelling::{label_key, tidy_label};
use crate::error::ErrorKind;
use crate::runtime::buffer::{collected, filled, reserved};
use crate::text::{counted, listed, quoted};
use alloc::{format, string::String, vec::Vec};

/// The two samples of one table.
pub(super) struct Split<'a> {
    pub tables: [Table<'a>; 2],
    pub labels: [String; 2],
    /// Whether each of their rows is in Y, in the table's order.
    pub interleaving: Vec<bool>,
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
        let levels = code(&mut [(&mut self, column)], choice.letter_case, dialect)?;
        let chosen = self.two_groups(column, &levels, &choice.groups, dialect)?;

        let mut counts = filled(levels.len(), 0)?;
        self.column(column)
            .filter(|cell| !cell.is_nan())
            .for_each(|cell| counts[cell as usize] += 1);
        let unlabelled = self.rows - counts.iter().sum::<usize>();
        if unlabelled > 0 {
            self.notes.push(format!(
                "passed over {} with no {}",
                counted(unlabelled, "row"),
                quoted(by)
            ));
        }
        let others = (0..levels.len()).filter(|level| !chosen.contains(level));
        let others = listed(others.map(|level| quoted(&levels[level])));
        self.notes
            .extend((!others.is_empty()).then(|| format!("passed over the rows of {others}")));

        // The second group moves out, and the first closes up where it is.
        let ([x_code, y_code], y_rows) = (chosen.map(|level| level as f64), counts[chosen[1]]);
        let in_y = (0..self.rows).zip(self.column(column)).filter(|row| row.1 == y_code);
        let mut numbers = reserved(y_rows)?;
        numbers.extend(in_y.map(|(row, _)| self.row_number(row) as u32));
        let (mut cells, mut interleaving) =
            (reserved(y_rows * self.width())?, reserved(counts[chosen[0]] + y_rows)?);
        self.keep_rows(|_, row| {
            let (in_x, in_y) = (row[column] == x_code, row[column] == y_code);
            if in_y {
                cells.extend_from_slice(row);
            }
            interleaving.extend((in_x || in_y).then_some(in_y));
            in_x
        })?;
        let second = Self {
            source: self.source.clone(),
            notes: Vec::new(),
            names: self.names.clone(),
            contents: self.contents.clone(),
            positions: self.positions.clone(),
            cells: Cells::Own(cells),
            rows: y_rows,
            numbers: Some(numbers),
            noun: self.noun,
        };
        Ok(Split {
            tables: [self, second],
            labels: chosen.map(|level| levels[level].clone()),
            interleaving,
        })
    }

    /// The levels of X and Y. Without `groups`, there must be two, and the first to occur is X.
    fn two_groups(
        &self,
        column: usize,
        levels: &[String],
        groups: &[String],
        dialect: &dyn Dialect,
    ) -> Result<[usize; 2]> {
        let refuse = |cause: String| self.refusal(ErrorKind::Value, None, Some(column), cause);
        let misuse = |cause: &str| {
            Refusal::new(
                ErrorKind::Option,
                "groups",
                format!("{} {cause}", dialect.option("groups")),
            )
        };
        let (all, example) =
            (listed(levels.iter().map(|level| quoted(level))), dialect.setting("groups", "A,B"));
        let find = |group: &str| {
            let (tidy, key) = (tidy_label(group), label_key(group));
            levels
                .iter()
                .position(|level| *level == tidy)
                .or_else(|| levels.iter().position(|level| label_key(level) == key))
        };
        let require = |group| {
            find(group).ok_or_else(|| {
                refuse(format!("there is no group {}; the groups are {all}", quoted(group)))
            })
        };
        match (&split_names(groups, |group| find(group).is_some())[..], levels.len()) {
            (_, 0) => Err(refuse("every label is missing".into())),
            (&[x, y], _) if require(x)? == require(y)? => {
                let keep = dialect.setting("letter_case", "keep");
                Err(refuse(format!(
                    "{} and {} are the same group; if their letter case tells them apart, pass {keep}",
                    quoted(x),
                    quoted(y)
                )))
            }
            (&[x, y], _) => Ok([require(x)?, require(y)?]),
            ([], 1) => Err(refuse(format!("two groups are needed, but there is only {all}"))),
            ([], 2) => {
                let first = self.column(column).find(|cell| !cell.is_nan()).unwrap_or(0.0) as usize;
                Ok([first, 1 - first])
            }
            ([], count) => {
                Err(refuse(format!("there are {count} groups ({all}); choose two with {example}")))
            }
            _ => Err(misuse(&format!("takes two labels, as in {example}"))),
        }
    }

    /// A number for each row's label in one column, which is left holding those numbers.
    pub(crate) fn take_clusters(
        &mut self,
        column: usize,
        letter_case: Option<LetterCase>,
        dialect: &dyn Dialect,
    ) -> Result<Vec<u64>> {
        self.check_readable(column, dialect)?;
        // A program's identifiers are exact.
        let letter_case = letter_case.or(self.is_typed().then_some(LetterCase::Keep));
        code(&mut [(self, column)], letter_case, dialect)?;
        if let Some(row) = self.column(column).position(f64::is_nan) {
            return Err(self.refusal(
                ErrorKind::Value,
                Some(row),
                Some(column),
                "the cluster is missing",
            ));
        }
        Ok(collected(self.column(column).map(|cell| cell as u64))?)
    }
}
