//! The report on a new monitor.

use super::json::{left_out, reading};
use anyhow::Result;
use samedist::monitor::Calibrated;
use samedist::text::counted;
use samedist::{Page, table::Frame};
use serde_json::json;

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
        let columns = readings
            .iter()
            .enumerate()
            .map(|(column, &(how, missing))| reading(data, column, how, missing));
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
    page.section("Learned", model.descriptions());
    Ok(page.to_string())
}
