//! Sums of vectors under many labelings, without multiplying.
//!
//! Blocking: a labeling of 48 rows is one word. The rows fall into 8 groups of 6, and each group
//! gets a table of its 64 subset sums; the 8 tables take 32 KB and stay in the first-level cache.
//! A labeling then costs 8 loads and adds in place of 48 multiply-adds.

use super::lanes::LANES;
use super::lanes::compact::{STEP, load, splat, store};
use super::matrix::Line;
use super::view::View;
use crate::error::Result;
use crate::runtime::buffer::filled;
use crate::runtime::isa::{Isa, vectorized};
use alloc::vec::Vec;

/// Rows labelled by one word.
pub(crate) const WORD_ROWS: usize = GROUPS * GROUP_ROWS;
const GROUPS: usize = 8;
const GROUP_ROWS: usize = 6;
const SUBSETS: usize = 1 << GROUP_ROWS;

pub(crate) struct SubsetSums {
    tables: Vec<Line>,
}

impl SubsetSums {
    pub fn new() -> Result<Self> {
        Ok(Self { tables: filled(GROUPS * SUBSETS * STEP / LANES, Line::ZERO)? })
    }

    /// Adds to `sums[b]` the first vector of each row whose bit is set in `words[b]`.
    /// `rows` has at most [`WORD_ROWS`] rows.
    pub fn add(&mut self, isa: Isa, rows: View, words: &[u64], sums: &mut [Line]) {
        let entries: &mut [[f32; STEP]] = bytemuck::cast_slice_mut(&mut self.tables);
        let tables = &mut entries.as_chunks_mut::<SUBSETS>().0[..GROUPS];
        vectorized!(isa, simd => for part in 0..LANES / STEP {
            let lane = part * STEP;
            for (group, table) in tables.iter_mut().enumerate() {
                let mut members = [splat(simd, 0.0); GROUP_ROWS];
                for (row, member) in (group * GROUP_ROWS..rows.rows).zip(&mut members) {
                    *member = load(simd, &rows.data[row * rows.stride + lane..]);
                }
                // Subsets of each half of the group are formed in registers, then paired.
                let [a, b, c, d, e, f] = members;
                let zero = splat(simd, 0.0);
                let low = [zero, a, b, a + b, c, a + c, b + c, a + b + c];
                let high = [zero, d, e, d + e, f, d + f, e + f, d + e + f];
                for (entries, high) in table.chunks_exact_mut(8).zip(high) {
                    for (entry, low) in entries.iter_mut().zip(low) {
                        store(low + high, entry);
                    }
                }
            }
            for (&word, sum) in words.iter().zip(sums.iter_mut()) {
                let mut halves = [load(simd, &sum.0[lane..]), load(simd, &tables[0][word as usize % SUBSETS])];
                for group in 1..GROUPS {
                    let subset = (word >> (group * GROUP_ROWS)) as usize % SUBSETS;
                    halves[group % 2] += load(simd, &tables[group][subset]);
                }
                store(halves[0] + halves[1], &mut sum.0[lane..]);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::{assert_close, every_isa, noise_matrix};
    use crate::runtime::random::{Purpose, Stream};

    #[test]
    fn matches_plain_sums() {
        let mut stream = Stream::new(0, Purpose::Labels, 0);
        let words: [u64; 9] = core::array::from_fn(|_| stream.bits() >> 16);
        for isa in every_isa() {
            for count in [1, 7, 47, 48] {
                let rows = noise_matrix(3, count, 16);
                let mut sums = [Line([1.0; 16]); 9];
                SubsetSums::new().unwrap().add(isa, rows.view(), &words, &mut sums);
                for (word, sum) in words.iter().zip(&sums) {
                    for lane in 0..16 {
                        let marked = (0..count).filter(|row| word >> row & 1 == 1);
                        let plain: f64 = marked.map(|row| f64::from(rows.row(row)[lane])).sum();
                        assert_close(sum.0[lane].into(), 1.0 + plain, 1e-5);
                    }
                }
            }
        }
    }
}
