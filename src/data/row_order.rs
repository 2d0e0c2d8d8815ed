//! Whether the order of some rows is random, that of a sorted table, or that of a series.

use super::autocorrelation::{is_sorted, memory};
use crate::error::Result;
use crate::numeric::buffer::filled;
use crate::numeric::isa::{Isa, vectorized};
use crate::numeric::view::View;

/// Rows of each recording that are screened for likeness to their neighbours.
const SCREENED_ROWS: usize = 2048;
/// Likeness that fades this many times over shows a series. A sorted or grouped table spans fewer.
const FEWEST_DECAYS: usize = 16;
/// The values in a stretch that is short enough for a sorted table to have a straight trend in it.
const STRETCH: usize = 16;

/// What the order of some rows shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Order {
    /// Neighbours are no more alike than other rows.
    Random,
    /// Neighbours are alike as in a sorted or grouped table, or a trend.
    Arranged,
    /// Neighbours are alike, and the likeness soon fades or holds at close range too.
    Series,
}

impl Order {
    /// `series` are separate recordings of the same columns.
    pub fn of(isa: Isa, series: &[View]) -> Result<Self> {
        if !neighbours_are_alike(isa, series, &|_| true)? {
            return Ok(Self::Random);
        }
        let (mut columns, measured) = (0..series[0].cols, |column| !is_clock(series, column));
        if !neighbours_are_alike(isa, series, &measured)? {
            return Ok(Self::Arranged);
        }
        let sorted = columns.clone().any(|column| is_sorted(series, column) && measured(column));
        if columns.any(|column| wanders(series, column, sorted)) {
            return Ok(Self::Series);
        }
        let longest = series.iter().map(|view| view.rows).max().unwrap_or(0);
        let arranged = sorted || FEWEST_DECAYS * memory(isa, series, &measured)?.decay > longest;
        Ok(if arranged { Self::Arranged } else { Self::Series })
    }
}

/// The square of a z-score that some column passes by chance less than once in 10,000 times.
fn squared_bar(columns: usize) -> f32 {
    2.0 * libm::logf(4000.0 * columns as f32)
}

