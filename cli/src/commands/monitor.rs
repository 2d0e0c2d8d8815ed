//! `samedist calibrate` and `samedist watch`.

use super::saved::{fields, names_by_kind};
use crate::choosing::{Choosing, NewRows, Reference};
use crate::exit::{Exit, refused};
use crate::flags::plain_request;
use crate::settings::Settings;
use crate::signals::Stop;
use crate::{files, progress, report::calibration::calibration};
use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use samedist::monitor::{Calibration, Model, Monitor, Status};
use samedist::table::{Field, Frame};
use samedist::text::{counted, listed, shortened};
use samedist_cli::table::{Command, Format, Request, Stream, column_place};
use serde_json::json;
use std::io::Read;
use std::path::PathBuf;

#[derive(Args)]
pub struct Calibrate {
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

impl Calibrate {
    pub fn run(self) -> Result<Exit> {
        let Self { ref format, settings: Settings(options), .. } = self;
        let (choice, memory_limit) = (&self.choosing.0, options.memory_limit);
        files::check_paths([&self.reference], [&self.output])?;
        let (labels, wanted) = (&choice.categorical, &choice.columns);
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

#[derive(Args)]
pub struct Watch {
    /// A monitor from calibrate
    model: PathBuf,
    /// The rows to watch
    #[arg(default_value = "-")]
    stream: PathBuf,
    /// Print a line of JSON for each alarm
    #[arg(long)]
    json: bool,
    /// Exit with status 1 if there was an alarm
    #[arg(long)]
    check: bool,
    /// Go on from the state in this file, if it exists, and save the state there after each alarm,
    /// at the end, and on SIGINT, SIGTERM or SIGHUP
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    #[command(flatten)]
    _labels: Choosing<NewRows>,
    #[command(flatten)]
    format: Format,
}

#[derive(Default)]
struct Tally {
    rows: usize,
    alarms: usize,
    /// Rows with a missing cell that the monitor has no use for.
    incomplete: usize,
    unreadable: usize,
}

impl Watch {
    pub fn run(self) -> Result<Exit> {
        files::check_paths([&self.model, &self.stream], &self.state)?;
        let model = Model::from_bytes(&files::read_saved(&self.model)?)
            .with_context(|| files::name(&self.model))?;
        let model = model.view()?;
        let mut state = vec![0.0; model.state_len()];
        let mut monitor = Monitor::new(model, &mut state)?;
        if let Some(path) = self.state.as_ref().filter(|path| path.exists()) {
            monitor.restore(&files::read_saved(path)?).with_context(|| files::name(path))?;
        }
        let (mut input, stop) = (files::open(&self.stream)?, Stop::default());
        if self.state.is_some() {
            input = stop.on_signal(input)?;
        }
        let tally = self.follow(&mut monitor, &fields(model.columns()), input);
        self.save(&monitor)?;
        stop.obey();
        let Tally { rows, alarms, incomplete, unreadable } = tally?;
        let refused = incomplete + unreadable;
        ensure!(
            rows > refused,
            "{}: there were no rows that the monitor could use",
            files::name(&self.stream)
        );
        if !self.json {
            let passed = if refused > 0 {
                format!(", of which {refused} could not be used")
            } else {
                String::new()
            };
            files::print(|out| {
                writeln!(out, "{} in {}{passed}", counted(alarms, "alarm"), counted(rows, "row"))
            })?;
        }
        Ok(match (unreadable, alarms) {
            (1.., _) => Exit::BadInput,
            (0, 1..) if self.check => Exit::Flagged,
            _ => Exit::Done,
        })
    }

    fn save(&self, monitor: &Monitor) -> Result<()> {
        let Some(path) = &self.state else { return Ok(()) };
        files::save(path, monitor.save(&mut vec![0; monitor.model().saved_state_size()])?)
    }

    /// One bad row must not leave the rest of a stream unwatched, so it is reported and passed over.
    fn follow(&self, monitor: &mut Monitor, fields: &[Field], input: impl Read) -> Result<Tally> {
        let (name, (labels, wanted)) = (files::name(&self.stream), &names_by_kind(fields));
        let request = Request { labels, wanted, ..plain_request(&self.format) };
        let mut stream = Stream::open(&name, input, files::is_live(&self.stream), fields, request)?;
        let mut tally = Tally::default();
        while let Some((line, cells)) = stream.next_row().with_context(|| name.clone())? {
            tally.rows += 1;
            let mut incomplete = false;
            let status = cells.and_then(|cells| {
                monitor.update(cells).map_err(|error| {
                    let column = error.column().unwrap_or(0);
                    incomplete = cells[column].is_nan();
                    anyhow!(
                        "line {line}, {}: {}",
                        column_place(&fields[column], column),
                        error.cause()
                    )
                })
            });
            match status {
                Ok(Status::Alarm) => {
                    tally.alarms += 1;
                    let alarm = self.alarm(monitor, fields, tally.rows, line);
                    // Whoever acts on the alarm finds the state saved. A full disk must not hide it.
                    self.save(monitor).unwrap_or_else(|error| files::complain("warning", &error));
                    if !files::print(|out| writeln!(out, "{alarm}"))? {
                        break;
                    }
                }
                Ok(_) => {}
                Err(error) => {
                    *(if incomplete { &mut tally.incomplete } else { &mut tally.unreadable }) += 1;
                    files::complain("row passed over", &error.context(name.clone()));
                }
            }
        }
        Ok(tally)
    }

    fn alarm(&self, monitor: &Monitor, fields: &[Field], row: usize, line: usize) -> String {
        let mut moved: Vec<_> = monitor.moved().collect();
        moved.sort_by(|a, b| b.size.total_cmp(&a.size));
        let moved = moved.iter().map(|moved| {
            (
                fields[moved.column].name_or_number(moved.column + 1),
                moved.movement.text(),
                moved.size,
            )
        });
        if self.json {
            let columns = Vec::from_iter(moved.map(
                |(name, change, size)| json!({ "name": name, "change": change, "size": size }),
            ));
            let (score, threshold) = (monitor.score(), monitor.model().threshold());
            return json!({ "row": row, "line": line, "score": score, "threshold": threshold, "columns": columns }).to_string();
        }
        let columns =
            listed(moved.map(|(name, change, _)| format!("{}: {change}", shortened(&name, 40))));
        let unclear = "several columns moved a little, or how they go together changed";
        format!(
            "alarm at row {row} (line {line}); {}",
            if columns.is_empty() { unclear } else { &columns }
        )
    }
}
