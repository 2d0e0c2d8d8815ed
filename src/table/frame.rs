//! Tables made ready for a test: their columns chosen, matched, typed and coded.

use super::aside::{Reasons, reasons};
use super::cells::{Source, Table};
use super::choice::{Choice, resolved};
use super::dialect::Dialect;
use super::field::Field;
use super::matching::{LeftOut, Matched, found, match_columns};
use super::refusal::{Refusal, Result};
use super::sample::Column;
use super::support::{kept_bounds, read_bounds};
use super::typing::settle;
use crate::error::ErrorKind;
use crate::method::bounds::Bounds;
use crate::runtime::buffer::{collected, reserve, try_collected};
use crate::text::counted;
use alloc::{format, string::String, vec, vec::Vec};

/// The tables of one test, holding only numbers.
#[non_exhaustive]
pub struct Frame<'a> {
    /// The columns in use. Side by side, those of X and then those of Y.
    pub fields: Vec<Field>,
    /// One table, the two samples, or the two variables.
    pub tables: Vec<Table<'a>>,
    /// What to call each table.
    pub titles: Vec<String>,
    /// The label of each, if they are groups of one table.
    pub groups: Vec<String>,
    /// The columns that were not used.
    pub left_out: Vec<LeftOut>,
    pub(crate) clusters: Option<Vec<u64>>,
    pub(crate) interleaving: Vec<bool>,
    pub(crate) bounds: Vec<Bounds>,
    pub(crate) side_by_side: bool,
    pub(crate) dialect: &'a dyn Dialect,
}

const BOUNDS_NEED_A_MODEL: &str = "only a model has bounds, and it is tested on one table";

fn misuse<T>(name: &str, dialect: &dyn Dialect, cause: &str) -> Result<T> {
    Err(Refusal::new(ErrorKind::Option, name, format!("{}: {cause}", dialect.option(name))))
}

impl<'a> Frame<'a> {
    /// One table, two with the same columns, or the two groups of one that `choice.by` names.
    pub fn stacked(
        mut tables: Vec<Table<'a>>,
        choice: &Choice,
        dialect: &'a dyn Dialect,
    ) -> Result<Self> {
        check_stacking(tables.len(), choice, dialect)?;
        // A counter ticks in the whole table, and not in a group of its rows.
        let mut reasons = try_collected(tables.iter().map(reasons))?;
        let (mut groups, mut interleaving) = (Vec::new(), Vec::new());
        if let Some(by) = &choice.by {
            let split = tables.remove(0).split(by, choice, dialect)?;
            (tables, groups, interleaving) =
                (split.tables.into(), split.labels.into(), split.interleaving);
            reasons.push(reasons[0].clone());
        }
        let choice = &choice.resolved(&tables)?;
        let bounds = read_bounds(&choice.bounds, &tables[0], dialect)?;
        let clusters = take_clusters(&mut tables, choice, dialect)?;
        let mut frame = Self::matched(tables, &reasons, choice, dialect)?;
        frame.bounds = kept_bounds(bounds, &frame.tables[0]);
        if let Some(by) = &choice.by {
            frame.titles = groups.iter().map(|label| format!("{by} = {label}")).collect();
        }
        Ok(Self { groups, clusters, interleaving, ..frame })
    }

