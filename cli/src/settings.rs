//! A flag for each option that the library describes. One that is not given keeps the library's
//! default, except that the command uses every core.

use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, Error, FromArgMatches};
use samedist::setting::{Configurable, Kind, Setting, Value};

/// The library's options `T`, as the flags set them.
pub struct Settings<T>(pub T);

fn long(name: &str) -> String {
    name.replace('_', "-")
}

fn invalid(message: String) -> Error {
    Error::raw(ErrorKind::ValueValidation, message)
}

pub fn flag<T: Default>(setting: &Setting<'static, T>) -> Arg {
    let flag = Arg::new(setting.name).long(long(setting.name)).help_heading(setting.heading);
    let flag = match setting.name {
        "bandwidth" => flag.help(format!("{}. SX,SY for indep", setting.help)),
        _ => flag.help(setting.help),
    };
    let flag = match setting.kind {
        Kind::Flag => return flag.action(ArgAction::SetTrue),
        Kind::Choice => flag.value_parser(PossibleValuesParser::new(setting.words())),
        Kind::List { .. } => flag.action(ArgAction::Append),
        _ => flag.allow_negative_numbers(true),
    };
    let flag = flag.value_name(setting.placeholder);
    match (setting.name, setting.default_value()) {
        ("threads", _) => flag.help(format!("{} [default: one for each core]", setting.help)),
        (_, Value::Unset) => flag,
        (_, default) => flag.default_value(default.to_string()),
    }
}

impl<T: Configurable<'static>> Args for Settings<T> {
    fn augment_args(command: Command) -> Command {
        command.args(T::SETTINGS.iter().map(|setting| {
            // Trying a value as it is parsed gives its error the form of clap's own.
            let name = setting.name;
            let tried = move |text: &str| {
                Self(T::default()).set_flag(name, text).map(|()| String::from(text))
            };
            match setting.kind {
                Kind::Flag | Kind::Choice => flag(setting),
                _ => flag(setting).value_parser(tried),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T: Configurable<'static>> Settings<T> {
    fn set(&mut self, name: &str, text: &str) -> samedist::Result<()> {
        // The options borrow these few bytes until the program ends.
        let (text, list) = (String::from(text).leak(), Box::leak(Box::default()));
        T::setting(name)?.set(&mut self.0, text, list)
    }

    fn set_flag(&mut self, name: &str, text: &str) -> Result<(), String> {
        let set = match (name, text.split_once(',')) {
            ("bandwidth", Some((x, y))) => {
                self.set(name, x.trim()).and_then(|()| self.set("y_bandwidth", y.trim()))
            }
            _ => self.set(name, text.trim()),
        };
        set.map_err(|error| error.cause().to_string())
    }
}

impl<T: Configurable<'static>> FromArgMatches for Settings<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let mut settings = Self(T::default());
        settings
            .set_flag("threads", &cores.min(samedist::limits::THREADS).to_string())
            .map_err(invalid)?;
        settings.update_from_arg_matches(matches)?;
        Ok(settings)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        for Setting { name, .. } in T::SETTINGS {
            if matches.value_source(name) == Some(ValueSource::CommandLine) {
                let texts = matches.get_raw(name).into_iter().flatten();
                let texts = Vec::from_iter(texts.map(|text| text.to_string_lossy()));
                self.set_flag(name, &texts.join(","))
                    .map_err(|cause| invalid(format!("--{}: {cause}", long(name))))?;
            }
        }
        Ok(())
    }
}
