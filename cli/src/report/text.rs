//! The report for a person: the verdict, how large, which columns, which rows, and then how it ran.

use super::Study;
use super::page::{NAME_WIDTH, Page};
use crate::data::Data;
use samedist::{Change, Location, Note, Outcome, Question};
use samedist_cli::text::{counted, listed, number, shortened};

const CHANGED_COLUMNS: usize = 8;
const PLACES: usize = 3;
const ROWS: usize = 5;
/// Coordinates of a place.
const COORDINATES: usize = 3;

pub fn text(study: &Study) -> String {
    let Study { data, outcome, .. } = study;
    let mut page = Page::default();
    page.section("Verdict", [format!("{} ({})", outcome.verdict(), study.p_value())]);
    let headings = if study.model.is_some() { ["Sample"; 2] } else { ["X", "Y"] };
    for (at, (label, table)) in data.labels.iter().zip(&data.tables).enumerate() {
        let (mut rows, worth) = (counted(table.rows(), "row"), study.effective_rows(at));
        if worth < table.rows() as f64 {
            rows += &format!(" (worth about {worth} independent)");
        }
        page.section(
            headings[at],
            [format!("{label}: {rows}, {}", counted(table.width(), "column"))],
        );
    }
    page.section("Model", study.model.clone());
    page.section("Note", outcome.notes.iter().map(|&found| note(found)));
    page.section("Seen", observations(study));
    page.gap();
    page.section("Size", size(outcome));
    // Without a rejection, whatever stands out is noise.
    if outcome.rejected() {
        let telling = study.telling_columns();
        page.section("Columns", columns(study, &telling));
        page.section("Where", places(study, &telling));
        page.section("Rows", rows(study));
    }
    page.gap();
    page.readings(
        data,
        &Vec::from_iter(outcome.columns.iter().map(|column| (column.reading, column.missing))),
        false,
    );
    page.section("Method", method(study));
    page.0
}

/// The library's sentence, with its option as a flag.
pub fn note(note: Note) -> String {
    note.text().replace("set the block length to", "give --block-length")
}

/// Each sentence once, after the columns that it is true of.
fn observations(study: &Study) -> Vec<String> {
    let mut sentences: Vec<(String, Vec<String>)> = Vec::new();
    for seen in &study.outcome.observations {
        let (text, name) = (
            seen.to_string(),
            seen.column().map(|column| shortened(&study.data.name(column), NAME_WIDTH)),
        );
        match sentences.iter_mut().find(|sentence| sentence.0 == text) {
            Some((_, names)) => names.extend(name),
            None => sentences.push((text, Vec::from_iter(name))),
        }
    }
    let line = |(text, names): (String, Vec<String>)| {
        if names.is_empty() { text } else { format!("{}: {text}", listed(names)) }
    };
    sentences.into_iter().map(line).collect()
}

fn size(outcome: &Outcome) -> Vec<String> {
    let Some(effect) = outcome.effect else { return Vec::new() };
    let ([low, high], confidence) = (effect.auc_interval, number(100.0 * (1.0 - outcome.alpha)));
    // Two digits would show a tiny difference in a huge sample as none.
    let digits = if high - low < 0.02 { 3 } else { 2 };
    let mut lines = vec![format!(
        "AUC {:.digits$} on held-out rows ({confidence}% interval {low:.digits$} to {high:.digits$}; 0.5 is chance, 1 is no overlap)",
        effect.auc
    )];
    let percent = (1000.0 * effect.total_variation).floor() / 10.0;
    if outcome.rejected() && percent > 0.0 {
        lines.push(format!("at least {percent}% of one sample would have to change to match the other (total variation)"));
    }
    lines
}

fn columns(study: &Study, telling: &[usize]) -> Vec<String> {
    let reports = &study.outcome.columns;
    let name = |column: usize| shortened(&study.data.name(column), NAME_WIDTH);
    let tested = telling
        .iter()
        .filter_map(|&column| Some((column, reports[column].p_value?, reports[column].change)));
    let (changed, others): (Vec<_>, Vec<_>) = tested.partition(|column| column.2.is_some());
    let shown = &changed[..changed.len().min(CHANGED_COLUMNS)];
    let width = shown.iter().map(|column| name(column.0).chars().count()).max().unwrap_or(0);
    let mut lines = Vec::from_iter(shown.iter().filter_map(|&(column, p_value, change)| {
        let (what, evidence) = (change?.text(), contrast(study, column, change?));
        Some(format!("{:width$}  p = {:<6} {what}{evidence}", name(column), number(p_value)))
    }));
    let names = |columns: &[(usize, _, _)]| listed(columns.iter().map(|column| name(column.0)));
    if changed.len() > shown.len() {
        lines.push(format!("also changed: {}", names(&changed[shown.len()..])));
    }
    match (changed.is_empty(), others.is_empty()) {
        (_, true) => {}
        (true, _) => lines.push(
            "no column stands out alone: several changed a little, or how they go together changed"
                .into(),
        ),
        (false, _) => lines.push(format!("no change found in {}", names(&others))),
    }
    lines
}