    /// Two variables whose rows pair up: two tables, or the `choice.x_columns` of one against the rest.
    pub fn side_by_side(
        mut tables: Vec<Table<'a>>,
        choice: &Choice,
        dialect: &'a dyn Dialect,
    ) -> Result<Self> {
        let one_table = tables.len() == 1;
        let names_variables = !choice.x_columns.is_empty() || !choice.y_columns.is_empty();
        if choice.by.is_some() || !choice.groups.is_empty() {
            return misuse("by", dialect, "only two samples come from groups");
        } else if !choice.bounds.is_empty() {
            return misuse("bounds", dialect, BOUNDS_NEED_A_MODEL);
        } else if names_variables && !choice.columns.is_empty() {
            return misuse(
                "columns",
                dialect,
                "it cannot be given with the columns of one variable",
            );
        } else if one_table && !choice.x_columns.is_empty() {
            tables.push(tables[0].clone());
        }
        let Ok(mut tables) = <[Table; 2]>::try_from(tables) else {
            return misuse(
                "x_columns",
                dialect,
                "give two tables, or one and the columns of its first variable",
            );
        };
        check_pairing(&tables)?;
        let shared = choice.resolved(&tables)?;
        let x_choice = own_choice(&shared, &choice.x_columns, &tables[..1], dialect)?;
        let mut y_choice = own_choice(&shared, &choice.y_columns, &tables[1..], dialect)?;
        if one_table && choice.y_columns.is_empty() {
            y_choice.exclude.extend_from_slice(&x_choice.columns);
        }
        let (x_reasons, y_reasons) = (reasons(&tables[0])?, reasons(&tables[1])?);
        let side = usize::from(
            choice.clusters.as_ref().is_some_and(|name| tables[0].names.find(name).is_none()),
        );
        let clusters = take_clusters(&mut tables[side..=side], choice, dialect)?;

        let [x, y] = tables;
        let mut frame = Self::matched(vec![x], &[x_reasons], &x_choice, dialect)?;
        let y = Self::matched(vec![y], &[y_reasons], &y_choice, dialect)?;
        frame.fields.extend(y.fields);
        frame.tables.extend(y.tables);
        frame.titles.extend(y.titles);
        frame.left_out.extend(y.left_out);
        frame.left_out.dedup_by(|a, b| a.name == b.name);
        Ok(Self { clusters, side_by_side: true, ..frame })
    }

    fn matched(
        mut tables: Vec<Table<'a>>,
        reasons: &[Reasons],
        choice: &Choice,
        dialect: &'a dyn Dialect,
    ) -> Result<Self> {
        let Matched { columns, left_out } = match_columns(&mut tables, reasons, choice, dialect)?;
        let (mut fields, categorical) = (Vec::new(), found(&tables[0], &choice.categorical));
        for (place, first) in columns[0].iter().enumerate() {
            let mut sources: Vec<Source> =
                tables.iter_mut().zip(columns.iter().map(|columns| columns[place])).collect();
            fields.push(settle(
                &mut sources,
                categorical.contains(first),
                choice.letter_case,
                dialect,
            )?);
        }
        tables.iter_mut().zip(&columns).try_for_each(|(table, kept)| table.keep_columns(kept))?;
        let titles = tables.iter().map(|table| table.source.clone()).collect();
        let (groups, clusters, interleaving, bounds, side_by_side) = Default::default();
        Ok(Self {
            fields,
            tables,
            titles,
            groups,
            left_out,
            clusters,
            interleaving,
            bounds,
            side_by_side,
            dialect,
        })
    }

    /// The model's bounds, from [`Choice::bounds`], for the columns in use.
    pub fn bounds(&self) -> &[Bounds] {
        &self.bounds
    }

    /// A cell, with rows and columns counted over all tables.
    pub fn cell(&self, row: usize, column: usize) -> f64 {
        let first = &self.tables[0];
        match (row.checked_sub(first.rows()), column.checked_sub(first.width())) {
            (Some(row), _) => self.tables[1].sample().get(row, column),
            (_, Some(column)) => self.tables[1].sample().get(row, column),
            _ => first.sample().get(row, column),
        }
    }

    /// A column's name. Two variables may use the same names, so there it says whose it is.
    pub fn name(&self, column: usize) -> String {
        let (side, own) =
            column.checked_sub(self.tables[0].width()).map_or((0, column), |own| (1, own));
        let names = &self.tables[side].names;
        let name = &names.list()[own];
        let is_shared = |other: &Table| {
            other.names.matching(name).is_some_and(|at| other.names.list()[at] == *name)
        };
        let in_doubt =
            self.side_by_side && (!names.are_given() || is_shared(&self.tables[1 - side]));
        if in_doubt { format!("{name} of {}", ["X", "Y"][side]) } else { name.clone() }
    }

