//! A result as one JSON object. A number that is not finite is null.

use super::design::{add_distance, design, group_name, groups};
use super::study::Study;
use samedist::table::{Frame, Table};
use samedist::{Change, Direction, Location, Pair, Question, Reading};
use serde_json::{Value, json};

const TELLING_ROWS: usize = 10;

pub fn json(study: &Study, full: bool) -> Value {
    let Study { data, outcome, .. } = study;
    let columns = outcome.columns.iter().enumerate().map(|(column, report)| {
        let mut object = reading(data, column, report.reading, report.missing);
        if outcome.method == study.question().methods()[0] {
            // A column that was left out has shown nothing.
            let (p_value, strength) = (report.p_value.unwrap_or(1.0), report.strength);
            add_finding(study, &mut object, p_value, report.change, strength);
            if study.report.has_many_groups() {
                let group = study.report.changed_group(column);
                let description = report.change.map(|change| study.report.change_in(group, change));
                object["description"] = description.into();
                object["group"] = report.change.map(|_| group_name(study, group)).into();
            }
        }
        object["distance"] = report.distance.into();
        object
    });
    let telling =
        outcome.telling_rows(TELLING_ROWS).into_iter().zip(&data.tables).zip([0, outcome.rows[0]]);
    let telling = telling.filter(|((rows, _), _)| !rows.is_empty()).map(|((rows, table), start)| {
        Vec::from_iter(rows.iter().map(|&row| json!({ "line": table.row_number(row), "witness": outcome.row_witness[start + row] })))
    });
    let parts = outcome.parts.iter().map(|part| json!({ "name": part.name, "description": part.description, "p_value": part.p_value }));
    let effect = outcome.effect.map(|effect| {
        json!({ "auc": effect.auc, "auc_interval": effect.auc_interval, "total_variation": effect.total_variation })
    });
    let notes = outcome.notes.iter().map(|&note| study.report.note(note)).chain(data.notes());
    let observations = outcome.observations.iter().map(|seen| {
        json!({
            "kind": seen.kind(),
            "column": seen.column().map(|column| data.name(column)),
            "line": seen.row().map(|row| data.tables[0].row_number(row)),
            "text": seen.to_string(),
        })
    });
    let mut object = json!({
        "method": outcome.method.name(),
        "statistic": outcome.statistic,
        "p_value": outcome.p_value,
        "seconds": study.seconds,
        "rejected": outcome.rejected(),
        "verdict": outcome.verdict(),
        "alpha": outcome.alpha,
        "p_floor": outcome.p_floor,
        "at_floor": outcome.at_floor(),
        "threshold": outcome.threshold,
        "biased_statistic": outcome.biased_statistic,
        "resamples": outcome.null_distribution.len(),
        "seed": outcome.seed,
        "samples": data.titles,
        "rows": Vec::from_iter(data.tables.iter().map(|table| table.rows())),
        "effective_rows": Vec::from_iter((0..data.tables.len()).map(|table| study.report.effective_rows(table))),
        "rows_tested": outcome.row_tested.iter().filter(|&&tested| tested).count(),
        "block_length": outcome.block_length,
        "bandwidths": outcome.bandwidths,
        "effect": effect,
        "design": design(study),
        "groups": groups(study),
        "columns": Vec::from_iter(columns),
        "pairs": Vec::from_iter(outcome.pairs.iter().map(|found| pair(study, found))),
        "directions": Vec::from_iter(outcome.directions.iter().map(|found| direction(study, found))),
        "left_out": left_out(data),
        "locations": Vec::from_iter(outcome.locations.iter().map(|found| location(study, found))),
        "telling_rows": Vec::from_iter(telling),
        "parts": Vec::from_iter(parts),
        "observations": Vec::from_iter(observations),
        "notes": Vec::from_iter(notes),
        "instruction_set": outcome.instruction_set.name(),
    });
    add_distance(study, &mut object);
    if full {
        let samples = if study.question() == Question::TwoSample { data.tables.len() } else { 1 };
        let lines = |table| (0..Table::rows(table)).map(move |row| table.row_number(row));
        object["row_line"] = data.tables[..samples].iter().flat_map(lines).collect();
        object["row_weights"] = json!(outcome.row_weights);
        object["row_witness"] = json!(outcome.row_witness);
        object["row_tested"] = json!(outcome.row_tested);
        object["null_distribution"] = json!(outcome.null_distribution);
        object["loss_by_epoch"] = json!(outcome.loss_by_epoch);
    }
    object
}

/// What a default test says of a column, a pair or a direction.
fn add_finding(
    study: &Study,
    object: &mut Value,
    p_value: f64,
    change: Option<Change>,
    strength: Option<f64>,
) {
    object["p_value"] = p_value.into();
    object["change"] = change.map(Change::kind).into();
    object["description"] = change.map(Change::text).into();
    if study.question() == Question::Independence {
        object["strength"] = strength.unwrap_or(0.0).into();
    }
}

fn pair(study: &Study, pair: &Pair) -> Value {
    let mut object = json!({ "columns": pair.columns.map(|column| study.data.name(column)) });
    add_finding(study, &mut object, pair.p_value, Some(pair.change), pair.strength);
    object
}

fn direction(study: &Study, direction: &Direction) -> Value {
    let name = study.report.combination(direction);
    let mut object = json!({ "name": name, "weights": direction.weights });
    add_finding(study, &mut object, direction.p_value, Some(direction.change), None);
    object
}

pub fn reading(data: &Frame, column: usize, reading: Reading, missing: usize) -> Value {
    json!({ "name": data.name(column), "reading": reading.name(), "missing": missing })
}

pub fn left_out(data: &Frame) -> Value {
    data.left_out.iter().map(|left| json!({ "name": left.name, "reason": left.reason })).collect()
}

fn location(study: &Study, location: &Location) -> Value {
    let point = location
        .point
        .iter()
        .zip(&study.data.fields)
        .map(|(&cell, field)| field.label(cell).map_or(cell.into(), Value::from));
    json!({
        "point": Vec::from_iter(point),
        "witness": location.witness,
        "score": location.score,
        "meaning": study.report.meaning(location),
    })
}
