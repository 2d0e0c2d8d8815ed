//! A witness at every row of a prepared matrix, a chunk at a time and on any number of threads.

use super::forms::Logit;
use super::function::Function;
use crate::design::stretches::CHUNK_ROWS;
use crate::error::Result;
use crate::numeric::{matrix::Matrix, view::View};
use crate::runtime::buffer::reserved;
use crate::runtime::isa::Isa;
use crate::runtime::workers::{Run, Stage, Tasks};
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// Scratch numbers for a chunk of rows, at most, so that they stay in the second-level cache.
pub(super) const CHUNK_SCRATCH: usize = 1 << 16;
/// Enough work to outweigh the handing in of a task.
const CHUNKS_PER_TASK: usize = 16;
/// What a row costs besides the function's own numbers, in multiply-adds.
const ROW_OVERHEAD: usize = 200;

impl Function<'_> {
    pub fn at_rows(&self, run: &Run, rows: View) -> Result<Vec<f64>> {
        let size = self.saved().numbers.iter().map(|piece| piece.len()).sum();
        at_rows(run, rows, size, self.scratch_per_row(), |isa, chunk, scratch, found| {
            self.apply(isa, chunk, scratch, &mut |height| found.push(height.witness));
        })
    }
}

impl Logit<'_> {
    /// Firmware that trains a network calls this, and so links no other form.
    pub fn at_rows(&self, run: &Run, rows: View) -> Result<Vec<f64>> {
        let size = self.parameters.len();
        at_rows(run, rows, size, self.scratch_per_row(), |isa, chunk, scratch, found| {
            self.apply(isa, chunk, scratch, &mut |logit| found.push(logit));
        })
    }
}

/// `apply` appends the values at a chunk of rows, of a function of `size` numbers.
fn at_rows(
    run: &Run,
    rows: View,
    size: usize,
    scratch_per_row: usize,
    apply: impl Fn(Isa, View, &mut [f32], &mut Vec<f64>) + Sync,
) -> Result<Vec<f64>> {
    let chunk_rows = CHUNK_ROWS.min(rows.rows).min(CHUNK_SCRATCH / scratch_per_row.max(1)).max(1);
    let task_rows = (CHUNKS_PER_TASK * chunk_rows).min(rows.rows).max(1);
    let cost = task_rows.saturating_mul(size + ROW_OVERHEAD);
    let tasks = Tasks { stage: Stage::Resampling, count: rows.rows.div_ceil(task_rows), cost };

    let mut values = reserved(rows.rows)?;
    let scratch = || Ok((Matrix::packed(chunk_rows, scratch_per_row)?, reserved(task_rows)?));
    let work = |run: &Run, (scratch, found): &mut (Matrix, Vec<f64>), task: usize| {
        let end = rows.rows.min((task + 1) * task_rows);
        for top in (task * task_rows..end).step_by(chunk_rows) {
            let chunk = rows.row_range(top, chunk_rows.min(rows.rows - top));
            apply(run.isa, chunk, scratch.data_mut(), found);
        }
        Ok(())
    };
    run.fold(tasks, scratch, work, |(_, found), _| {
        values.append(found);
        ControlFlow::Continue(())
    })?;
    Ok(values)
}
