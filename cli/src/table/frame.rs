//! Choosing, matching and typing the columns of one or two tables.

use super::format::split_names;
use super::labels::{Source, code};
use super::typing::{Holds, holds, make_numbers, numbers_days, numbers_rows};
use super::{Choice, Format, Names, Table, dates};
use crate::text::{listed, number, quoted, shortened};
use anyhow::{Result, bail, ensure};
use std::collections::HashSet;

/// A column in use.
#[derive(Clone)]
pub struct Field {
    /// Its name, or "column 3" for the third column of a file without a header.
    pub name: String,
    /// Whether the name comes from a header.
    pub named: bool,
    /// The labels of a categorical column, whose cells are indexes into them.
    pub levels: Option<Vec<String>>,
    /// Whether the cells are dates or times, as seconds.
    pub dates: bool,
}

impl Field {
    /// A column of a saved witness or monitor, whose name is empty if it had none.
    pub fn saved(index: usize, column: samedist::SavedColumn) -> Self {
        let named = !column.name.is_empty();
        let name = if named { column.name.into() } else { Names::placeholder(index) };
        let levels = column.levels.map(|levels| levels.map(String::from).collect());
        Self { name, named, levels, dates: false }
    }

    /// The label that a cell of a categorical column stands for.
    pub fn label(&self, cell: f64) -> Option<&str> {
        self.levels.as_ref().filter(|_| cell >= 0.0)?.get(cell as usize).map(String::as_str)
    }

    /// A cell as a person would write it.
    pub fn show(&self, cell: f64) -> String {
        match self.label(cell) {
            Some(label) => shortened(label, 24),
            None if cell.is_nan() => "missing".into(),
            None => dates::spelled(cell).filter(|_| self.dates).unwrap_or_else(|| number(cell)),
        }
    }
}

/// A column that was left out without being asked to be.
pub struct LeftOut {
    /// Its name.
    pub name: String,
    /// What it holds.
    pub reason: &'static str,
}

/// Tables of numbers with the same columns.
pub struct Frame {
    /// The columns.
    pub fields: Vec<Field>,
    /// One table, or the two samples.
    pub tables: Vec<Table>,
    /// The columns that were not used.
    pub left_out: Vec<LeftOut>,
}

impl Choice {
    /// The same choice with one name in each entry, among the columns of any of these tables.
    pub fn resolved(&self, tables: &[&Table]) -> Result<Self> {
        let known = |name: &str| tables.iter().any(|table| table.find(name).is_some());
        let resolve = |list| {
            let names = split_names(list, known).into_iter();
            names
                .map(|name| {
                    if known(name) {
                        Ok(name.into())
                    } else {
                        tables[0].require(name).map(|_| name.into())
                    }
                })
                .collect::<Result<_>>()
        };
        Ok(Self {
            columns: resolve(&self.columns)?,
            exclude: resolve(&self.exclude)?,
            categorical: resolve(&self.categorical)?,
        })
    }
}

impl Frame {
    /// Columns are matched by name if every table has a header, and otherwise by position. The
    /// names in `choice` must be [`resolved`](Choice::resolved).
    pub fn new(mut tables: Vec<Table>, choice: &Choice, format: &Format) -> Result<Self> {
        let mut left_out = Vec::new();
        let matched = match_columns(&mut tables, choice, &mut left_out)?;
        let (mut fields, mut kept) = (Vec::new(), vec![Vec::new(); tables.len()]);
        let [wanted, categorical] =
            [&choice.columns, &choice.categorical].map(|names| found(&tables[0], names));
        for first in 0..matched[0].len() {
            let column = matched[0][first];
            let (name, named) = (tables[0].names.list[column].clone(), tables[0].names.given);
            let mut sources: Vec<Source> = tables
                .iter_mut()
                .zip(&matched)
                .map(|(table, columns)| (table, columns[first]))
                .collect();
            let holds =
                if categorical.contains(&column) { Holds::Labels } else { holds(&sources)? };
            let (mut levels, dates) = (None, holds == Holds::Dates);
            let days = holds == Holds::Numbers
                && sources.iter().all(|(table, column)| numbers_days(table, *column));
            if (dates || days) && !wanted.contains(&column) {
                left_out.push(LeftOut { name, reason: "dates or times" });
                continue;
            } else if holds == Holds::Labels {
                levels = Some(code(&mut sources, format.letter_case)?);
            } else {
                sources
                    .iter_mut()
                    .try_for_each(|(table, column)| make_numbers(table, *column, dates, format))?;
            }
            kept.iter_mut().zip(&sources).for_each(|(kept, source)| kept.push(source.1));
            fields.push(Field { name, named, levels, dates });
        }
        if fields.is_empty() {
            let reasons = listed(
                left_out.iter().map(|left| format!("{} holds {}", quoted(&left.name), left.reason)),
            );
            let advice = if left_out.is_empty() {
                String::new()
            } else {
                format!(" ({reasons}); name one in --columns to use it")
            };
            bail!("{}: 0 columns are left to use{advice}", tables[0].source);
        }
        tables.iter_mut().zip(&kept).for_each(|(table, kept)| table.keep_columns(kept));
        Ok(Self { fields, tables, left_out })
    }
}

