//! Flags that several commands share.

use crate::settings::Settings;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args};
use samedist::setting::Configurable;
use samedist::{Method, Options, Question};
use samedist_cli::table::{Format, Request};
use std::path::PathBuf;

pub const METHOD_HELP: &str =
    "The test [default: auto, or else the first that takes all the flags given]";

pub fn method(question: Question) -> impl TypedValueParser<Value = Method> {
    let names = question
        .methods()
        .iter()
        .map(|method| PossibleValue::new(method.name()).help(method.title()));
    PossibleValuesParser::new(names).try_map(move |name| question.method(&name).ok_or("unknown"))
}

/// Hides from the help the flags that none of a question's methods take.
pub fn only_for(question: Question) -> impl Fn(Arg) -> Arg {
    move |flag| {
        let taken = |option| question.methods().iter().any(|method| method.takes(option));
        let useless = Options::setting(flag.get_id().as_str()).is_ok_and(|option| !taken(option));
        if useless { flag.hide(true) } else { flag }
    }
}

/// A request for every column as it comes, within the default memory limit.
pub fn plain_request(format: &Format) -> Request<'_> {
    Request {
        format,
        labels: &[],
        wanted: &[],
        sheet: format.sheet(0),
        memory_limit: Options::default().memory_limit,
    }
}

/// The library's options, and the flags that say where to find those that are data.
#[derive(Args)]
pub struct Testing {
    #[command(flatten)]
    settings: Settings<Options<'static>>,
    /// Test locations in the data's units, one in each row. With --bandwidth, nothing is learned
    #[arg(long, value_name = "FILE", conflicts_with_all = ["locations", "random_locations"], help_heading = heading_of("locations"))]
    pub locations_file: Option<PathBuf>,
}

fn heading_of(option: &str) -> &'static str {
    Options::setting(option).map_or("Options", |setting| setting.heading)
}

impl Testing {
    /// The options that need no file.
    pub fn options(&self) -> Options<'static> {
        self.settings.0
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print one JSON object instead of the report
    #[arg(long)]
    pub json: bool,
    /// Add the null distribution, the witness at each row and the training loss to the JSON
    #[arg(long, requires = "json")]
    pub full: bool,
    /// Exit with status 1 if the test rejects or, with --tolerance, unless the distance is shown to be within it
    #[arg(long)]
    pub check: bool,
    /// Draw the data, what the test found and the null distribution
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    pub plot: Option<PathBuf>,
    /// Save the fitted witness, for score and export. For gof and indep, it is the surface
    #[arg(long, value_name = "FILE")]
    pub save_witness: Option<PathBuf>,
    /// Save the score that a test location would have at any point. It holds rows of the data
    #[arg(long, value_name = "FILE")]
    pub save_surface: Option<PathBuf>,
}

pub fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let fits = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("svg"));
    fits.then_some(path).ok_or("plots are SVG, so the name should end in .svg")
}
