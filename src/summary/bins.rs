//! Which bin each row falls in. Every process works this out alone, and gets the same answer.

/// Bins that a sample resamples, at most.
const MOST: u64 = 512;
/// Bins grow only while the smaller sample still has this many.
const FEWEST: u64 = 64;

/// Bins lie in this order: those resampled, of each sample, then one for each sample's other rows.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The rows of each sample. The second is 0 in a test of a model.
    pub rows: [u64; 2],
    /// The rows in each bin that is resampled.
    pub size: u64,
    pub moving: [usize; 2],
    seed: u64,
}

impl Layout {
    pub fn new(rows: [u64; 2], seed: u64) -> Self {
        let size = match rows {
            [all, 0] => all.div_ceil(MOST),
            [x, y] => ((x + y) / MOST).min(x.min(y) / FEWEST).max(1),
        };
        Self { rows, size, moving: rows.map(|rows| (rows / size).min(MOST) as usize), seed }
    }

    pub fn count(&self) -> usize {
        self.moving[0] + self.moving[1] + 2
    }

    /// The sample that a bin belongs to, and the rows that it should hold.
    #[cfg(feature = "alloc")]
    pub fn content(&self, bin: usize) -> (usize, u64) {
        match bin.checked_sub(self.count() - 2) {
            None => (usize::from(bin >= self.moving[0]), self.size),
            Some(side) => (side, self.rows[side] - self.moving[side] as u64 * self.size),
        }
    }

    pub fn bin_of(&self, side: usize, row: u64) -> usize {
        match self.shuffled(side, row) / self.size {
            bin if bin < self.moving[side] as u64 => side * self.moving[0] + bin as usize,
            _ => self.count() - 2 + side,
        }
    }

    /// A seeded permutation of a sample's row numbers that needs no table: a Feistel network,
    /// applied again until it lands in range (Black and Rogaway 2002).
    fn shuffled(&self, side: usize, mut row: u64) -> u64 {
        const ROUNDS: u64 = 6;
        let half = (self.rows[side].ilog2() / 2 + 1).max(3);
        loop {
            let (mut left, mut right) = (row >> half, row & ((1 << half) - 1));
            for round in side as u64 * ROUNDS..(side as u64 + 1) * ROUNDS {
                let mixed = (self.seed ^ right ^ round << 48).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9);
                (left, right) = (right, left ^ mixed >> (64 - half));
            }
            row = left << half | right;
            if row < self.rows[side] {
                return row;
            }
        }
    }
}

#[cfg(all(test, feature = "alloc"))]
mod tests {
    use super::*;

    #[test]
    fn every_bin_gets_just_its_share() {
        for rows in [[4, 4], [20, 5000], [4097, 1023], [30_011, 0], [20, 0]] {
            let layout = Layout::new(rows, 7);
            let mut counts = std::vec![0; layout.count()];
            for (side, count) in rows.into_iter().enumerate() {
                for bin in (0..count).map(|row| layout.bin_of(side, row)) {
                    assert_eq!(layout.content(bin).0, side);
                    counts[bin] += 1;
                }
            }
            assert!(counts.iter().enumerate().all(|(bin, &count)| count == layout.content(bin).1));
        }
    }

    #[test]
    fn neighbouring_rows_are_dealt_as_if_at_random() {
        // The mean row number of a random bin of 100 has a standard deviation of 1/√1200 of the range.
        let layout = Layout::new([51_200, 0], 0);
        let mut means = [0.0; 512];
        for row in 0..51_200 {
            means[layout.bin_of(0, row)] += (row as f64 / 51_200.0 - 0.5) / 100.0;
        }
        let variance = means.iter().map(|mean| mean * mean).sum::<f64>() / 512.0;
        assert!((0.75..1.25).contains(&(1200.0 * variance)), "{variance}");
    }
}
