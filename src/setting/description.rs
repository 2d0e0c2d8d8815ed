//! The description of one option, and of a struct of them.

use super::field::{Field, Words};
use super::value::{Kind, Value, refusal};
use crate::error::Result;
use alloc::vec::Vec;
use core::fmt;

/// One option of a `T`, whose values may borrow for `'a`. Its default is that of `T`.
pub struct Setting<'a, T> {
    /// The name, in every language. The command's flag has hyphens for its underscores.
    pub name: &'static str,
    /// The type and range.
    pub kind: Kind,
    /// A line of help. To save flash, this and the next two are empty without the feature
    /// `named-options`, which `std` brings.
    pub help: &'static str,
    /// What the help calls the value, such as "SIGMA".
    pub placeholder: &'static str,
    /// The title that the help lists it under.
    pub heading: &'static str,
    /// If only some methods take it: the name that they list.
    pub(crate) listed_as: Option<&'static str>,
    words: Words,
    field: Field<'a, T>,
}

impl<'a, T> Setting<'a, T> {
    pub(crate) const fn new(name: &'static str, kind: Kind, field: Field<'a, T>) -> Self {
        let words = Words { list: &[], rule: "" };
        Self { name, kind, help: "", placeholder: "", heading: "", listed_as: None, words, field }
    }

    /// Takes what [`choice!`](super::field::choice) makes.
    pub(crate) const fn choice(name: &'static str, (words, field): (Words, Field<'a, T>)) -> Self {
        Self { words, ..Self::new(name, Kind::Choice, field) }
    }

    /// Also takes these words. `rule` is the error for text that is neither a word nor a value.
    pub(crate) const fn or_words(self, list: &'static [&'static str], rule: &'static str) -> Self {
        Self { words: Words { list, rule }, ..self }
    }

    pub(crate) const fn help(
        self,
        heading: &'static str,
        placeholder: &'static str,
        help: &'static str,
    ) -> Self {
        if cfg!(feature = "named-options") {
            Self { heading, placeholder, help, ..self }
        } else {
            self
        }
    }

    /// Only the methods that list its name take it.
    pub(crate) const fn of_some_methods(self) -> Self {
        Self { listed_as: Some(self.name), ..self }
    }

    /// Only the methods that list the option `other` take it.
    pub(crate) const fn part_of(self, other: &'static str) -> Self {
        Self { listed_as: Some(other), ..self }
    }

    /// The words that it takes, beside any values of its kind.
    pub fn words(&self) -> &'static [&'static str] {
        self.words.list
    }

    /// Its value in `target`.
    pub fn get(&self, target: &T) -> Value<'a> {
        (self.field.get)(target)
    }

    /// Its value in the default `T`.
    pub fn default_value(&self) -> Value<'a>
    where
        T: Default,
    {
        self.get(&T::default())
    }

    /// Sets it from text, unless that is malformed or out of range. `list` becomes the owner of a
    /// list's numbers, which `target` only borrows.
    pub fn set(&self, target: &mut T, text: &'a str, list: &'a mut Vec<u32>) -> Result<()> {
        let stored = self.read(text, list).and_then(|value| (self.field.set)(target, value));
        stored.map_err(|error| error.about(self.name))
    }

    fn read(&self, text: &'a str, list: &'a mut Vec<u32>) -> Result<Value<'a>> {
        if self.words.list.contains(&text) {
            return Ok(Value::Text(text));
        }
        let value = match self.kind.read(text, list) {
            Err(_) if !self.words.list.is_empty() => return Err(refusal(self.words.rule)),
            read => read?,
        };
        self.kind.check(value).map(|()| value)
    }
}

impl<T> fmt::Debug for Setting<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("Setting");
        out.field("name", &self.name).field("kind", &self.kind).finish_non_exhaustive()
    }
}

/// A struct whose options can be listed, and set by name.
pub trait Configurable<'a>: Default + 'a {
    /// Every option that can be given as text.
    const SETTINGS: &'a [Setting<'a, Self>];

    /// The option with this name.
    fn setting(name: &str) -> Result<&'a Setting<'a, Self>> {
        let found = Self::SETTINGS.iter().find(|setting| setting.name == name);
        found.ok_or(refusal("there is no such option"))
    }

    /// Refuses the first option that is out of its range.
    fn check_ranges(&self) -> Result<()> {
        Self::SETTINGS.iter().try_for_each(|setting| {
            setting.kind.check(setting.get(self)).map_err(|error| error.about(setting.name))
        })
    }
}

/// Starts the `Debug` form of `target` with its options.
pub(crate) fn debug<'a, 'f, 'b, T: Configurable<'a>>(
    name: &str,
    target: &T,
    f: &'f mut fmt::Formatter<'b>,
) -> fmt::DebugStruct<'f, 'b> {
    let mut out = f.debug_struct(name);
    for setting in T::SETTINGS {
        match setting.get(target) {
            Value::Unset => out.field(setting.name, &Value::Unset),
            value => out.field(setting.name, &format_args!("{value}")),
        };
    }
    out
}
