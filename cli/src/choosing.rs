//! A flag for each of the library's choices of columns and groups, in the commands that it suits.

use crate::settings::flag;
use clap::{ArgAction, ArgMatches, Args, Command, Error, FromArgMatches, error::ErrorKind};
use samedist::setting::Configurable;
use samedist::table::Choice;
use std::marker::PhantomData;

/// The headings of the settings that a command takes.
pub trait Scope {
    const HEADINGS: &[&str];
    /// Those of settings that it hides, and hands on so that the library can say why they do not suit.
    const REFUSED: &[&str];
}

macro_rules! scopes {
    ($($scope:ident: $($heading:ident)+ $(, refusing $($refused:ident)+)?;)*) => {$(
        pub struct $scope;

        impl Scope for $scope {
            const HEADINGS: &[&str] = &[$(Choice::$heading),+];
            const REFUSED: &[&str] = &[$($(Choice::$refused),+)?];
        }
    )*};
}

scopes! {
    AnyTest: COLUMNS LABELS DESIGN;
    Groups: GROUPS;
    Samples: PAIRS ADJUSTMENTS;
    Variables: VARIABLES ADJUSTMENTS, refusing PAIRS;
    Support: MODEL, refusing PAIRS ADJUSTMENTS;
    Reference: COLUMNS LABELS, refusing PAIRS ADJUSTMENTS;
    NewRows: LABELS;
}

/// Adds the flags of a scope, and holds what all of the command's such flags say.
pub struct Choosing<S>(pub Choice, PhantomData<S>);

impl<S: Scope> Args for Choosing<S> {
    fn augment_args(command: Command) -> Command {
        let headings = [S::HEADINGS, S::REFUSED].concat();
        let settings =
            Choice::SETTINGS.iter().filter(|setting| headings.contains(&setting.heading));
        command.args(settings.map(|setting| {
            let flag = flag(setting).action(ArgAction::Append);
            // A label may start with a hyphen.
            let flag = flag.allow_hyphen_values(setting.name == "groups");
            flag.hide(S::REFUSED.contains(&setting.heading))
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<S> FromArgMatches for Choosing<S> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let mut choosing = Self(Choice::default(), PhantomData);
        choosing.update_from_arg_matches(matches).map(|()| choosing)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        for id in matches.ids().map(|id| id.as_str()).filter(|id| Choice::setting(id).is_ok()) {
            for text in matches.get_many::<String>(id).into_iter().flatten() {
                let list = &mut Vec::new();
                let set =
                    Choice::setting(id).and_then(|setting| setting.set(&mut self.0, text, list));
                set.map_err(|error| Error::raw(ErrorKind::ValueValidation, error))?;
            }
        }
        Ok(())
    }
}
