//! Order statistics, and sorting f32 values, each with an index, by their bits.

use crate::error::Result;
use crate::runtime::buffer::filled;

/// Bits that sort as the number does, with both zeros equal.
#[inline(always)]
pub(crate) fn ordered_bits(value: f32) -> u32 {
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)
}

/// A key that sorts by its `value`, and has its `index` in the low half.
#[inline(always)]
pub(crate) fn indexed_key((index, value): (usize, f32)) -> u64 {
    u64::from(ordered_bits(value)) << 32 | index as u64
}

/// The value at `rank`, from 0. None before it in `values` is then larger, and none after smaller.
pub(crate) fn select(values: &mut [f64], rank: usize) -> f64 {
    if cfg!(target_os = "none") {
        // A sort takes a kilobyte less flash.
        values.sort_unstable_by(f64::total_cmp);
    } else {
        values.select_nth_unstable_by(rank, f64::total_cmp);
    }
    values[rank]
}

/// A radix sort on the high 32 bits, so ranking takes time linear in the rows.
pub(crate) fn sort_by_high_half(keys: &mut [u64]) -> Result<()> {
    let mut spare = filled(keys.len(), 0)?;
    let (mut from, mut to) = (keys, &mut spare[..]);
    for shift in [32, 40, 48, 56] {
        let mut starts = [0u32; 256];
        from.iter().for_each(|key| starts[(key >> shift) as usize % 256] += 1);
        starts.iter_mut().fold(0, |before, start| before + core::mem::replace(start, before));
        for &key in from.iter() {
            let start = &mut starts[(key >> shift) as usize % 256];
            to[*start as usize] = key;
            *start += 1;
        }
        (from, to) = (to, from);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::vec::Vec;

    #[test]
    fn sorts_as_comparisons_do() {
        let values = crate::numeric::testing::noise(1, 999);
        let mut keys: Vec<_> = values.iter().copied().enumerate().map(indexed_key).collect();
        sort_by_high_half(&mut keys).unwrap();
        assert!(keys.iter().map(|&key| values[key as u32 as usize]).is_sorted());
        assert_eq!(ordered_bits(-0.0), ordered_bits(0.0));
    }
}
