//! The columns' names, and the ways to find one.

use super::refusal::{Refusal, Result};
use super::spelling::name_key;
use crate::error::ErrorKind;
use crate::text::quoted;
use alloc::collections::BTreeSet;
use alloc::{format, string::String, vec::Vec};

/// The names of a table's columns.
#[derive(Clone, Debug)]
pub struct Names {
    list: Vec<String>,
    given: bool,
    /// The number of the first column.
    pub(super) first: usize,
    /// Each name's key and column, sorted.
    keys: Vec<(String, usize)>,
}

/// What stands for the name of a column that has none.
pub(crate) fn placeholder(number: usize) -> String {
    format!("column {number}")
}

impl Names {
    pub(super) fn new(list: Vec<String>, given: bool, first: usize) -> Self {
        let mut keys = Vec::from_iter(list.iter().map(|name| name_key(name)).zip(0..));
        keys.sort_unstable();
        Self { list, given, first, keys }
    }

    /// The names of a file's header, of which only the first may stay empty.
    pub fn given(mut list: Vec<String>) -> Result<Self> {
        for (index, name) in list.iter_mut().enumerate().skip(1).filter(|name| name.1.is_empty()) {
            *name = placeholder(index + 1);
        }
        let mut seen = BTreeSet::new();
        if let Some(name) = list.iter().find(|name| !seen.insert(*name)) {
            let message = format!("two columns are named {}", quoted(name));
            return Err(Refusal::new(ErrorKind::Shape, "", message));
        }
        Ok(Self::new(list, true, 1))
    }

    /// "column 1" and so on, from `first`, for a table without names.
    pub fn numbered(width: usize, first: usize) -> Self {
        Self::new((first..first + width).map(placeholder).collect(), false, first)
    }

    /// The number by which the user knows the first column.
    pub(crate) fn first_number(&self) -> usize {
        self.first
    }

    /// Each column's name.
    pub fn list(&self) -> &[String] {
        &self.list
    }

    /// Whether the names are the user's, and not mere numbers.
    pub fn are_given(&self) -> bool {
        self.given
    }

    /// The column with exactly this name or, failing that, the only one that is spelled like it.
    pub fn matching(&self, name: &str) -> Option<usize> {
        let key = name_key(name);
        let from = &self.keys[self.keys.partition_point(|other| other.0 < key)..];
        match &from[..from.partition_point(|other| other.0 == key)] {
            [only] => Some(only.1),
            several => several.iter().map(|other| other.1).find(|&index| self.list[index] == name),
        }
    }

    /// As a user may give it: by name, or by its number.
    pub fn find(&self, name: &str) -> Option<usize> {
        let numbered = || name.parse::<usize>().ok()?.checked_sub(self.first);
        self.matching(name).or_else(|| numbered().filter(|&index| index < self.list.len()))
    }

    /// The columns that a list of arguments names.
    pub fn find_all(&self, arguments: &[String]) -> BTreeSet<usize> {
        let names = split_names(arguments, |name| self.find(name).is_some());
        names.into_iter().filter_map(|name| self.find(name)).collect()
    }
}

/// The names in a list of arguments. An argument is one name if `is_name` knows it, commas and
/// all, and otherwise a list.
pub(super) fn split_names(arguments: &[String], is_name: impl Fn(&str) -> bool) -> Vec<&str> {
    let lists =
        arguments.iter().map(|list| list.splitn(if is_name(list) { 1 } else { usize::MAX }, ','));
    lists.flatten().map(str::trim).collect()
}
