//! Tables made ready for a test: their columns chosen, matched, typed and coded.

use super::arrangement::{
    check_pairing, check_roles, check_stacking, check_variables, misuse, own_choice,
};
use super::aside::{Reasons, reasons};
use super::cells::{Source, Table};
use super::choice::Choice;
use super::dialect::Dialect;
use super::field::Field;
use super::matching::{LeftOut, Matched, align, found, match_columns};
use super::refusal::Result;
use super::roles::Roles;
use super::sample::Column;
use super::support::{kept_bounds, read_bounds};
use super::typing::settle;
use crate::error::ErrorKind;
use crate::method::bounds::Bounds;
use crate::runtime::buffer::{collected, try_collected};
use crate::text::counted;
use alloc::{format, string::String, vec, vec::Vec};
use core::mem::replace;

/// The tables of one test, holding only numbers.
#[non_exhaustive]
pub struct Frame<'a> {
    /// The columns in use. Side by side, those of X and then those of Y.
    pub fields: Vec<Field>,
    /// One table, the samples, or the two variables.
    pub tables: Vec<Table<'a>>,
    /// What to call each table.
    pub titles: Vec<String>,
    /// The label of each, if they are groups of one table.
    pub groups: Vec<String>,
    /// The columns that were not used.
    pub left_out: Vec<LeftOut>,
    pub(crate) roles: Roles,
    /// For the groups of one table, the group of each row in the table's order.
    pub(crate) order: Vec<u32>,
    /// Where each table starts, among the rows of all. Two variables share their rows.
    starts: Vec<usize>,
    pub(crate) bounds: Vec<Bounds>,
    pub(crate) side_by_side: bool,
    pub(crate) dialect: &'a dyn Dialect,
}

impl<'a> Frame<'a> {
    /// One table, several with the same columns, or the groups of one that `choice.by` names.
    pub fn stacked(
        mut tables: Vec<Table<'a>>,
        choice: &Choice,
        dialect: &'a dyn Dialect,
    ) -> Result<Self> {
        check_stacking(tables.len(), choice, dialect)?;
        // A counter ticks in the whole table, and not in a group of its rows.
        let mut reasons = try_collected(tables.iter().map(reasons))?;
        let (mut groups, mut order) = (Vec::new(), Vec::new());
        if let Some(by) = &choice.by {
            let split = tables.remove(0).split(by, choice, dialect)?;
            (tables, groups, order) = (split.tables, split.labels, split.order);
            reasons.resize(tables.len(), reasons[0].clone());
        }
        let mut choice = choice.resolved(&tables)?;
        let bounds = read_bounds(&choice.bounds, &tables[0], dialect)?;
        align(&mut tables, &reasons, &choice)?;
        tables.iter().try_for_each(|table| check_roles(table, &choice, dialect))?;
        let roles = Roles::of_samples(&mut tables, &choice, dialect)?;
        let untested = Vec::from_iter(choice.roles().map(|role| role.1.clone()));
        choice.exclude.extend(untested);

        let mut frame = Self::matched(tables, &reasons, &choice, dialect)?;
        frame.bounds = kept_bounds(bounds, &frame.tables[0]);
        if let Some(by) = &choice.by {
            frame.titles = groups.iter().map(|label| format!("{by} = {label}")).collect();
        }
        Ok(Self { groups, roles, order, ..frame })
    }

