//! A test leaves out a column that never changes. What is fitted now and meets its rows later must
//! notice when such a column starts to.

use crate::runtime::buffer::{collected, push};
use crate::table::{encoding::Encoding, feature::Feature};
use crate::{Column, Error, ErrorKind, Reading, Result, Sample};

/// A change of a constant by 1 part in this many counts as one standard deviation. The same value,
/// rounded to f32 by a device, moves a hundred times less.
const SENSITIVITY: f64 = 1e5;
/// Any change of a constant bends towards twice this, in standard deviations.
const KNEE: f64 = 2.0;
/// The size that a constant of 0 is taken to have.
const LEAST_SIZE: f64 = 1e-30;

/// Gives each constant column of `table` a feature that is 0 until the column holds anything else,
/// and puts the features in order.
pub(super) fn keep_constants(
    encoding: &mut Encoding,
    (argument, table): (&'static str, Sample),
    columns: &[Column],
) -> Result<()> {
    encoding.features.retain(|feature| feature.factor != 0.0);
    let mut left_out =
        collected(encoding.columns.iter().map(|c| c.reading != Reading::Identifier))?;
    for feature in encoding.features.iter().filter(|feature| feature.role != Feature::MISSING) {
        left_out[feature.column as usize] = false;
    }
    for index in (0..left_out.len()).filter(|&index| left_out[index]) {
        let mut cells = (0..table.rows()).map(|row| table.get(row, index));
        let indicator =
            |role| Feature { column: index as u32, role, centre: 1.0, factor: 1.0, knee: 1.0 };
        let feature = match cells.find(|cell| !cell.is_nan()) {
            None => indicator(Feature::MISSING),
            Some(level) if columns.get(index).is_some_and(|column| column.levels.is_some()) => {
                indicator(Feature::FIRST_LEVEL + level as u32)
            }
            Some(centre) => Feature {
                centre,
                factor: SENSITIVITY / centre.abs().max(LEAST_SIZE),
                knee: KNEE,
                ..indicator(Feature::VALUE)
            },
        };
        push(&mut encoding.features, feature)?;
    }
    encoding.features.sort_unstable_by_key(|feature| (feature.column, feature.role));
    if encoding.features.is_empty() {
        let cause = "every column is an identifier, so there is nothing to compare";
        return Err(Error::new(ErrorKind::Value, cause).about(argument));
    }
    Ok(())
}
