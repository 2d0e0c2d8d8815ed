//! Whether a column that does not fit stops abruptly. This only words the finding.

use crate::Result;
use crate::kernel::stein::Scored;
use crate::runtime::buffer::collected;

/// The rows at the very end, and those that they are compared with.
const OUTER: usize = 12;
const INNER: usize = 48;
/// The outer rows' width over the inner ones' is about 1.5 in a normal tail, and 0.3 where the density
/// is level up to an edge.
const ABRUPT: f32 = 0.6;
/// Over the outer rows, a density that goes on falls by about ln 12, or 2.5. Where the model's falls
/// by less than this, it has not ended where they do.
const SLIGHT_FALL: f32 = 0.8;

pub(super) fn is_cut_off(data: Scored, column: usize) -> Result<bool> {
    let rows = data.rows.rows;
    if rows < 2 * INNER {
        return Ok(false);
    }
    let mut cells = collected(
        (0..rows).map(|row| [data.rows, data.scores].map(|table| table.row(row)[column])),
    )?;
    Ok([1.0f32, -1.0].into_iter().any(|outward| {
        let from_the_end =
            |a: &[f32; 2], b: &[f32; 2]| (outward * b[0]).total_cmp(&(outward * a[0]));
        cells.select_nth_unstable_by(INNER, from_the_end).0.sort_unstable_by(from_the_end);
        let width = |from: usize, to: usize| outward * (cells[from][0] - cells[to][0]);
        let slope =
            cells[..OUTER].iter().map(|cell| -outward * cell[1]).sum::<f32>() / OUTER as f32;
        width(0, OUTER) <= ABRUPT * width(OUTER, INNER) && slope * width(0, OUTER) < SLIGHT_FALL
    }))
}