    /// Lends the description of the columns that a test or a calibration takes.
    pub(crate) fn with_columns<T>(
        &self,
        work: impl FnOnce(&[Column]) -> T,
    ) -> crate::error::Result<T> {
        let labels = try_collected(
            self.fields.iter().map(|field| collected(field.labels.iter().map(String::as_str))),
        )?;
        let names = collected(self.fields.iter().map(Field::name_to_save))?;
        let column = |at: usize| Column {
            name: &names[at],
            levels: self.fields[at].has_labels().then_some(&labels[at]),
        };
        Ok(work(&collected((0..names.len()).map(column))?))
    }

    /// Drops each row of one table that has a missing cell, and the same rows of the tables `beside` it.
    pub fn keep_complete_rows<'t, 'cells: 't>(
        &mut self,
        beside: impl IntoIterator<Item = &'t mut Table<'cells>>,
    ) -> Result<()> {
        let table = &mut self.tables[0];
        let (sample, rows) = (table.sample(), table.rows());
        let complete = collected(
            (0..rows)
                .map(|row| (0..sample.columns()).all(|column| !sample.get(row, column).is_nan())),
        )?;
        if !complete.contains(&false) {
            return Ok(());
        }
        for beside in beside {
            if beside.rows() != rows {
                let cause = format!("there are {} rows, but the sample has {rows}", beside.rows());
                return Err(beside.refusal(ErrorKind::Shape, None, None, cause));
            }
            beside.keep_rows(|row, _| complete[row])?;
        }
        let mut kept = complete.iter();
        self.clusters
            .iter_mut()
            .for_each(|clusters| clusters.retain(|_| kept.next() == Some(&true)));
        table.keep_rows(|row, _| complete[row])?;
        table.notes.push(format!(
            "passed over {} with a missing cell",
            counted(rows - table.rows(), "row")
        ));
        Ok(())
    }
}

fn check_stacking(tables: usize, choice: &Choice, dialect: &dyn Dialect) -> Result<()> {
    if !(1..=2).contains(&tables) {
        misuse("tables", dialect, "give one or two")
    } else if choice.by.is_some() && tables > 1 {
        misuse("by", dialect, "it splits one table, but there are two")
    } else if choice.by.is_none() && !choice.groups.is_empty() {
        misuse("groups", dialect, &format!("they need {}", dialect.option("by")))
    } else if !choice.bounds.is_empty() && (tables > 1 || choice.by.is_some()) {
        misuse("bounds", dialect, BOUNDS_NEED_A_MODEL)
    } else if !(choice.x_columns.is_empty() && choice.y_columns.is_empty()) {
        misuse("x_columns", dialect, "only an independence test has two variables")
    } else {
        Ok(())
    }
}

fn check_pairing([x, y]: &[Table; 2]) -> Result<()> {
    if x.rows() == y.rows() {
        return Ok(());
    }
    let message = format!(
        "{} has {} rows and {} has {}, but their rows must pair up",
        x.source,
        x.rows(),
        y.source,
        y.rows()
    );
    Err(Refusal::new(ErrorKind::Shape, &y.source, message))
}

/// One variable's columns: those `named` for it, and its share of those chosen for both.
fn own_choice(
    shared: &Choice,
    named: &[String],
    table: &[Table],
    dialect: &dyn Dialect,
) -> Result<Choice> {
    let mut columns = resolved(named, table)?;
    columns
        .extend(shared.columns.iter().filter(|name| table[0].names.find(name).is_some()).cloned());
    if columns.is_empty() && !shared.columns.is_empty() {
        let [both, x, y] = ["columns", "x_columns", "y_columns"].map(|name| dialect.option(name));
        let cause = format!("{both} names none of its columns; use {x} or {y} for one side");
        return Err(table[0].refusal(ErrorKind::Option, None, None, cause));
    }
    Ok(Choice { columns, ..shared.clone() })
}

/// Each row's cluster, table after table.
fn take_clusters(
    tables: &mut [Table],
    choice: &Choice,
    dialect: &dyn Dialect,
) -> Result<Option<Vec<u64>>> {
    let Some(name) = &choice.clusters else { return Ok(None) };
    let mut clusters = Vec::new();
    for table in tables {
        reserve(&mut clusters, table.rows())?;
        clusters.extend(table.take_clusters(table.require(name)?, choice.letter_case, dialect)?);
    }
    Ok(Some(clusters))
}
