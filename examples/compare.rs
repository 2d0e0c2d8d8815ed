//! Compares two samples with the default test, and prints what changed.

use samedist::{Column, Options, Sample, two_sample};

fn main() -> samedist::Result<()> {
    // Temperature and pressure, row after row. In the second week the pressure has crept up.
    let readings = |start: u32, creep: f64| -> Vec<f64> {
        let row = |t: f64| [20.0 + (0.7 * t).sin(), 1013.0 + (1.9 * t).cos() + creep];
        (start..start + 200).map(f64::from).flat_map(row).collect()
    };
    let (before, after) = (readings(0, 0.0), readings(200, 0.4));

    let columns = [Column::numeric("temperature"), Column::numeric("pressure")];
    let options = Options { columns: &columns, ..Options::default() };
    let outcome =
        two_sample::auto(Sample::row_major(&before, 2)?, Sample::row_major(&after, 2)?, &options)?;

    println!("{} (p = {})", outcome.verdict(), outcome.p_value);
    for (column, report) in columns.iter().zip(&outcome.columns) {
        if let Some(change) = report.change {
            println!("{}: {}", column.name, change.text());
        }
    }
    Ok(())
}
