//! A watched stream as an SVG picture: some columns, the score, and what the alarms said.

use super::axis::Axis;
use super::panel::{Area, LEGEND_LINE, Mark, picture};
use super::recording::{Recording, Trace};
use super::strip::{ALARM, REMARKS, Strip, TITLE, VALUES, WILD, changed_shade, gap_shade, upright};
use super::style::SCORE;
use crate::report::{event::shown_name, tally::Tally};
use anyhow::Result;
use plotters::prelude::*;
use samedist::monitor::ModelView;
use samedist::table::Field;
use samedist::text::{counted, number, shortened};

const WIDTH: u32 = 1130;
const COLUMN_HEIGHT: i32 = TITLE + REMARKS + 92;
const SCORE_HEIGHT: i32 = TITLE + REMARKS + 170;
/// More columns would not fit on a page.
const MOST_COLUMNS: usize = 8;
/// Characters of a file's name, and of an alarm's line, that there is room for.
const SOURCE_WIDTH: usize = 36;
const LINE_WIDTH: usize = 150;
/// The score's axis reaches at least this factor above and below the threshold.
const SCORE_REACH: f64 = 5.0;

/// `sources` are the names of the stream and of the model.
pub fn svg(
    recording: &Recording,
    model: ModelView,
    fields: &[Field],
    tally: &Tally,
    sources: [String; 2],
) -> Result<String> {
    let quiet = (0..fields.len()).filter(|column| !recording.alarmed.contains(column));
    let watched = recording.alarmed.iter().copied().chain(quiet).filter(|&at| model.watches(at));
    let mut columns = Vec::from_iter(watched);
    let [stream, monitor] = sources.map(|source| shortened(&source, SOURCE_WIDTH));
    let mut subject = format!("{stream}, watched by {monitor}");
    if columns.len() > MOST_COLUMNS {
        subject +=
            &format!("; {MOST_COLUMNS} of {} columns, the first to move at the top", columns.len());
        columns.truncate(MOST_COLUMNS);
    }
    let mut lines = Vec::from_iter(recording.quoted.iter().map(|line| shortened(line, LINE_WIDTH)));
    let unquoted = tally.alarms - lines.len();
    lines.extend((unquoted > 0).then(|| format!("and {}", counted(unquoted, "more alarm"))));

    let height = COLUMN_HEIGHT * columns.len() as i32
        + SCORE_HEIGHT
        + LEGEND_LINE * (lines.len() as i32 + 2);
    picture((WIDTH, height as u32), [&tally.counts(), &subject], |area| {
        let (mut rest, mut has_wild) = (area.clone(), false);
        for &column in &columns {
            let own;
            (own, rest) = rest.split_vertically(COLUMN_HEIGHT);
            has_wild |= draw_column(&own, recording, tally.rows, fields, column)?;
        }
        let (own, rest) = rest.split_vertically(SCORE_HEIGHT);
        draw_score(&own, recording, tally.rows, model.threshold().into())?;
        draw_legend(&rest, has_wild)?;
        for (line, index) in lines.iter().zip(2..) {
            Mark::Nothing.explain(&rest, line, (80, LEGEND_LINE * index))?;
        }
        Ok(())
    })
}

/// Says whether any value lies off the axis.
fn draw_column(
    area: &Area,
    recording: &Recording,
    rows: usize,
    fields: &[Field],
    column: usize,
) -> Result<bool> {
    let traces = Vec::from_iter(recording.slices.iter().map(|slice| slice.columns[column]));
    let y = upright(&shown_name(fields, column), &fields[column], &traces);
    let x = Axis::of_rows("", rows);
    let strip = Strip::new(area, [&x, &y], &traces, recording.rows_per_slice)?;
    let said = |(slice, trace): (usize, &Trace)| Some((strip.middle(slice), trace.alarm?.text()));
    strip.alarms(traces.iter().enumerate().filter_map(said))?;
    if fields[column].has_labels() {
        return strip.labels().map(|()| false);
    }
    strip.line(VALUES)?;
    strip.wild_values()
}

fn draw_score(area: &Area, recording: &Recording, rows: usize, threshold: f64) -> Result<()> {
    let traces = Vec::from_iter(recording.slices.iter().map(|slice| slice.score));
    let highest = traces.iter().filter_map(Trace::extremes).flatten().fold(threshold, f64::max);
    let title = format!("score, against a threshold of {}", number(threshold));
    let y = Axis::logarithmic(&title, threshold / SCORE_REACH, highest * SCORE_REACH);
    let x = Axis::of_rows("row", rows);
    let strip = Strip::new(area, [&x, &y], &traces, recording.rows_per_slice)?;
    let alarmed = recording.slices.iter().enumerate().filter(|(_, slice)| slice.has_alarm);
    strip.alarms(alarmed.map(|(slice, _)| (strip.middle(slice), "")))?;
    strip.line(SCORE)?;
    strip.level(threshold)
}

fn draw_legend(area: &Area, has_wild: bool) -> Result<()> {
    let entries = [
        (Mark::Line(ALARM), "alarm", 80),
        (Mark::Line(BLACK), "threshold", 180),
        (Mark::Patch(changed_shade()), "changed", 310),
        (Mark::Patch(gap_shade()), "missing cells; in the score, rows that could not be used", 430),
    ];
    let wild = has_wild.then_some((WILD, "a value off the axis", 850));
    entries
        .into_iter()
        .chain(wild)
        .try_for_each(|(mark, text, x)| mark.explain(area, text, (x, LEGEND_LINE / 2)))
}
