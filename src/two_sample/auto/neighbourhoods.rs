//! Balls around the tightest groups of pooled rows. A small new cluster is far denser than its
//! surroundings, which shows without any label, so only a few places need testing.

use super::shared::{Lens, Shared};
use super::weights::{self, Statistic};
use crate::Result;
use crate::numeric::product::{Finish, squared_distances};
use crate::numeric::{matrix::Matrix, view::View};
use crate::resample::linear::CHUNK_ROWS;
use crate::runtime::buffer::{collected, reserved};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::Run;
use alloc::vec::Vec;

/// Pilot rows that are tried as centres. A group of 1% of the rows most likely has one among them.
const CANDIDATES: usize = 256;
/// Those that are kept, which fill one vector.
const CENTRES: usize = 16;
/// A row's looseness is its squared distance to the near neighbour, over that to the far one.
const NEAR: usize = 5;
const FAR: usize = 64;
/// Makes that 1 for a row that ties with all of them.
const LEAST_SQUARE: f32 = 1e-30;
/// Each centre has balls that reach these neighbours among the pilot rows.
const REACHES: [usize; 4] = [8, 12, 20, 40];
/// The kth tightest centre loses this times ln k from its z², since a new group is likely the tightest.
const RANK_HANDICAP: f32 = 2.5;

struct Candidate {
    row: u32,
    looseness: f32,
    squared_radii: [f32; REACHES.len()],
}

/// The first pilot rows, from the tightest.
fn candidates(isa: Isa, pilot: View) -> Result<Vec<Candidate>> {
    const STRIP: usize = 8;
    let count = CANDIDATES.min(pilot.rows);
    let columns = Matrix::transposed(pilot)?;
    let (mut squares, mut candidates) = (Matrix::zeros(STRIP, pilot.rows)?, reserved(count)?);
    for top in (0..count).step_by(STRIP) {
        let strip = pilot.row_range(top, STRIP.min(count - top));
        squared_distances(isa, strip, columns.view(), Finish::Store, squares.target());
        for row in 0..strip.rows {
            // Squares are not negative, so their bits sort as they do.
            let bits: &mut [u32] = bytemuck::cast_slice_mut(squares.row_mut(row));
            bits.select_nth_unstable(FAR).0.sort_unstable();
            let square_to = |neighbour: usize| f32::from_bits(bits[neighbour]);
            candidates.push(Candidate {
                row: (top + row) as u32,
                looseness: (square_to(NEAR) + LEAST_SQUARE) / (square_to(FAR) + LEAST_SQUARE),
                squared_radii: REACHES.map(square_to),
            });
        }
    }
    candidates.sort_unstable_by(|a, b| a.looseness.total_cmp(&b.looseness).then(a.row.cmp(&b.row)));
    Ok(candidates)
}

pub(super) fn statistics(run: &Run, shared: &Shared) -> Result<Vec<Statistic>> {
    if shared.pilot.len() < 2 * FAR {
        return Ok(Vec::new());
    }
    let isa = run.isa;
    let pilot = shared.pilot_points(isa, Lens::Scaled)?;
    let tightest = &candidates(isa, pilot.view())?[..CENTRES];
    let chosen = Matrix::gathered(pilot.view(), &collected(tightest.iter().map(|c| c.row))?)?;
    let centres = Matrix::transposed(chosen.view())?;
    let squared_radii: [[f32; CENTRES]; REACHES.len()] =
        core::array::from_fn(|ball| core::array::from_fn(|at| tightest[at].squared_radii[ball]));

    // A feature says whether a row is in a ball.
    let width = CENTRES * REACHES.len();
    let mut squares = Matrix::zeros(CHUNK_ROWS, CENTRES)?;
    let mut viewer = shared.viewer(Lens::Scaled, CHUNK_ROWS)?;
    let scores = shared.draws.scores(run, width, |rows, out| {
        let points = viewer.look(isa, rows);
        squared_distances(isa, points, centres.view(), Finish::Store, squares.target());
        vectorized!(isa, _ => for row in 0..rows.len() {
            let squares = &squares.row(row)[..CENTRES];
            let balls = out.row_mut(row).as_chunks_mut::<CENTRES>().0;
            for (inside, bounds) in balls.iter_mut().zip(&squared_radii) {
                *inside = core::array::from_fn(|at| f32::from(squares[at] <= bounds[at]));
            }
        });
    })?;
    let mut largest = shared.draws.zeros()?;
    for feature in 0..width {
        let rank = (1 + feature % CENTRES) as f32;
        scores.keep_largest(feature, -RANK_HANDICAP * libm::logf(rank), &mut largest);
    }
    Ok([weights::BALL_LARGEST.on(largest)].into())
}
