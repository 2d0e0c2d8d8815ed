//! Where an option is kept in its struct.

use super::value::Value;
use crate::error::Result;

/// Reads and writes one option of a `T`. [`field!`] and [`choice!`] make the usual ones.
pub(crate) struct Field<'a, T> {
    pub get: fn(&T) -> Value<'a>,
    /// Is given only values of the option's kind and range, or its words.
    pub set: fn(&mut T, Value<'a>) -> Result<()>,
}

/// A type that an option is kept in.
pub(crate) trait Stored<'a>: Sized {
    fn to_value(&self) -> Value<'a>;
    /// `None` for a value of another type.
    fn from_value(value: Value<'a>) -> Option<Self>;
}

/// Implements [`Stored`] for a type that one variant of [`Value`] holds.
macro_rules! stored_as {
    ($($type:ty => $variant:ident),*) => {$(
        impl<'a> Stored<'a> for $type {
            fn to_value(&self) -> Value<'a> {
                Value::$variant(*self)
            }

            fn from_value(value: Value<'a>) -> Option<Self> {
                if let Value::$variant(held) = value { Some(held) } else { None }
            }
        }
    )*};
}

stored_as!(bool => Flag, u64 => Whole, f64 => Number, &'a str => Text, &'a [u32] => List);

impl<'a> Stored<'a> for usize {
    fn to_value(&self) -> Value<'a> {
        Value::Whole(*self as u64)
    }

    fn from_value(value: Value<'a>) -> Option<Self> {
        u64::from_value(value)?.try_into().ok()
    }
}

impl<'a, S: Stored<'a>> Stored<'a> for Option<S> {
    fn to_value(&self) -> Value<'a> {
        self.as_ref().map_or(Value::Unset, S::to_value)
    }

    fn from_value(value: Value<'a>) -> Option<Self> {
        S::from_value(value).map(Some)
    }
}

/// Writes `value` to `place`. Their types differ only if a description's kind does not suit its field.
pub(crate) fn store<'a, S: Stored<'a>>(place: &mut S, value: Value<'a>) -> Result<()> {
    *place = S::from_value(value).ok_or(super::value::refusal("cannot hold this value"))?;
    Ok(())
}

/// The [`Field`] of `Self` at a path, whose type is [`Stored`]: `field!(network.epochs)`.
macro_rules! field {
    ($($path:ident).+) => {
        $crate::setting::field::Field {
            get: |target: &Self| $crate::setting::field::Stored::to_value(&target.$($path).+),
            set: |target: &mut Self, value| $crate::setting::field::store(&mut target.$($path).+, value),
        }
    };
}

/// The words that an option takes, and what to say of any other.
#[derive(Clone, Copy)]
pub(crate) struct Words {
    pub list: &'static [&'static str],
    pub rule: &'static str,
}

/// The [`Words`] and the [`Field`] of a choice: `choice!(scale, "none" => Scale::None, …)`.
macro_rules! choice {
    ($($path:ident).+, $first:literal => $chosen:expr $(, $word:literal => $other:expr)* $(,)?) => {(
        $crate::setting::field::Words {
            list: &[$first $(, $word)*],
            rule: concat!("must be one of ", $first $(, ", ", $word)*),
        },
        $crate::setting::field::Field {
            get: |target: &Self| {
                let choices = [($first, $chosen) $(, ($word, $other))*];
                let found = choices.iter().find(|choice| choice.1 == target.$($path).+);
                found.map_or($crate::setting::value::Value::Unset, |choice| $crate::setting::value::Value::Text(choice.0))
            },
            set: |target: &mut Self, value| {
                target.$($path).+ = match value {
                    $($crate::setting::value::Value::Text($word) => $other,)*
                    _ => $chosen,
                };
                Ok(())
            },
        },
    )};
}

pub(crate) use {choice, field};