/// A change in the column's own units, as X and Y have it.
fn contrast(study: &Study, column: usize, change: Change) -> String {
    let (field, tables) = (&study.data.fields[column], &study.data.tables);
    let share = |side: usize, counts: &dyn Fn(f64) -> bool| {
        100.0 * tables[side].column(column).filter(|&cell| counts(cell)).count() as f64
            / tables[side].rows() as f64
    };
    let quantile = |side: usize, share: f64| {
        let mut cells = Vec::from_iter(tables[side].column(column).filter(|cell| !cell.is_nan()));
        let Some(last) = cells.len().checked_sub(1) else { return f64::NAN };
        *cells.select_nth_unstable_by((share * last as f64).round() as usize, f64::total_cmp).1
    };
    let (what, [x, y]) = match change {
        Change::Higher | Change::Lower => {
            ("median".into(), [0, 1].map(|side| field.show(quantile(side, 0.5))))
        }
        Change::Wider | Change::Narrower => {
            let range = |side| {
                format!(
                    "{} to {}",
                    field.show(quantile(side, 0.05)),
                    field.show(quantile(side, 0.95))
                )
            };
            ("middle 90%".into(), [0, 1].map(range))
        }
        Change::MoreMissing | Change::LessMissing => {
            ("missing".into(), [0, 1].map(|side| format!("{:.0}%", share(side, &f64::is_nan))))
        }
        Change::Frequencies => {
            let mut excess = vec![0.0; field.levels.as_ref().map_or(0, Vec::len)];
            for (table, sign) in tables.iter().zip([1.0, -1.0]) {
                table
                    .column(column)
                    .filter(|cell| !cell.is_nan())
                    .for_each(|cell| excess[cell as usize] += sign / table.rows() as f64);
            }
            let widest = (0..excess.len())
                .max_by(|&a, &b| f64::total_cmp(&excess[a].abs(), &excess[b].abs()));
            let level = widest.unwrap_or(0) as f64;
            (
                field.show(level),
                [0, 1].map(|side| format!("{:.0}%", share(side, &|cell| cell == level))),
            )
        }
        _ => return String::new(),
    };
    if x == y { String::new() } else { format!(" ({what}: X {x}, Y {y})") }
}

pub fn meaning(data: &Data, location: &Location) -> String {
    let column = location.meaning.column().map(|column| format!(" {}", data.name(column)));
    format!("{}{}", location.meaning.text(), column.unwrap_or_default())
}

fn places(study: &Study, telling: &[usize]) -> Vec<String> {
    let data = study.data;
    let mut shown = Vec::from_iter(telling.iter().copied().take(COORDINATES));
    // A pair of values needs a column of each variable.
    let split = data.tables[0].width();
    if let Some(&other) = telling
        .iter()
        .find(|&&column| (column < split) != (shown[0] < split))
        .filter(|other| !shown.contains(other))
    {
        shown[COORDINATES - 1] = other;
    }
    shown.sort_unstable();
    let describe = |(location, rank): (&Location, usize)| {
        let coordinate = |&column: &usize| {
            format!(
                "{} = {}",
                shortened(&data.name(column), NAME_WIDTH),
                data.fields[column].show(location.point[column])
            )
        };
        let more = if telling.len() > shown.len() { ", ..." } else { "" };
        let point = listed(shown.iter().map(coordinate));
        format!("{rank}. {point}{more} (score {:.1}): {}", location.score, meaning(data, location))
    };
    study.outcome.locations.iter().zip(1..=PLACES).map(describe).collect()
}

fn rows(study: &Study) -> Vec<String> {
    let headings = match study.question() {
        Question::TwoSample => ["in X, least like Y", "in Y, least like X"],
        _ => ["most of the evidence"; 2],
    };
    let sides = study.outcome.telling_rows(ROWS).into_iter().zip(&study.data.tables).zip(headings);
    let describe = |((rows, table), heading): ((Vec<usize>, &samedist_cli::table::Table), _)| {
        format!(
            "{heading}: {}s {}",
            table.line_noun(),
            listed(rows.iter().map(|&row| table.line(row).to_string()))
        )
    };
    sides.filter(|((rows, _), _)| !rows.is_empty()).map(describe).collect()
}

fn method(study: &Study) -> Vec<String> {
    let outcome = study.outcome;
    let method = outcome.method;
    let mut lines = vec![format!(
        "{} ({}): {} = {}",
        method.name(),
        method.title(),
        method.statistic_name(),
        number(outcome.statistic)
    )];
    if let Some(part) = outcome.parts.first().filter(|_| outcome.rejected()) {
        lines.push(format!("strongest evidence: {} ({})", part.name, part.description));
    }
    let unused = listed(
        outcome.parts.iter().filter(|part| part.p_value.is_none()).map(|part| part.name.into()),
    );
    lines.extend((!unused.is_empty()).then(|| format!("not run on data of this size: {unused}")));
    let tested = outcome.row_tested.iter().filter(|&&tested| tested).count();
    let bandwidths = listed(outcome.bandwidths.iter().map(|&bandwidth| number(bandwidth)));
    let facts = [
        (tested < outcome.row_tested.len()).then(|| format!("{} tested", counted(tested, "row"))),
        (!bandwidths.is_empty()).then(|| format!("bandwidth {bandwidths}")),
        outcome.block_length.map(|length| format!("block length {length}")),
        (!outcome.null_distribution.is_empty())
            .then(|| counted(outcome.null_distribution.len(), "resample")),
        Some(format!("seed {}", study.seed)),
        Some(format!("{} instructions", outcome.instruction_set.name())),
        Some(format!("{:.2} s", study.seconds)),
    ];
    lines.push(facts.into_iter().flatten().collect::<Vec<_>>().join("; "));
    lines
}
