//! Coding a column's labels over several tables, so that spellings of one label get one number.

use super::cells::Source;
use super::choice::LetterCase;
use super::dialect::Dialect;
use super::refusal::Result;
use super::spelling::{label_key, tidy_label, truth};
use crate::error::ErrorKind;
use crate::runtime::buffer::{collected, filled};
use crate::text::quoted;
use alloc::string::{String, ToString};
use alloc::{collections::BTreeMap, format, vec::Vec};

/// AA, Aa and aa are three genotypes, where MALE, Male and male are one sex.
const SHORT_LABEL: usize = 2;

/// Whether each table holds only false and true, in one way of writing them.
pub(super) fn are_truths(sources: &[Source]) -> bool {
    sources.iter().all(|(table, column)| {
        let words = table.words(*column).iter().map(|word| Some(truth(word)?.0));
        let numbers = table.column(*column).filter(|cell| !cell.is_nan());
        let mut ways = words.chain(numbers.map(|cell| (cell == 0.0 || cell == 1.0).then_some(0)));
        ways.next().is_none_or(|first| first.is_some() && ways.all(|way| way == first))
    })
}

/// A label as one table spells it.
struct Spelling {
    text: String,
    table: usize,
    first_row: usize,
}

/// A spelling, in the order that brings those of one label together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Keyed<'a> {
    key: String,
    text: &'a String,
    index: usize,
}

/// Replaces labels by their places in the list that is returned. It is sorted, so that codes do not
/// depend on the order of rows.
pub(super) fn code(
    sources: &mut [Source],
    rule: Option<LetterCase>,
    dialect: &dyn Dialect,
) -> Result<Vec<String>> {
    let truths = sources.len() > 1 && are_truths(sources);
    let mut spellings = Vec::new();
    for (side, (table, column)) in sources.iter_mut().enumerate() {
        table.recode(*column, |table, first_row, cell| {
            let text = tidy_label(&table.text(*column, cell).unwrap_or_default());
            crate::runtime::buffer::push(
                &mut spellings,
                Spelling { text, table: side, first_row },
            )?;
            Ok((spellings.len() - 1) as f64)
        })?;
    }
    let rule = rule.map_or_else(|| rule_for(&spellings, sources, dialect), Ok)?;
    let key = |text: &String| match truth(text) {
        _ if rule == LetterCase::Keep => text.clone(),
        Some((_, truth)) if truths => truth.to_string(),
        _ => label_key(text),
    };
    let keyed = spellings.iter().enumerate().map(|(index, Spelling { text, .. })| Keyed {
        key: key(text),
        text,
        index,
    });
    let mut keyed = collected(keyed)?;
    keyed.sort_unstable();

    // The spelling that sorts first stands for them all.
    let mut levels = collected(keyed.chunk_by(|a, b| a.key == b.key))?;
    let whole = |level: &[Keyed]| level[0].text.parse::<i64>().ok();
    let are_whole = levels.iter().all(|level| whole(level).is_some());
    levels.sort_unstable_by_key(|level| (are_whole.then(|| whole(level)), level[0].text));

    let (mut codes, mut respelled) = (filled(spellings.len(), 0.0)?, None);
    for (code, level) in levels.iter().enumerate() {
        let name = level[0].text;
        for &Keyed { text, index, .. } in *level {
            codes[index] = code as f64;
            if text != name {
                respelled.get_or_insert((spellings[index].table, name, text));
            }
        }
    }
    if let Some((side, one, other)) = respelled {
        let (table, column) = &mut sources[side];
        let [one, other, column] =
            [one, other, &table.names.list()[*column]].map(|text| quoted(text));
        table.notes.push(format!("took {one} and {other} for one label in {column}"));
    }
    for (table, column) in sources {
        let width = table.width();
        let cells = table.cells_mut()?.iter_mut().skip(*column).step_by(width);
        cells.filter(|cell| !cell.is_nan()).for_each(|cell| *cell = codes[*cell as usize]);
    }
    Ok(collected(levels.into_iter().map(|level| level[0].text.clone()))?)
}

/// Short labels that differ only in case, within one table, may or may not be one. A program told
/// them apart on purpose, but of a file only its author knows.
fn rule_for(
    spellings: &[Spelling],
    sources: &[Source],
    dialect: &dyn Dialect,
) -> Result<LetterCase> {
    let mut seen = BTreeMap::new();
    // A final full stop is not part of a key.
    for spelling in
        spellings.iter().filter(|spelling| spelling.text.chars().count() <= SHORT_LABEL + 1)
    {
        let key = label_key(&spelling.text);
        let is_short = key.chars().count() <= SHORT_LABEL && key != "no";
        let earlier = *seen.entry((spelling.table, key)).or_insert(&spelling.text);
        let (table, column) = &sources[spelling.table];
        if !is_short || *earlier == spelling.text {
            continue;
        } else if table.is_typed() {
            return Ok(LetterCase::Keep);
        }
        let [merge, keep] = ["merge", "keep"].map(|rule| dialect.setting("letter_case", rule));
        let cause = format!(
            "{} may or may not mean {}; pass {merge} or {keep}",
            quoted(&spelling.text),
            quoted(earlier)
        );
        return Err(table.refusal(
            ErrorKind::Value,
            Some(spelling.first_row),
            Some(*column),
            cause,
        ));
    }
    Ok(LetterCase::Merge)
}
