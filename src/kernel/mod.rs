//! Kernels between rows, and their bandwidths.

#[cfg(feature = "alloc")]
pub(crate) mod bandwidth;
#[cfg(feature = "alloc")]
pub(crate) mod k_means;
#[cfg(feature = "alloc")]
pub(crate) mod landmarks;
#[cfg(feature = "alloc")]
pub(crate) mod principal;
#[cfg(feature = "alloc")]
pub(crate) mod stein;

use crate::numeric::product::{Finish, squared_distances};
use crate::numeric::view::{Target, View};
use crate::runtime::isa::Isa;

/// A similarity between two rows.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kernel {
    /// exp(−‖a − b‖² / 2σ²), for this σ.
    Gaussian(f64),
    /// −‖a − b‖, whose MMD² is the energy distance.
    Distance,
}

impl Kernel {
    /// `out[i][j] = k(rows[i], centres[j])`, where `centres` holds a point in each column.
    pub fn evaluate(self, isa: Isa, rows: View, centres: View, out: Target) {
        let finish = match self {
            Self::Gaussian(bandwidth) => Finish::Exp(-0.5 * precision(bandwidth)),
            Self::Distance => Finish::NegativeRoot,
        };
        squared_distances(isa, rows, centres, finish, out);
    }
}

/// 1/σ², kept so that no product of it overflows f32 and meets 0 as infinity.
pub(crate) fn precision(bandwidth: f64) -> f32 {
    const LEAST: f64 = 1e-30;
    const MOST: f64 = 1e20;
    (1.0 / (bandwidth * bandwidth)).clamp(LEAST, MOST) as f32
}
