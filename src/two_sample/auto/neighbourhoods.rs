//! Balls around the tightest groups of pooled rows. A small new cluster is far denser than its
//! surroundings, which shows without any label, so only a few places need testing.

use super::parts::{Kind, Statistic};
use super::shared::{Lens, Shared};
use crate::Result;
use crate::numeric::matrix::Matrix;
use crate::numeric::product::{Finish, squared_distances};
use crate::resample::linear::CHUNK_ROWS;
use crate::runtime::buffer::{collected, reserved};
use crate::runtime::isa::vectorized;
use crate::runtime::workers::Run;
use alloc::vec::Vec;

const CANDIDATES: usize = 256;
const CENTRES: usize = 16;
/// Tightness is the distance to the first of these neighbours, over that to the second.
const TIGHTNESS: (usize, usize) = (5, 64);
/// Each centre has balls that reach these neighbours among the pilot rows.
const REACHES: [usize; 4] = [8, 12, 20, 40];

pub(super) fn statistics(run: &Run, shared: &Shared) -> Result<Vec<Statistic>> {
    if shared.pilot.len() < 2 * TIGHTNESS.1 {
        return Ok(Vec::new());
    }
    let pilot = shared.pilot_points(run.isa, Lens::Scaled)?;
    let (columns, count) = (Matrix::transposed(pilot.view())?, CANDIDATES.min(pilot.rows));
    let (mut squares, mut candidates) = (Matrix::zeros(8, pilot.rows)?, reserved(count)?);
    for top in (0..count).step_by(8) {
        let rows = pilot.view().row_range(top, 8.min(count - top));
        squared_distances(run.isa, rows, columns.view(), Finish::Store, squares.target());
        for row in 0..rows.rows {
            // Squares are not negative, so their bits sort as they do.
            let bits: &mut [u32] = bytemuck::cast_slice_mut(squares.row_mut(row));
            let (nearest, &mut outer, _) = bits.select_nth_unstable(TIGHTNESS.1);
            nearest.sort_unstable();
            let square = |bits: u32| f32::from_bits(bits);
            let looseness = (square(nearest[TIGHTNESS.0]) + 1e-30) / (square(outer) + 1e-30);
            candidates.push((
                looseness,
                (top + row) as u32,
                REACHES.map(|reach| square(nearest[reach])),
            ));
        }
    }
    candidates.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let chosen =
        Matrix::gathered(pilot.view(), &collected(candidates[..CENTRES].iter().map(|c| c.1))?)?;
    let radii: [[f32; CENTRES]; 4] =
        core::array::from_fn(|ball| core::array::from_fn(|centre| candidates[centre].2[ball]));

    let (centres, mut squares) =
        (Matrix::transposed(chosen.view())?, Matrix::zeros(CHUNK_ROWS, CENTRES)?);
    let mut viewer = shared.viewer(Lens::Scaled, CHUNK_ROWS)?;
    let scores = shared.scores(run, CENTRES * REACHES.len(), |rows, out| {
        squared_distances(run.isa, viewer.look(run.isa, rows), centres.view(), Finish::Store, squares.target());
        vectorized!(run.isa, _ => for row in 0..rows.len() {
            for (out, radii) in out.row_mut(row).as_chunks_mut::<CENTRES>().0.iter_mut().zip(&radii) {
                let squares = &squares.row(row)[..CENTRES];
                *out = core::array::from_fn(|centre| f32::from(squares[centre] <= radii[centre]));
            }
        });
    })?;
    let mut largest = shared.zeros()?;
    for feature in 0..CENTRES * REACHES.len() {
        scores.keep_largest(
            feature,
            -2.5 * libm::logf((1 + feature % CENTRES) as f32),
            &mut largest,
        );
    }
    Ok([Kind::Neighbourhoods.weighing(4.0, largest)].into())
}
