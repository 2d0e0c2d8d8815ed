//! The flags that say which columns to use, and as what.

use clap::Args;
use samedist::table::Choice;
use samedist_cli::table::Format;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Choosing columns")]
pub struct Choosing {
    /// Use only these columns, by name or by number from 1
    #[arg(long, value_name = "NAME,...")]
    pub columns: Vec<String>,
    /// Leave these columns out
    #[arg(long, value_name = "NAME,...")]
    pub exclude: Vec<String>,
    /// Read these columns as categories, even if they hold numbers or dates
    #[arg(long, value_name = "NAME,...")]
    pub categorical: Vec<String>,
}

impl Choosing {
    pub fn choice(&self, format: &Format) -> Choice {
        let Self { columns, exclude, categorical } = self.clone();
        Choice {
            columns,
            exclude,
            categorical,
            letter_case: format.letter_case,
            ..Choice::default()
        }
    }
}
