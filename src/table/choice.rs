//! What the user may say about a table's columns.

use super::cells::Table;
use super::names::split_names;
use super::refusal::Result;
use crate::setting::field::{Field, choice};
use crate::setting::{Configurable, Kind, Setting, Value};
use alloc::collections::BTreeSet;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// Which columns to use, and as what. A column is given by its name, or by its number. An entry
/// that is not itself a name may hold several, with commas between them.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// Use only these columns, even if they are timestamps or keys.
    pub columns: Vec<String>,
    /// Leave these columns out.
    pub exclude: Vec<String>,
    /// Read these columns as categories, even if they hold numbers or dates.
    pub categorical: Vec<String>,
    /// The column that says which sample each row is in.
    pub by: Option<String>,
    /// The labels in that column to compare, two or more. By default all, as they first occur.
    pub groups: Vec<String>,
    /// Rows with the same label in this column are one patient, device or other unit.
    pub clusters: Option<String>,
    /// Rows of different samples with the same label in this column are a pair, or a matched set.
    pub pairs: Option<String>,
    /// Compare only among rows that are alike in these columns. Of two variables' tables, the first has them.
    pub given: Vec<String>,
    /// The column of each row's weight. A sample without it has equal weights.
    pub weights: Option<String>,
    /// The columns of the first variable, in an independence test.
    pub x_columns: Vec<String>,
    /// The columns of the second. From one table, all others by default.
    pub y_columns: Vec<String>,
    /// Where a model ends, as `NAME=LOW:HIGH`. Either end may be empty.
    pub bounds: Vec<String>,
    /// Whether labels that differ only in letter case are one. By default they are, unless they
    /// are so short that the case may be their meaning.
    pub letter_case: Option<LetterCase>,
}

/// What to do with labels that differ only in letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LetterCase {
    /// "a" and "A" are one category.
    Merge,
    /// They are two.
    Keep,
}

/// A field of names. Setting a list again adds to it.
macro_rules! names {
    ($field:ident.$add:ident) => {
        Field {
            get: |_| Value::Unset,
            set: |choice: &mut Choice, value| {
                _ = choice.$field.$add(value.to_string());
                Ok(())
            },
        }
    };
}

#[rustfmt::skip] // One layout for every entry: the name and type, and then the help.
impl<'a> Configurable<'a> for Choice {
    const SETTINGS: &'a [Setting<'a, Self>] = &[
        Setting::new("columns", Kind::Text, names!(columns.push))
            .help(Self::COLUMNS, "NAME,...", "Use only these columns, by name or by number"),
        Setting::new("exclude", Kind::Text, names!(exclude.push))
            .help(Self::COLUMNS, "NAME,...", "Leave these columns out"),
        Setting::new("categorical", Kind::Text, names!(categorical.push))
            .help(Self::COLUMNS, "NAME,...", "Read these columns as categories, even if they hold numbers or dates"),
        Setting::choice("letter_case", choice!(letter_case,
            "auto" => None, "merge" => Some(LetterCase::Merge), "keep" => Some(LetterCase::Keep)))
            .help(Self::LABELS, "RULE", "Whether labels that differ only in letter case are one category"),
        Setting::new("clusters", Kind::Text, names!(clusters.insert))
            .help(Self::DESIGN, "COLUMN", "Rows with the same label in this column are one patient, device or other unit"),
        Setting::new("pairs", Kind::Text, names!(pairs.insert))
            .help(Self::PAIRS, "COLUMN", "Rows of different samples with the same label in this column are a pair"),
        Setting::new("given", Kind::Text, names!(given.push))
            .help(Self::ADJUSTMENTS, "NAME,...", "Compare only among rows that are alike in these columns"),
        Setting::new("weights", Kind::Text, names!(weights.insert))
            .help(Self::ADJUSTMENTS, "COLUMN", "Each row's weight. A sample without the column has equal weights"),
        Setting::new("by", Kind::Text, names!(by.insert))
            .help(Self::GROUPS, "COLUMN", "The column that says which sample each row is in"),
        Setting::new("groups", Kind::Text, names!(groups.push))
            .help(Self::GROUPS, "A,B,...", "The labels in that column to compare. By default all"),
        Setting::new("x_columns", Kind::Text, names!(x_columns.push))
            .help(Self::VARIABLES, "NAME,...", "The columns of the first variable"),
        Setting::new("y_columns", Kind::Text, names!(y_columns.push))
            .help(Self::VARIABLES, "NAME,...", "The columns of the second variable. From one table, all others by default"),
        Setting::new("bounds", Kind::Text, names!(bounds.push))
            .help(Self::MODEL, "NAME=LOW:HIGH,...", "The least and greatest values that the model can give in a column. Either end may be empty"),
    ];
}

impl Choice {
    /// The heading of the settings that any job on a table takes.
    pub const COLUMNS: &str = "Choosing columns";
    /// That of the settings for reading labels.
    pub const LABELS: &str = "Labels";
    /// That of the settings that every test takes.
    pub const DESIGN: &str = "Rows that belong together";
    /// That of the settings for samples whose rows pair up.
    pub const PAIRS: &str = "Paired samples";
    /// That of the settings that samples and variables take, and a model does not.
    pub const ADJUSTMENTS: &str = "Given columns and weights";
    /// That of the settings for splitting a table into samples.
    pub const GROUPS: &str = "Samples in one table";
    /// That of the settings for independence.
    pub const VARIABLES: &str = "Two variables";
    /// That of the settings for a model.
    pub const MODEL: &str = "Where the model ends";

    /// The same choice with one name in each entry.
    pub(super) fn resolved(&self, tables: &[Table]) -> Result<Self> {
        let mut given = resolved(&self.given, tables)?;
        let mut seen = BTreeSet::new();
        given.retain(|name| tables[0].names.find(name).is_none_or(|column| seen.insert(column)));
        Ok(Self {
            exclude: resolved(&self.exclude, tables)?,
            columns: resolved(&self.columns, tables)?,
            categorical: resolved(&self.categorical, tables)?,
            given,
            ..self.clone()
        })
    }

    /// The columns that say how rows are compared, and so are not tested, each after its option.
    pub(super) fn roles(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let lists = [
            ("by", self.by.as_slice()),
            ("clusters", self.clusters.as_slice()),
            ("pairs", self.pairs.as_slice()),
            ("weights", self.weights.as_slice()),
            ("given", &self.given),
        ];
        lists.into_iter().flat_map(|(option, names)| names.iter().map(move |name| (option, name)))
    }

    /// The columns that hold labels, even where those look like numbers. A file's reader needs them.
    pub fn labelled(&self) -> Vec<String> {
        let single = [&self.by, &self.clusters, &self.pairs].into_iter().flatten();
        single.chain(&self.categorical).cloned().collect()
    }

    /// The other columns that are asked for by name, and so are used even if they hold dates.
    pub fn wanted(&self) -> Vec<String> {
        let lists = [&self.columns, &self.x_columns, &self.y_columns, &self.given];
        lists.into_iter().flatten().chain(&self.weights).cloned().collect()
    }
}

/// One name in each entry, each of a column that one of the tables has.
pub(super) fn resolved(arguments: &[String], tables: &[Table]) -> Result<Vec<String>> {
    let known = |name: &str| tables.iter().any(|table| table.names.find(name).is_some());
    let names = split_names(arguments, known);
    if let Some(unknown) = names.iter().find(|name| !known(name)) {
        tables[0].require(unknown)?;
    }
    Ok(names.into_iter().map(String::from).collect())
}
