//! Which columns of the tables are used, and which goes with which.

use super::aside::{ROW_NUMBERS, Reasons};
use super::cells::Table;
use super::choice::Choice;
use super::dialect::Dialect;
use super::names::Names;
use super::refusal::{Refusal, Result};
use crate::error::ErrorKind;
use crate::text::{listed, quoted};
use alloc::collections::BTreeSet;
use alloc::{format, string::String, vec, vec::Vec};

/// A column that was left out without being asked to be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeftOut {
    /// Its name.
    pub name: String,
    /// What it holds.
    pub reason: &'static str,
}

pub(super) struct Matched {
    /// For each table, the columns to use, in the first table's order or in that of the choice.
    pub columns: Vec<Vec<usize>>,
    pub left_out: Vec<LeftOut>,
}

/// Columns are matched by name, once the tables have been through [`align`].
pub(super) fn match_columns(
    tables: &[Table],
    reasons: &[Reasons],
    choice: &Choice,
    dialect: &dyn Dialect,
) -> Result<Matched> {
    let mut matched =
        choose(tables, if choice.columns.is_empty() { reasons } else { &[] }, choice)?;
    if matched.columns[0].is_empty() && tables[0].is_typed() {
        // A program that hands over nothing but timestamps is asking about them.
        matched = choose(tables, &[], choice)?;
    }
    for later in 1..tables.len() {
        let chosen = [&matched.columns[0][..], &matched.columns[later]];
        matched.columns[later] = partners([&tables[0], &tables[later]], chosen, dialect)?;
    }
    if matched.columns[0].is_empty() {
        let reasons = listed(
            matched
                .left_out
                .iter()
                .map(|left| format!("{} holds {}", quoted(&left.name), left.reason)),
        );
        let advice = (!reasons.is_empty())
            .then(|| format!(" ({reasons}); name one in {} to use it", dialect.option("columns")));
        let cause = format!("0 columns are left to use{}", advice.unwrap_or_default());
        return Err(tables[0].refusal(ErrorKind::Shape, None, None, cause));
    }
    Ok(matched)
}

pub(super) fn found(table: &Table, names: &[String]) -> BTreeSet<usize> {
    names.iter().filter_map(|name| table.names.find(name)).collect()
}

/// Each table's own columns. What one shows to be a key or a clock is one in the others too.
fn choose(tables: &[Table], reasons: &[Reasons], choice: &Choice) -> Result<Matched> {
    let (mut aside, mut left_out) = (vec![BTreeSet::new(); tables.len()], Vec::new());
    for (side, (table, reasons)) in tables.iter().zip(reasons).enumerate() {
        let asked = &found(table, &choice.exclude) | &found(table, &choice.categorical);
        for (column, (name, reason)) in table.names.list().iter().zip(reasons).enumerate() {
            let Some(reason) = reason.filter(|_| !asked.contains(&column)) else { continue };
            if !aside[side].insert(column) {
                continue;
            }
            let shown = if name.is_empty() { "the unnamed first column" } else { name };
            left_out.push(LeftOut { name: shown.into(), reason });
            for (other, aside) in tables.iter().zip(&mut aside) {
                // Where a table has a time t and a temperature T, the other's T is not the time.
                let is_partner =
                    |&at: &usize| table.names.matching(&other.names.list()[at]) == Some(column);
                aside.extend(other.names.matching(name).filter(is_partner));
            }
        }
    }
    let own_columns = |(table, aside): (&Table, BTreeSet<usize>)| {
        let mut skipped = &found(table, &choice.exclude) | &aside;
        let mut columns =
            choice.columns.iter().map(|name| table.require(name)).collect::<Result<Vec<_>>>()?;
        columns.extend((0..table.width()).filter(|_| choice.columns.is_empty()));
        columns.retain(|&column| skipped.insert(column));
        Ok(columns)
    };
    Ok(Matched {
        columns: tables.iter().zip(aside).map(own_columns).collect::<Result<_>>()?,
        left_out,
    })
}

/// The chosen columns of `y`, in the order of those of `x`.
fn partners(
    [x, y]: [&Table; 2],
    chosen: [&[usize]; 2],
    dialect: &dyn Dialect,
) -> Result<Vec<usize>> {
    let mut only_y = BTreeSet::from_iter(chosen[1].iter().copied());
    let (mut partners, mut only_x) = (Vec::new(), BTreeSet::new());
    for &column in chosen[0] {
        match y.names.matching(&x.names.list()[column]).filter(|partner| only_y.remove(partner)) {
            Some(partner) => partners.push(partner),
            None => _ = only_x.insert(column),
        }
    }
    let fault = |(table, columns): (&Table, BTreeSet<usize>)| {
        let names = listed(columns.iter().map(|&column| quoted(&table.names.list()[column])));
        (!columns.is_empty()).then(|| format!("only {} has {names}", table.source))
    };
    let faults =
        Vec::from_iter([(x, only_x), (y, only_y)].into_iter().filter_map(fault)).join(", and ");
    if faults.is_empty() {
        return Ok(partners);
    }
    let (counts, exclude) =
        (format!("{} against {}", chosen[0].len(), chosen[1].len()), dialect.option("exclude"));
    let message = format!(
        "the columns do not match ({counts}): {faults}; rename them, or leave them out with {exclude}"
    );
    Err(Refusal::new(ErrorKind::Shape, &y.source, message))
}

/// Matches tables without names by position, by giving them the names of the first that has any.
pub(super) fn align(tables: &mut [Table], reasons: &[Reasons], choice: &Choice) -> Result<()> {
    let lone_columns = tables[0].is_typed() && tables.iter().all(|table| table.width() == 1);
    let model = tables.iter().position(|table| table.names.are_given()).unwrap_or(0);
    for other in (0..tables.len()).filter(|&other| other != model) {
        if tables[other].names.are_given() && !lone_columns {
            continue;
        }
        let (x, y) = (model.min(other), model.max(other));
        let names =
            |own: usize, width: usize| shared_names(&tables[own], &reasons[own], width, choice);
        let (x_names, y_names) = (names(x, tables[y].width()), names(y, tables[x].width()));
        if x_names.len() != y_names.len() {
            let message = format!(
                "{} has {} columns and {} has {}",
                tables[x].source,
                x_names.len(),
                tables[y].source,
                y_names.len()
            );
            return Err(Refusal::new(ErrorKind::Shape, &tables[y].source, message));
        } else if tables[model].names.are_given() {
            let names = if model == x { x_names } else { y_names };
            tables[other].names = Names::new(names, true, tables[other].names.first);
        }
    }
    Ok(())
}

/// A table's names, less the row numbers and weights that one of another `width` may lack.
fn shared_names(table: &Table, reasons: &Reasons, width: usize, choice: &Choice) -> Vec<String> {
    let is_numbered = reasons.first() == Some(&Some(ROW_NUMBERS)) && table.width() != width;
    let first = usize::from(is_numbered);
    let weights = choice.weights.as_ref().and_then(|name| table.names.find(name));
    let spare_weights = weights.filter(|_| table.width() - first > width);
    let shared = (first..table.width()).filter(|&column| Some(column) != spare_weights);
    shared.map(|column| table.names.list()[column].clone()).collect()
}
