//! `samedist watch`: running a monitor.

use super::saved::{fields, names_by_kind};
use crate::choosing::{Choosing, NewRows};
use crate::exit::Exit;
use crate::files;
use crate::flags::{plain_request, svg_path};
use crate::plot::{recording::Recording, stream};
use crate::report::tally::Tally;
use crate::signals::{Acceptance, Stop};
use crate::watcher::{Outlets, Watcher};
use anyhow::{Context, Result, ensure};
use clap::Args;
use samedist::monitor::{Model, ModelView, Monitor};
use samedist::table::Field;
use samedist_cli::table::{EmptyRows, Format, Request, Stream};
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;

#[derive(Args)]
pub struct Arguments {
    /// A monitor from calibrate
    model: PathBuf,
    /// The rows to watch
    #[arg(default_value = "-")]
    stream: PathBuf,
    /// Print a line of JSON for each alarm
    #[arg(long)]
    json: bool,
    /// Also print recoveries and, with --json, acceptances
    #[arg(long)]
    events: bool,
    /// Exit with status 1 if there was an alarm
    #[arg(long)]
    check: bool,
    /// Go on from the state in this file, if it exists, and save the state there after each alarm,
    /// at the end, and on SIGINT, SIGTERM or SIGHUP
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Take the changes in the saved state as the new normal, and then watch any rows. SIGUSR1
    /// does the same for a stream that is being watched
    #[arg(long, requires = "state")]
    accept: bool,
    /// When the stream ends, draw its columns, its score and its alarms
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    plot: Option<PathBuf>,
    #[command(flatten)]
    _labels: Choosing<NewRows>,
    #[command(flatten)]
    format: Format,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let acceptance = Acceptance::listen()?;
        files::check_paths([&self.model, &self.stream], self.state.iter().chain(&self.plot))?;
        let model = Model::from_bytes(&files::read_saved(&self.model)?)
            .with_context(|| files::name(&self.model))?;
        let model = model.view()?;
        let (fields, mut state) = (&fields(model.columns()), vec![0.0; model.state_len()]);
        let mut monitor = Monitor::new(model, &mut state)?;
        if let Some(path) = self.state.as_ref().filter(|path| self.accept || path.exists()) {
            monitor.restore(&files::read_saved(path)?).with_context(|| files::name(path))?;
        }
        let (mut input, stop) = (files::open(&self.stream)?, Stop::default());
        if self.state.is_some() || self.plot.is_some() {
            input = stop.on_signal(input)?;
        }

        let outlets =
            Outlets { json: self.json, events: self.events, state: self.state.as_deref() };
        let mut watcher = Watcher::new(monitor, fields, outlets);
        watcher.recording = self.plot.as_ref().map(|_| Recording::new(fields));
        if self.accept {
            watcher.accept().context("--accept")?;
        }
        let name = files::name(&self.stream);
        let followed = self.open(input, model, fields).and_then(|stream| {
            stream.map_or(Ok(()), |stream| watcher.follow(&name, stream, &acceptance))
        });
        // With a state the stream goes on, and a break in it must change no alarm.
        if self.state.is_some() { watcher.save() } else { watcher.finish() }?;
        self.draw(&watcher, fields)?;
        stop.obey();
        followed?;

        let tally = &watcher.tally;
        let needs_rows = tally.rows > 0 || !self.accept;
        ensure!(
            tally.rows > tally.unusable || !needs_rows,
            "{name}: there were no rows that the monitor could use"
        );
        if !self.json && needs_rows {
            files::print(|out| writeln!(out, "{}", tally.closing(&watcher.monitor, fields)))?;
        }
        Ok(self.exit(tally))
    }

    /// Gives nothing if there is only a state to accept.
    fn open<'a>(
        &self,
        input: impl Read + 'a,
        model: ModelView,
        fields: &'a [Field],
    ) -> Result<Option<Stream<'a>>> {
        let (name, mut input) = (files::name(&self.stream), BufReader::new(input));
        if self.accept && (files::is_keyboard(&self.stream) || input.fill_buf()?.is_empty()) {
            return Ok(None);
        }
        // Empty rows are what a logger writes when its sensors die, which format 1 cannot tell.
        let takes_gaps = (0..fields.len()).any(|column| model.learned(column).is_some());
        let empty_rows = if takes_gaps { EmptyRows::Missing } else { EmptyRows::Skip };
        let (format, (labels, wanted)) =
            (&self.format.or_empty_rows(empty_rows), &names_by_kind(fields));
        let request = Request { labels, wanted, ..plain_request(format) };
        Stream::open(&name, input, files::is_live(&self.stream), fields, request).map(Some)
    }

    fn draw(&self, watcher: &Watcher, fields: &[Field]) -> Result<()> {
        let Watcher { monitor, tally, recording, .. } = watcher;
        let (Some(path), Some(recording), 1..) = (&self.plot, recording, tally.rows) else {
            return Ok(());
        };
        let sources = [&self.stream, &self.model].map(|path| files::name(path));
        let svg = stream::svg(recording, monitor.model(), fields, tally, sources);
        files::save(path, svg.context("the plot could not be drawn")?.as_bytes())
    }

    fn exit(&self, tally: &Tally) -> Exit {
        match (tally.malformed, self.check) {
            (1.., _) => Exit::BadInput,
            (0, true) if tally.alarms > 0 => Exit::Flagged,
            (0, true) if tally.was_blind() => Exit::BadInput,
            _ => Exit::Done,
        }
    }
}
