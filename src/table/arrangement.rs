//! Which choices suit which arrangement of tables: stacked samples, or variables side by side.

use super::cells::Table;
use super::choice::{Choice, resolved};
use super::dialect::Dialect;
use super::refusal::{Refusal, Result};
use crate::error::ErrorKind;
use crate::limits;
use alloc::collections::BTreeMap;
use alloc::{format, string::String};

const BOUNDS_NEED_A_MODEL: &str = "only a model has bounds, and it is tested on one table";

pub(super) fn misuse<T>(name: &str, dialect: &dyn Dialect, cause: &str) -> Result<T> {
    Err(Refusal::new(ErrorKind::Option, name, format!("{}: {cause}", dialect.option(name))))
}

pub(super) fn check_stacking(tables: usize, choice: &Choice, dialect: &dyn Dialect) -> Result<()> {
    let has_samples = tables > 1 || choice.by.is_some();
    if !(1..=limits::GROUPS).contains(&tables) {
        misuse("tables", dialect, &format!("give from 1 to {}", limits::GROUPS))
    } else if choice.by.is_some() && tables > 1 {
        misuse("by", dialect, &format!("it splits one table, but there are {tables}"))
    } else if choice.by.is_none() && !choice.groups.is_empty() {
        misuse("groups", dialect, &format!("they need {}", dialect.option("by")))
    } else if !choice.bounds.is_empty() && has_samples {
        misuse("bounds", dialect, BOUNDS_NEED_A_MODEL)
    } else if !(choice.x_columns.is_empty() && choice.y_columns.is_empty()) {
        misuse("x_columns", dialect, "only an independence test has two variables")
    } else if has_samples {
        Ok(())
    } else {
        check_one_sample(choice, dialect)
    }
}

/// One table is tested against a model, or makes a monitor.
fn check_one_sample(choice: &Choice, dialect: &dyn Dialect) -> Result<()> {
    if choice.pairs.is_some() {
        let cause = "a pair has a row in each of two samples, and a model or a monitor takes one";
        misuse("pairs", dialect, cause)
    } else if !choice.given.is_empty() {
        let cause = "a model or a monitor takes one sample, so there are no other rows to compare its own with; use it to compare samples or to test independence";
        misuse("given", dialect, cause)
    } else if choice.weights.is_some() {
        let cause = "a model or a monitor takes each row for one draw; use it to compare samples or to test independence";
        misuse("weights", dialect, cause)
    } else {
        Ok(())
    }
}

pub(super) fn check_variables(choice: &Choice, dialect: &dyn Dialect) -> Result<()> {
    let names_variables = !choice.x_columns.is_empty() || !choice.y_columns.is_empty();
    if choice.by.is_some() || !choice.groups.is_empty() {
        misuse("by", dialect, "only samples come from groups")
    } else if choice.pairs.is_some() {
        let clusters = dialect.option("clusters");
        let cause = format!(
            "the rows of two variables pair up as they stand; for rows that belong together, use {clusters}"
        );
        misuse("pairs", dialect, &cause)
    } else if !choice.bounds.is_empty() {
        misuse("bounds", dialect, BOUNDS_NEED_A_MODEL)
    } else if names_variables && !choice.columns.is_empty() {
        misuse("columns", dialect, "it cannot be given with the columns of one variable")
    } else {
        Ok(())
    }
}

/// Refuses a column that two options name.
pub(super) fn check_roles(table: &Table, choice: &Choice, dialect: &dyn Dialect) -> Result<()> {
    let mut taken = BTreeMap::new();
    for (option, name) in choice.roles() {
        let Some(column) = table.names.find(name) else { continue };
        if let Some(earlier) = taken.insert(column, option) {
            let [earlier, option] = [earlier, option].map(|name| dialect.option(name));
            let cause = format!("{earlier} and {option} both name it, and it can serve only one");
            return Err(table.refusal(ErrorKind::Option, None, Some(column), cause));
        }
    }
    Ok(())
}

pub(super) fn check_pairing([x, y]: &[Table; 2]) -> Result<()> {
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
pub(super) fn own_choice(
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
