//! Which columns of one or two tables are used, and which goes with which.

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

/// Columns are matched by name if every table has names, and otherwise by position.
pub(super) fn match_columns(
    tables: &mut [Table],
    reasons: &[Reasons],
    choice: &Choice,
    dialect: &dyn Dialect,
) -> Result<Matched> {
    if let [x, y] = tables {
        let lone_columns = x.is_typed() && x.width() == 1 && y.width() == 1;
        if lone_columns || !(x.names.are_given() && y.names.are_given()) {
            align_by_position(x, y, reasons)?;
        }
    }
    let mut matched =
        choose(tables, if choice.columns.is_empty() { reasons } else { &[] }, choice)?;
    if matched.columns[0].is_empty() && tables[0].is_typed() {
        // A program that hands over nothing but timestamps is asking about them.
        matched = choose(tables, &[], choice)?;
    }
    if let [x, y] = tables {
        matched.columns[1] = partners([x, y], &matched.columns, dialect)?;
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

/// Each table's own columns. What one shows to be a key or a clock is one in the other too.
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
    chosen: &[Vec<usize>],
    dialect: &dyn Dialect,
) -> Result<Vec<usize>> {
    let mut only_y = BTreeSet::from_iter(chosen[1].iter().copied());
    let (mut partners, mut only_x) = (Vec::new(), BTreeSet::new());
    for &column in &chosen[0] {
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

/// Gives one table the names of the other's columns, less any row numbers.
fn align_by_position<'a>(x: &mut Table<'a>, y: &mut Table<'a>, reasons: &[Reasons]) -> Result<()> {
    let [x_names, y_names] = [(&*x, &reasons[0]), (&*y, &reasons[1])].map(|(table, reasons)| {
        let numbered = reasons.first() == Some(&Some(ROW_NUMBERS)) && x.width() != y.width();
        table.names.list()[usize::from(numbered)..].to_vec()
    });
    if x_names.len() != y_names.len() {
        let message = format!(
            "{} has {} columns and {} has {}",
            x.source,
            x_names.len(),
            y.source,
            y_names.len()
        );
        return Err(Refusal::new(ErrorKind::Shape, &y.source, message));
    } else if x.names.are_given() {
        y.names = Names::new(x_names, true, y.names.first);
    } else if y.names.are_given() {
        x.names = Names::new(y_names, true, x.names.first);
    }
    Ok(())
}
