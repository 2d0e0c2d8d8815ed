//! A model's bounds as the user writes them: `NAME=LOW:HIGH`.

use super::cells::Table;
use super::choice::resolved;
use super::dialect::Dialect;
use super::refusal::{Refusal, Result};
use crate::error::ErrorKind;
use crate::method::bounds::Bounds;
use crate::text::quoted;
use alloc::{format, string::String, vec, vec::Vec};

/// The bounds that `arguments` give. Their columns are places in the table as it was handed over.
pub(super) fn read_bounds(
    arguments: &[String],
    table: &Table,
    dialect: &dyn Dialect,
) -> Result<Vec<Bounds>> {
    let mut bounds = Vec::new();
    for entry in arguments.iter().flat_map(|argument| entries(argument, table)) {
        let refusal = |cause: String| {
            let message = format!("{}: {}: {cause}", dialect.option("bounds"), quoted(entry));
            Refusal::new(ErrorKind::Option, "bounds", message)
        };
        let (names, [low, high]) = parse(entry).map_err(refusal)?;
        for name in resolved(&[names.into()], core::slice::from_ref(table))? {
            bounds.push(Bounds { column: table.positions[table.require(&name)?], low, high });
        }
    }
    Ok(bounds)
}

/// Those of [`read_bounds`] whose columns are still in the table, by their places now.
pub(super) fn kept_bounds(bounds: Vec<Bounds>, table: &Table) -> Vec<Bounds> {
    let kept = |bounds: Bounds| {
        let column = table.positions.iter().position(|&position| position == bounds.column)?;
        Some(Bounds { column, ..bounds })
    };
    bounds.into_iter().filter_map(kept).collect()
}

/// A name may hold commas, so only one that follows a range ends an entry.
fn entries<'a>(argument: &'a str, table: &Table) -> Vec<&'a str> {
    if argument.rsplit_once('=').is_some_and(|(name, _)| table.names.find(name).is_some()) {
        return vec![argument];
    }
    let mut in_range = false;
    let ends_entry = |c: char| {
        let ends = in_range && c == ',';
        in_range = (in_range || c == '=') && !ends;
        ends
    };
    argument.split(ends_entry).map(str::trim).collect()
}

/// An entry's names and its two ends, or what is wrong with it.
fn parse(entry: &str) -> core::result::Result<(&str, [f64; 2]), String> {
    let parts =
        entry.rsplit_once('=').and_then(|(names, range)| Some((names, range.split_once(':')?)));
    let (names, (low, high)) = parts.ok_or("write NAME=LOW:HIGH, and leave an open end empty")?;
    let end = |text: &str, open: f64| match text.trim() {
        "" => Ok(open),
        text => {
            let number = text.parse().ok().filter(|number: &f64| !number.is_nan());
            number.ok_or_else(|| format!("{} is not a number", quoted(text)))
        }
    };
    Ok((names, [end(low, f64::NEG_INFINITY)?, end(high, f64::INFINITY)?]))
}
