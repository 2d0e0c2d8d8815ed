//! `samedist indep`: two variables, whose rows pair up.

use super::common::{Common, Job, check_gaps};
use crate::choosing::{Choosing, Variables};
use crate::{exit::Exit, flags};
use anyhow::Result;
use clap::Args;
use samedist::table::Frame;
use samedist::{Method, Question};
use samedist_cli::table::Command;
use std::path::PathBuf;

#[derive(Args)]
#[command(
    override_usage = "samedist indep X Y [OPTIONS]\n       samedist indep FILE --x-columns NAME,... [--y-columns NAME,...] [OPTIONS]"
)]
#[command(mut_args = flags::only_for(Question::Independence))]
pub struct Arguments {
    /// The first variable, or both with --x-columns
    x: PathBuf,
    /// The second variable, with a row for each row of X
    #[arg(required_unless_present = "x_columns")]
    y: Option<PathBuf>,
    #[command(flatten)]
    _variables: Choosing<Variables>,
    #[arg(long, value_parser = flags::method(Question::Independence), help = flags::METHOD_HELP)]
    method: Option<Method>,
    #[command(flatten)]
    common: Common,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let common = &self.common;
        common.check_paths([&self.x].into_iter().chain(&self.y))?;
        let paths = [&self.x].into_iter().chain(&self.y).enumerate();
        let files =
            paths.map(|(file, path)| common.read(file, path)).collect::<Result<Vec<_>>>()?;
        check_gaps(&files)?;
        let frame = Frame::side_by_side(
            files.into_iter().map(|file| file.table).collect(),
            common.choice(),
            &Command,
        )?;
        common.run(Job::new(frame, self.method))
    }
}
