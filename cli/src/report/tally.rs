//! What became of a stream's rows, and the line that closes it.

use super::event::{changes, described};
use samedist::monitor::Monitor;
use samedist::table::Field;
use samedist::text::counted;

/// This many unusable rows on end are a fault that lasts, and no longer a garbled line or two.
pub const BLIND_ROWS: usize = 10;

#[derive(Default)]
pub struct Tally {
    pub rows: usize,
    pub alarms: usize,
    /// Rows that were passed over.
    pub unusable: usize,
    /// Those of them with a worse fault than a missing cell, which only format 1 refuses.
    pub malformed: usize,
    /// Unusable rows since the last that was watched, and the most that there have been.
    pub unwatched: usize,
    most_unwatched: usize,
}

impl Tally {
    pub fn pass_over(&mut self, is_malformed: bool) {
        self.unusable += 1;
        self.malformed += usize::from(is_malformed);
        self.unwatched += 1;
        self.most_unwatched = self.most_unwatched.max(self.unwatched);
    }

    /// Whether a change could have come and gone unseen.
    pub fn was_blind(&self) -> bool {
        self.most_unwatched >= BLIND_ROWS
    }

    pub fn counts(&self) -> String {
        let counts = format!("{} in {}", counted(self.alarms, "alarm"), counted(self.rows, "row"));
        match self.unusable {
            0 => counts,
            unusable => format!("{counts}, of which {unusable} could not be used"),
        }
    }

    /// The counts, and how things stand at the end.
    pub fn closing(&self, monitor: &Monitor, fields: &[Field]) -> String {
        let mut parts = vec![self.counts()];
        if self.was_blind() {
            parts.push(format!("nothing was watched for {} rows on end", self.most_unwatched));
        }
        if monitor.is_changed() {
            parts.push(match &changes(monitor)[..] {
                [] => "still changed".into(),
                changes => format!("still changed: {}", described(changes, fields)),
            });
        }
        parts.join("; ")
    }
}
