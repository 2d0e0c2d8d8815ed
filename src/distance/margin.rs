//! How far a true gap may lie from the one that was seen.

/// The m at which m² = `square` + `pull` × m: a score bound, for a gap whose variance may grow in
/// proportion as it moves. Unlike a multiple of the standard error, it is not 0 when no row differs.
#[derive(Clone, Copy)]
pub(super) struct Margin {
    /// The variance that was seen, times a squared quantile.
    pub square: f64,
    /// What a unit of the gap may add to that.
    pub pull: f64,
}

impl Margin {
    pub fn size(self) -> f64 {
        let half_pull = 0.5 * self.pull;
        half_pull + libm::sqrt(self.square + half_pull * half_pull)
    }

    /// How many times the rows would bring it down to `room`. Both of its terms fall as they grow.
    pub fn growth_to_fit(self, room: f64) -> f64 {
        (self.square + self.pull * room) / (room * room)
    }

    pub fn narrower(self, other: Self) -> Self {
        if other.size() < self.size() { other } else { self }
    }
}