/// Each sum of products is judged by its own squares, so two rare values that happen to meet count
/// for little.
fn neighbours_are_alike(isa: Isa, series: &[View], counts: &dyn Fn(usize) -> bool) -> Result<bool> {
    let columns = series[0].cols;
    let (mut means, mut sums) = (filled(columns, 0.0f32)?, filled(2 * columns, 0.0f32)?);
    let bar = squared_bar(columns);
    for sizes in [false, true] {
        // Bounded, so that fourth powers of unscaled data stay finite.
        let read = |cell: f32| if sizes { cell.abs() } else { cell }.clamp(-1e7, 1e7);
        sums.fill(0.0);
        let (products, squares) = sums.split_at_mut(columns);
        vectorized!(isa, _ => for view in series {
            let rows = view.rows.min(SCREENED_ROWS);
            // Means are taken about the first row, so that a constant column comes out as exactly 0.
            let (origin, share) = (view.row(0), 1.0 / rows as f32);
            means.fill(0.0);
            for row in 0..rows {
                for ((mean, &cell), &origin) in means.iter_mut().zip(view.row(row)).zip(origin) {
                    *mean += read(cell) - read(origin);
                }
            }
            means.iter_mut().zip(origin).for_each(|(mean, &at)| *mean = *mean * share + read(at));
            for row in 1..rows {
                let cells = view.row(row - 1).iter().zip(view.row(row)).zip(&means);
                let sums = products.iter_mut().zip(squares.iter_mut());
                for ((sum, square), ((&before, &cell), mean)) in sums.zip(cells) {
                    let product = (read(before) - mean) * (read(cell) - mean);
                    (*sum, *square) = (*sum + product, *square + product * product);
                }
            }
        });
        let alike =
            |at: usize| squares[at] > 1e-30 && products[at] > libm::sqrtf(bar * squares[at]);
        if (0..columns).any(|column| alike(column) && counts(column)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A counter or a time, which moves in even steps, unlike sorted draws. It says nothing of the
/// other columns.
fn is_clock(series: &[View], column: usize) -> bool {
    series.iter().all(|view| {
        let (cell, steps) = (|row| view.row(row)[column], view.rows.clamp(1, SCREENED_ROWS) - 1);
        let usual = (cell(steps) - cell(0)) / steps as f32;
        let even = |&row: &usize| (cell(row + 1) - cell(row) - usual).abs() < 0.5 * usual.abs();
        10 * (0..steps).filter(even).count() >= 9 * steps
    })
}

/// Whether a column covers more ground than 99% of random walks with its steps would.
fn sweeps(series: &[View], column: usize) -> bool {
    series.iter().any(|view| {
        let cell = |row| view.row(row)[column];
        let (mut low, mut high, mut squares) = (cell(0), cell(0), 0.0);
        for row in 1..view.rows.min(SCREENED_ROWS) {
            let step = cell(row) - cell(row - 1);
            (low, high, squares) = (low.min(cell(row)), high.max(cell(row)), squares + step * step);
        }
        high - low > 3.0 * libm::sqrtf(squares)
    })
}

/// Whether neighbours are alike even within short stretches. However slow a series is, they are;
/// a sorted or grouped table is only noise about its trend there.
fn wanders(series: &[View], column: usize, beside_sorted: bool) -> bool {
    let (mut sum, mut count) = (0.0, 0.0);
    for view in series {
        let (mut stretch, mut taken) = ([0.0; STRETCH], 0);
        for row in 0..view.rows.min(SCREENED_ROWS) {
            // Runs of one value may come from sorting on several columns.
            let cell = view.row(row)[column];
            if beside_sorted && row > 0 && cell == view.row(row - 1)[column] {
                continue;
            }
            stretch[taken % STRETCH] = cell;
            taken += 1;
            if taken % STRETCH == 0
                && let Some(score) = likeness(&stretch)
            {
                (sum, count) = (sum + score, count + 1.0);
            }
        }
    }
    // A near copy of a sorted column inherits its uneven steps, which look like wandering.
    sum > libm::sqrtf(squared_bar(series[0].cols) * count)
        && !(beside_sorted && sweeps(series, column))
}

/// The z-score of the autocorrelation about a fitted line. There is none for a stretch that is
/// nearly in order, or that is mostly one jump from group to group.
fn likeness(stretch: &[f32; STRETCH]) -> Option<f32> {
    let (mut rises, mut falls, mut largest, mut all) = (0, 0, 0.0f32, 0.0);
    for pair in stretch.windows(2) {
        let step = pair[1] - pair[0];
        (rises, falls) = (rises + u32::from(step > 0.0), falls + u32::from(step < 0.0));
        (largest, all) = (largest.max(step * step), all + step * step);
    }
    if 3 * rises.min(falls) < rises.max(falls) || 2.0 * largest >= all {
        return None;
    }
    let length = STRETCH as f32;
    let time = |at: usize| at as f32 - 0.5 * (length - 1.0);
    let (mut mean, mut slope) = (0.0, 0.0);
    for (at, value) in stretch.iter().enumerate() {
        mean += (value - stretch[0]) / length;
        slope += (value - stretch[0]) * time(at) * (12.0 / (length * (length * length - 1.0)));
    }
    let (mut products, mut squares, mut before) = (0.0, 0.0, 0.0);
    for (at, value) in stretch.iter().enumerate() {
        let residual = value - stretch[0] - mean - slope * time(at);
        (products, squares, before) =
            (products + before * residual, squares + residual * residual, residual);
    }
    // For noise, fitting two numbers biases it by about -2 / length, and its variance is 1 / (length + 4).
    Some((products / squares + 2.0 / length) * libm::sqrtf(length + 4.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::noise_matrix;

    #[test]
    fn series_are_told_from_random_sorted_and_grouped_rows() {
        let order = |seed, cell: &dyn Fn(usize, f32, f32) -> f32| {
            let mut rows = noise_matrix(seed, 600, 3);
            for row in 1..600 {
                rows.row_mut(row)[1] = cell(row, rows.row(row - 1)[1], rows.row(row)[1]);
            }
            rows.row_mut(0)[1] = 0.0;
            Order::of(Isa::best(), &[rows.view()]).unwrap()
        };
        for seed in 0..50 {
            assert_eq!(order(seed, &|_, _, noise| noise), Order::Random);
            assert_eq!(order(seed, &|row, _, _| f32::from(row / 2 == 7)), Order::Random);
            assert_eq!(order(seed, &|_, last, noise| 0.5 * last + noise), Order::Series);
            assert_eq!(order(seed, &|_, last, noise| 0.9 * last + noise), Order::Series);
            assert_eq!(order(seed, &|row, _, _| f32::from(row > 20)), Order::Arranged);
            assert_eq!(
                order(seed, &|row, _, noise| (row / 150 % 2 * 3) as f32 + noise),
                Order::Arranged
            );
        }
    }

    #[test]
    fn a_clock_is_passed_over_and_a_sort_key_is_not() {
        // Each row is a sorted value, and a cell made from it, from noise and from a random walk.
        let order = |seed, even: bool, cell: &dyn Fn(f32, f32, f32) -> f32| {
            let (mut rows, mut key, mut walk) = (noise_matrix(seed, 600, 2), 0.0, 0.0);
            for row in 0..600 {
                let cells = rows.row_mut(row);
                key += if even { 1.0 } else { cells[0] * cells[0] };
                walk += cells[1];
                (cells[0], cells[1]) = (key, cell(key, cells[1], walk));
            }
            Order::of(Isa::best(), &[rows.view()]).unwrap()
        };
        for seed in 0..50 {
            assert_eq!(order(seed, true, &|_, noise, _| noise), Order::Arranged);
            assert_eq!(order(seed, true, &|_, _, walk| walk), Order::Series);
            assert_eq!(order(seed, true, &|_, _, walk| libm::floorf(walk / 2.0)), Order::Series);
            for scale in [0.1, 1.0, 3.0, 100.0] {
                assert_eq!(
                    order(seed, false, &|key, noise, _| key + scale * noise),
                    Order::Arranged
                );
            }
        }
    }
}