    /// Two variables whose rows pair up: two tables, or the `choice.x_columns` of one against the rest.
    pub fn side_by_side(
        mut tables: Vec<Table<'a>>,
        choice: &Choice,
        dialect: &'a dyn Dialect,
    ) -> Result<Self> {
        let one_table = tables.len() == 1;
        check_variables(choice, dialect)?;
        if one_table && !choice.x_columns.is_empty() {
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
        let mut x_choice = own_choice(&shared, &choice.x_columns, &tables[..1], dialect)?;
        let mut y_choice = own_choice(&shared, &choice.y_columns, &tables[1..], dialect)?;
        if one_table && choice.y_columns.is_empty() {
            y_choice.exclude.extend_from_slice(&x_choice.columns);
        }
        let (x_reasons, y_reasons) = (reasons(&tables[0])?, reasons(&tables[1])?);
        tables.iter().try_for_each(|table| check_roles(table, &shared, dialect))?;
        let roles = Roles::of_variables(&mut tables, &shared, dialect)?;
        for (side, own) in [&mut x_choice, &mut y_choice].into_iter().enumerate() {
            // Two tables may both have such a column, but its number in one says nothing of the other.
            let is_named_alike = one_table || tables[side].names.are_given();
            let untested = roles.origins.iter().filter(|from| from.table == side || is_named_alike);
            own.exclude.extend(untested.map(|from| from.name.clone()));
        }

        let [x, y] = tables;
        let mut frame = Self::matched(vec![x], &[x_reasons], &x_choice, dialect)?;
        let y = Self::matched(vec![y], &[y_reasons], &y_choice, dialect)?;
        frame.fields.extend(y.fields);
        frame.tables.extend(y.tables);
        frame.titles.extend(y.titles);
        frame.left_out.extend(y.left_out);
        frame.left_out.dedup_by(|a, b| a.name == b.name);
        Ok(Self { roles, side_by_side: true, ..frame })
    }

    fn matched(
        mut tables: Vec<Table<'a>>,
        reasons: &[Reasons],
        choice: &Choice,
        dialect: &'a dyn Dialect,
    ) -> Result<Self> {
        let Matched { columns, left_out } = match_columns(&tables, reasons, choice, dialect)?;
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
        let start = |next: &mut usize, table: &Table| Some(replace(next, *next + table.rows()));
        let starts = tables.iter().scan(0, start).collect();
        let (groups, roles, order, bounds, side_by_side) = Default::default();
        Ok(Self {
            fields,
            tables,
            titles,
            groups,
            left_out,
            roles,
            order,
            starts,
            bounds,
            side_by_side,
            dialect,
        })
    }

    /// The model's bounds, from [`Choice::bounds`], for the columns in use.
    pub fn bounds(&self) -> &[Bounds] {
        &self.bounds
    }

    /// The given columns.
    pub fn given(&self) -> &[Field] {
        &self.roles.given_fields
    }

    /// A cell of the given columns, with rows counted over all samples.
    pub fn given_cell(&self, row: usize, column: usize) -> f64 {
        let rows = self.roles.given.len() / self.given().len();
        self.roles.given[column * rows..][..rows][row]
    }

    /// Each row's pair or, if no column names pairs, its cluster. Empty if none names either.
    pub fn pair_labels(&self) -> &[u64] {
        let clusters = self.roles.clusters.as_ref().filter(|_| self.roles.pairs.is_empty());
        clusters.unwrap_or(&self.roles.pairs)
    }

    /// The names of the columns that "clusters", "pairs", "weights" or "given" chose.
    pub fn chosen_by(&self, option: &str) -> Vec<&str> {
        let origins = self.roles.origins_of(option);
        let first = origins.clone().next().map(|origin| origin.table);
        origins.filter(|origin| Some(origin.table) == first).map(|origin| &*origin.name).collect()
    }

    /// The table of a row that is counted over all samples, and its row there.
    pub fn locate(&self, row: usize) -> (usize, usize) {
        let table = self.starts.partition_point(|&start| start <= row) - 1;
        (table, row - self.starts[table])
    }

    /// A cell, with rows and columns counted over all tables.
    pub fn cell(&self, row: usize, column: usize) -> f64 {
        let (table, row) = self.locate(row);
        match column.checked_sub(self.tables[0].width()) {
            Some(column) => self.tables[1].sample().get(row, column),
            None => self.tables[table].sample().get(row, column),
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
        self.roles
            .clusters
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

/// Lends the description of columns that a test or a calibration takes.
pub(crate) fn with_columns<T>(
    fields: &[Field],
    work: impl FnOnce(&[Column]) -> T,
) -> crate::error::Result<T> {
    let labels = try_collected(
        fields.iter().map(|field| collected(field.labels.iter().map(String::as_str))),
    )?;
    let names = collected(fields.iter().map(Field::name_to_save))?;
    let column = |at: usize| Column {
        name: &names[at],
        levels: fields[at].has_labels().then_some(&labels[at]),
    };
    Ok(work(&collected((0..names.len()).map(column))?))
}
