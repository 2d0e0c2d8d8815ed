//! `samedist calibrate`: making a monitor.

use crate::choosing::{Choosing, Reference};
use crate::exit::{Exit, refused};
use crate::flags::plain_request;
use crate::settings::Settings;
use crate::{files, progress, report::calibration::calibration};
use anyhow::Result;
use clap::Args;
use samedist::monitor::Calibration;
use samedist::table::Frame;
use samedist_cli::table::{Command, EmptyRows, Format, Request};
use std::path::PathBuf;

#[derive(Args)]
pub struct Arguments {
    /// Rows of the stream at its normal, in the order in which they came
    reference: PathBuf,
    /// Where to save the monitor
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,
    /// Print one JSON object instead of the report
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choosing: Choosing<Reference>,
    #[command(flatten)]
    settings: Settings<Calibration<'static>>,
    #[command(flatten)]
    format: Format,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let Settings(options) = self.settings;
        // A row with no readings still takes its turn in a cycle.
        let format = &self.format.or_empty_rows(EmptyRows::MissingWithin);
        let (choice, memory_limit) = (&self.choosing.0, options.memory_limit);
        files::check_paths([&self.reference], [&self.output])?;
        let (labels, wanted) = (&choice.labelled(), &choice.wanted());
        let request = Request { labels, wanted, memory_limit, ..plain_request(format) };
        let table = files::read_table(&self.reference, request)?;
        let data = Frame::stacked(vec![table], choice, &Command)?;
        let (calibrated, seconds) = progress::timed(|progress| {
            data.calibrate(&Calibration { progress: Some(progress), ..options })
        });
        let calibrated = calibrated.map_err(|refusal| refused(refusal, &[]))?;
        files::save(&self.output, calibrated.model.as_bytes())?;
        let summary =
            calibration(&data, &calibrated, &files::name(&self.output), seconds, self.json)?;
        files::print(|out| out.write_all(summary.as_bytes()))?;
        Ok(Exit::Done)
    }
}
