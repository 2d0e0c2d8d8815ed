//! The report on a new monitor.

use super::json::{left_out, reading};
use anyhow::Result;
use samedist::monitor::{Behaviour, Calibrated, Learned, ModelView};
use samedist::text::{counted, listed, quoted};
use samedist::{Page, table::Frame};
use serde_json::{Value, json};

/// Columns that the report describes. More would push the rest of it off the screen.
const DESCRIBED: usize = 20;

pub fn calibration(
    data: &Frame,
    calibrated: &Calibrated,
    path: &str,
    seconds: f64,
    as_json: bool,
) -> Result<String> {
    let (model, table) = (calibrated.model.view()?, &data.tables[0]);
    let (bytes, state_bytes) =
        (calibrated.model.as_bytes().len(), size_of::<f32>() * model.state_len());
    let missing = |column| table.column(column).filter(|cell| cell.is_nan()).count();
    let readings: Vec<_> = calibrated
        .readings
        .iter()
        .enumerate()
        .map(|(column, &how)| (how, missing(column)))
        .collect();
    if as_json {
        let columns = readings.iter().enumerate().map(|(column, &(how, missing))| {
            let mut object = reading(data, column, how, missing);
            object["learned"] = model.learned(column).map_or(Value::Null, learned);
            object["follows"] = model.follows(column).map(|partner| data.name(partner)).collect();
            object
        });
        let object = json!({
            "rows": table.rows(),
            "run_length": model.run_length(),
            "threshold": model.threshold(),
            "model_bytes": bytes,
            "state_bytes": state_bytes,
            "columns": Vec::from_iter(columns),
            "left_out": left_out(data),
            "notes": data.notes(),
            "seconds": seconds,
        });
        return Ok(format!("{object}\n"));
    }
    let mut page = Page::default();
    page.section(
        "Monitor",
        [format!("saved to {path}: {bytes} bytes, and {state_bytes} bytes of state when it runs")],
    );
    page.section(
        "Alarms",
        [format!(
            "a false one about every {} rows, on a stream like the reference",
            model.run_length()
        )],
    );
    page.section("From", [format!("{}: {}", table.source, counted(table.rows(), "row"))]);
    page.section("Read as", data.monitor_readings(&readings));
    page.section("Learned", capped(model.descriptions()));
    page.section("Note", cautions(data, &model));
    Ok(page.to_string())
}

fn learned(learned: Learned) -> Value {
    let Learned { behaviour, centre, spread, noise, cycle, step, missing, fits_f32, .. } = learned;
    let has_sizes = !matches!(behaviour, Behaviour::Labels | Behaviour::Empty);
    json!({
        "behaviour": behaviour.name(),
        "centre": has_sizes.then_some(centre),
        "spread": has_sizes.then_some(spread),
        "noise": has_sizes.then_some(noise),
        "step": step.filter(|_| has_sizes),
        "cycle": cycle,
        "missing_share": missing,
        "fits_float": fits_f32,
    })
}

fn capped(mut descriptions: Vec<String>) -> Vec<String> {
    // The last line would otherwise stand in for just one.
    if descriptions.len() > DESCRIBED + 1 {
        let more = descriptions.drain(DESCRIBED..).count();
        descriptions.push(format!("and {more} more columns, which --json describes"));
    }
    descriptions
}

/// What the monitor cannot do with some columns.
fn cautions(data: &Frame, model: &ModelView) -> Vec<String> {
    let named = |applies: fn(Learned) -> bool| {
        let columns = (0..data.fields.len()).filter(|&at| model.learned(at).is_some_and(applies));
        listed(columns.map(|column| quoted(&data.name(column))))
    };
    let cyclic = named(|learned| learned.cycle.is_some());
    let too_fine = named(|learned| !learned.fits_f32);
    let first_cycle = format!(
        "watch spends its first cycle learning the shape of {cyclic}, and sees only large jumps there until then; --state keeps the shape between runs"
    );
    let floats = format!(
        "a float is too coarse for {too_fine}; watch is not affected, but on a device give such a column as int32, or subtract a constant from it, in the reference too"
    );
    let cautions = [(cyclic, first_cycle), (too_fine, floats)].into_iter();
    cautions.filter(|(names, _)| !names.is_empty()).map(|(_, caution)| caution).collect()
}
