//! Small strata of neighbours, by halving each class along its widest coordinate.

use super::draws::Draws;
use crate::error::Result;
use crate::numeric::order::ordered_bits;
use crate::runtime::buffer::{collected, filled};
use crate::runtime::workers::Run;
use alloc::vec::Vec;

/// A stratum of m rows loses about 1/m of the information, and lets in a bias that grows with m² over
/// the rows. So it has this many times their square root, up to so many rows: for two samples,
const OF_SAMPLES: (f64, usize) = (1.3, 32);
/// for two variables, which may both follow the given columns far into their tails,
const OF_VARIABLES: (f64, usize) = (0.9, 12);
/// the same in several numbers, where more rows would not be neighbours,
const OF_VARIABLES_IN_MANY: (f64, usize) = (0.9, 6);
/// and with weights, where a mean of m rows has a bias near 1/m that all strata share.
const WITH_WEIGHTS: (f64, usize) = (2.0, usize::MAX);
/// Rows of a stratum for each sample, on average: at least, and at most where the samples are many.
const FEWEST_ROWS: usize = 2;
const MOST_ROWS: usize = 8;
/// Rows that show which coordinate is the widest.
const PROBED_ROWS: usize = 64;

pub(super) fn stratum_size(
    rows: usize,
    samples: usize,
    has_many: bool,
    is_weighted: bool,
) -> usize {
    let (roots, most) = match (is_weighted, samples) {
        (true, _) => WITH_WEIGHTS,
        (_, 1) if has_many => OF_VARIABLES_IN_MANY,
        (_, 1) => OF_VARIABLES,
        _ => OF_SAMPLES,
    };
    let for_two = ((roots * libm::sqrt(rows as f64)) as usize).min(most);
    let for_each = (for_two / 4).clamp(FEWEST_ROWS, MOST_ROWS);
    for_two.max(for_each * samples.max(2))
}

/// Each row's stratum, of about `size` rows of one class.
pub(super) fn strata(
    run: &Run,
    classes: &[u32],
    coordinates: &[Vec<f32>],
    size: usize,
) -> Result<Vec<u32>> {
    // Ties are broken at random, since the order of the rows is that of the samples.
    let mut shuffled = collected(0..classes.len() as u32)?;
    Draws::Neighbours.stream(run).shuffle(&mut shuffled);
    let key = |(place, &row): (u64, &u32)| u64::from(classes[row as usize]) << 32 | place;
    let mut keys = collected((0..).zip(&shuffled).map(key))?;
    keys.sort_unstable();

    let of_row = filled(classes.len(), 0)?;
    let mut halver = Halver { shuffled: &shuffled, coordinates, of_row, count: 0 };
    for class in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
        halver.halve(class, class.len() / size, None);
    }
    Ok(halver.of_row)
}

/// Its keys hold a place among the shuffled rows in their low half.
struct Halver<'a> {
    shuffled: &'a [u32],
    coordinates: &'a [Vec<f32>],
    of_row: Vec<u32>,
    count: u32,
}

impl Halver<'_> {
    fn row(&self, key: u64) -> usize {
        self.shuffled[key as u32 as usize] as usize
    }

    /// Cuts some rows into so many `strata`. The keys' high halves hold the coordinate that is `loaded`.
    fn halve(&mut self, keys: &mut [u64], strata: usize, loaded: Option<usize>) {
        if strata < 2 {
            for &key in keys.iter() {
                let row = self.row(key);
                self.of_row[row] = self.count;
            }
            self.count += 1;
            return;
        }
        let widest = self.widest(keys);
        if loaded != Some(widest) {
            for key in keys.iter_mut() {
                let coordinate = ordered_bits(self.coordinates[widest][self.row(*key)]);
                *key = u64::from(coordinate) << 32 | u64::from(*key as u32);
            }
        }
        let middle = (keys.len() as u64 * (strata / 2) as u64 / strata as u64) as usize;
        keys.select_nth_unstable(middle);
        let (lower, upper) = keys.split_at_mut(middle);
        self.halve(lower, strata / 2, Some(widest));
        self.halve(upper, strata - strata / 2, Some(widest));
    }

    fn widest(&self, keys: &[u64]) -> usize {
        if self.coordinates.len() == 1 {
            return 0;
        }
        let probes = keys.iter().step_by(keys.len().div_ceil(PROBED_ROWS));
        let squares = |coordinate: &Vec<f32>| {
            let values = probes.clone().map(|&key| coordinate[self.row(key)]);
            let mean = values.clone().sum::<f32>() / probes.len() as f32;
            ordered_bits(values.map(|value| (value - mean) * (value - mean)).sum())
        };
        let widths = self.coordinates.iter().map(squares).enumerate();
        widths.max_by_key(|width| width.1).map_or(0, |widest| widest.0)
    }
}