fn found(table: &Table, names: &[String]) -> HashSet<usize> {
    names.iter().filter_map(|name| table.find(name)).collect()
}

/// For each table, the columns to use, in the first table's order or in that of `--columns`.
fn match_columns(
    tables: &mut [Table],
    choice: &Choice,
    left_out: &mut Vec<LeftOut>,
) -> Result<Vec<Vec<usize>>> {
    if let [x, y] = tables
        && !(x.names.given && y.names.given)
    {
        align_by_position(x, y)?;
    }
    let mut chosen = Vec::new();
    for table in tables.iter() {
        let mut skipped = found(table, &choice.exclude);
        let mut columns =
            choice.columns.iter().map(|name| table.require(name)).collect::<Result<Vec<_>>>()?;
        if choice.columns.is_empty() {
            columns.extend((0..table.width()).filter(|&column| {
                let name = &table.names.list[column];
                let numbers = !skipped.contains(&column) && numbers_rows(table, column);
                let name = if name.is_empty() { "the unnamed first column" } else { name };
                if numbers && left_out.iter().all(|left| left.name != name) {
                    left_out.push(LeftOut { name: name.into(), reason: "row numbers" });
                }
                !numbers
            }));
        }
        columns.retain(|&column| skipped.insert(column));
        chosen.push(columns);
    }
    if let [x, y] = &*tables {
        // An "id" that only one file has in order is still an id in the other.
        for (table, columns) in [x, y].into_iter().zip(&mut chosen) {
            let numbering: Vec<_> =
                left_out.iter().filter_map(|left| table.names.matching(&left.name)).collect();
            columns.retain(|column| !numbering.contains(column));
        }
        let mut unmatched: HashSet<usize> = chosen[1].iter().copied().collect();
        let partner = |&column: &usize| {
            y.names.matching(&x.names.list[column]).filter(|partner| unmatched.remove(partner))
        };
        let partners: Vec<Option<usize>> = chosen[0].iter().map(partner).collect();
        let only_x = chosen[0]
            .iter()
            .zip(&partners)
            .filter(|pair| pair.1.is_none())
            .map(|pair| *pair.0)
            .collect();
        let only_y =
            chosen[1].iter().copied().filter(|column| unmatched.contains(column)).collect();
        let lonely: [(&Table, Vec<usize>); 2] = [(x, only_x), (y, only_y)];
        let faults = lonely.iter().filter(|side| !side.1.is_empty()).map(|(table, columns)| {
            format!(
                "only {} has {}",
                table.source,
                listed(columns.iter().map(|&column| quoted(&table.names.list[column])))
            )
        });
        let faults = faults.collect::<Vec<_>>().join(", and ");
        let [x_count, y_count] = [chosen[0].len(), chosen[1].len()];
        ensure!(
            faults.is_empty(),
            "the columns do not match ({x_count} against {y_count}): {faults}; rename them, or leave them out with --exclude"
        );
        chosen[1] = partners.into_iter().flatten().collect();
    }
    Ok(chosen)
}

/// Gives a table without a header the names of the other's columns, less any row numbers.
fn align_by_position(x: &mut Table, y: &mut Table) -> Result<()> {
    let in_use = |table: &Table| -> Vec<String> {
        let numbered =
            usize::from(table.names.given && numbers_rows(table, 0) && x.width() != y.width());
        table.names.list[numbered..].to_vec()
    };
    let (x_names, y_names) = (in_use(x), in_use(y));
    ensure!(
        x_names.len() == y_names.len(),
        "{} has {} columns and {} has {}",
        x.source,
        x_names.len(),
        y.source,
        y_names.len()
    );
    if x.names.given {
        y.names = Names::new(x_names, true);
    } else if y.names.given {
        x.names = Names::new(y_names, true);
    }
    Ok(())
}
