//! The JSON of a study's design: its groups, how their rows were compared, and how far apart they are.

use super::study::Study;
use samedist::{Group, Standout};
use serde_json::{Value, json};

/// A group's label or, for a file, its name.
pub fn group_name<'a>(study: &Study<'a>, group: usize) -> &'a str {
    study.data.groups.get(group).unwrap_or(&study.data.titles[group])
}

pub fn groups(study: &Study) -> Value {
    let entry = |(index, group): (usize, &Group)| {
        let column = |found: &Standout| {
            json!({
                "name": study.data.name(found.column),
                "p_value": found.p_value,
                "change": found.change.kind(),
                "description": study.report.change_in(index, found.change),
            })
        };
        json!({
            "name": group_name(study, index),
            "p_value": group.p_value,
            "rows": group.rows,
            "effective_rows": study.report.effective_rows(index),
            "columns": Vec::from_iter(group.columns.iter().map(column)),
        })
    };
    study.outcome.groups.iter().enumerate().map(entry).collect()
}

pub fn design(study: &Study) -> Value {
    let design = study.outcome.design;
    json!({
        "pairs": design.pairs,
        "given": study.data.chosen_by("given"),
        "strata": design.strata,
        "matched": design.matched,
        "weighted": design.weighted,
    })
}

/// Adds the fields of the distance, which are null where there is none.
pub fn add_distance(study: &Study, object: &mut Value) {
    let distance = study.outcome.distance;
    object["distance"] = json!(distance.map(|found| found.value));
    object["distance_interval"] = json!(distance.map(|found| found.interval));
    object["distance_column"] = json!(distance.map(|found| study.data.name(found.column)));
    object["distance_groups"] =
        json!(distance.map(|found| found.groups.map(|group| group_name(study, group))));
    object["tolerance"] = json!(distance.and_then(|found| found.tolerance));
    object["within_tolerance"] = json!(distance.and_then(|found| found.within_tolerance));
    object["rows_to_decide"] = json!(distance.and_then(|found| found.rows_to_decide));
}
