//! Giving a stream's rows to a monitor, and passing on what it finds.

use crate::files;
use crate::plot::recording::Recording;
use crate::report::event::{Event, Place, changes};
use crate::report::tally::{BLIND_ROWS, Tally};
use crate::signals::Acceptance;
use anyhow::{Context, Error, Result, anyhow};
use samedist::monitor::{Monitor, Status};
use samedist::table::Field;
use samedist_cli::table::{Stream, column_place};
use std::path::Path;

/// What to print, and where to keep the state.
pub struct Outlets<'a> {
    pub json: bool,
    pub events: bool,
    pub state: Option<&'a Path>,
}

pub struct Watcher<'a> {
    pub monitor: Monitor<'a>,
    pub tally: Tally,
    pub recording: Option<Recording>,
    fields: &'a [Field],
    outlets: Outlets<'a>,
    /// The last row that the monitor took.
    place: Place,
    /// Whether standard output still has a reader.
    is_heard: bool,
}

impl<'a> Watcher<'a> {
    pub fn new(monitor: Monitor<'a>, fields: &'a [Field], outlets: Outlets<'a>) -> Self {
        let (tally, recording, place) = Default::default();
        Self { monitor, tally, recording, fields, outlets, place, is_heard: true }
    }

    /// One bad row must not leave the rest of a stream unwatched, so it is reported and passed over.
    pub fn follow(
        &mut self,
        name: &str,
        mut stream: Stream,
        acceptance: &Acceptance,
    ) -> Result<()> {
        while self.is_heard {
            let next = stream.next_row();
            // The signal most likely came during that wait, so it is about the rows before.
            if acceptance.is_asked() {
                self.accept().unwrap_or_else(|error| files::complain("warning", &error));
            }
            let Some((line, cells)) = next.with_context(|| name.to_owned())? else { break };
            self.tally.rows += 1;
            match cells.map(|cells| (cells, self.monitor.update(cells))) {
                Ok((cells, Ok(status))) => self.take(line, cells, status)?,
                Ok((cells, Err(error))) => {
                    let column = error.column().unwrap_or(0);
                    let place = column_place(&self.fields[column], column);
                    let fault = anyhow!("line {line}, {place}: {}", error.cause());
                    self.pass_over(name, fault, !cells[column].is_nan());
                }
                Err(fault) => self.pass_over(name, fault, true),
            }
        }
        Ok(())
    }

    fn take(&mut self, line: usize, cells: &[f64], status: Status) -> Result<()> {
        (self.place, self.tally.unwatched) = (Place { row: self.tally.rows, line }, 0);
        if let Some(recording) = &mut self.recording {
            recording.take(self.place.row, cells, &self.monitor);
        }
        self.heed(status)
    }

    fn pass_over(&mut self, name: &str, fault: Error, is_malformed: bool) {
        self.tally.pass_over(is_malformed);
        if let Some(recording) = &mut self.recording {
            recording.pass_over(self.tally.rows);
        }
        files::complain("row passed over", &fault.context(name.to_owned()));
        if self.tally.unwatched == BLIND_ROWS {
            let remedy = match is_malformed {
                true => "if a sensor writes a word or inf when it fails, give that to --missing",
                false => "calibrate again for a monitor that takes missing cells",
            };
            let warning = anyhow!(
                "{name}: the last {BLIND_ROWS} rows could not be used, so no column is being watched; {remedy}"
            );
            files::complain("warning", &warning);
        }
    }

    /// Raises any alarm that was waiting for more rows.
    pub fn finish(&mut self) -> Result<()> {
        let status = self.monitor.finish();
        self.heed(status)
    }

    pub fn accept(&mut self) -> Result<()> {
        let accepted = changes(&self.monitor);
        self.monitor.accept()?;
        self.tell(Event::Acceptance(accepted))
    }

    fn heed(&mut self, status: Status) -> Result<()> {
        match status {
            Status::Alarm => {
                self.tally.alarms += 1;
                self.tell(Event::alarm(&self.monitor))
            }
            Status::Recovered => self.tell(Event::Recovery(self.monitor.recovered().collect())),
            _ => Ok(()),
        }
    }

    fn tell(&mut self, event: Event) -> Result<()> {
        let Self { place, fields, outlets: Outlets { json, events, .. }, .. } = *self;
        // Whoever acts on the event finds the state saved. A full disk must not hide it.
        self.save().unwrap_or_else(|error| files::complain("warning", &error));
        let is_wanted = match &event {
            Event::Alarm(_) => true,
            Event::Recovery(_) => events,
            Event::Acceptance(_) => events || !json,
        };
        let text = event.text(place, fields);
        if let (Some(recording), Event::Alarm(changes)) = (&mut self.recording, &event) {
            recording.alarm(place.row, changes, self.monitor.score(), &text);
        }
        if is_wanted {
            let line =
                if json { event.json(place, fields, &self.monitor).to_string() } else { text };
            self.is_heard = files::print(|out| writeln!(out, "{line}"))?;
        }
        Ok(())
    }

    pub fn save(&self) -> Result<()> {
        let Some(path) = self.outlets.state else { return Ok(()) };
        files::save(path, self.monitor.save(&mut vec![0; self.monitor.model().saved_state_size()])?)
    }
}
