//! `samedist demo`: the main job, on real rows inside the program.

use super::test::Comparison;
use crate::exit::Exit;
use anyhow::Result;
use clap::Args;
use samedist::table::Choice;

const PENGUINS: &[u8] = include_bytes!("../../data/penguins.csv");

const PREFACE: &str = "\
Do Adelie and Chinstrap penguins differ, and in what? The rows are the Palmer penguins
(Gorman, Williams and Fraser 2014; CC0), which `samedist demo --csv` prints. This runs

    samedist test penguins.csv --by species --groups Adelie,Chinstrap

";

#[derive(Args)]
pub struct Arguments {
    /// Print the penguins as CSV, to try other commands on
    #[arg(long, exclusive = true)]
    csv: bool,
    #[command(flatten)]
    comparison: Comparison,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        if self.csv {
            return crate::files::print(|out| out.write_all(PENGUINS)).map(|_| Exit::Done);
        }
        self.comparison.common.check_paths([])?;
        let (common, groups) = (&self.comparison.common, vec!["Adelie,Chinstrap".into()]);
        let choice = &Choice { by: Some("species".into()), groups, ..common.choice().clone() };
        self.comparison.run(
            vec![common.read_from(0, "penguins.csv", PENGUINS, choice)?],
            choice,
            PREFACE,
        )
    }
}
