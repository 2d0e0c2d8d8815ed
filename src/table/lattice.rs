//! Whether a column's values lie on a lattice, as rounded readings and counts do.

/// Gaps this close to the smallest are one step. The slack is for rounding errors.
const ONE_STEP: f32 = 1.5;
/// On a lattice that is coarse for the rows, this share of the gaps are one step, or more.
const CROWDED: f64 = 0.25;

/// The spacing of some values, and how they tie.
pub(crate) struct Lattice {
    /// The sum of the gaps of one step, which is the smallest between different values.
    spanned: f64,
    pub distinct: usize,
    /// Gaps of one step.
    steps: usize,
    /// Pairs of values that are equal.
    pub tied_pairs: f64,
    /// Pairs of values that are one step apart. Where ties come from rounding alone, these are about
    /// twice as many.
    pub adjacent_pairs: f64,
}

impl Lattice {
    /// Sorts `values`.
    pub fn of(values: &mut [f32]) -> Self {
        values.sort_unstable_by(f32::total_cmp);
        let gaps = values.windows(2).map(|pair| pair[1] - pair[0]);
        let step = gaps.filter(|&gap| gap > 0.0).fold(f32::INFINITY, f32::min);
        let mut lattice =
            Self { spanned: 0.0, distinct: 0, steps: 0, tied_pairs: 0.0, adjacent_pairs: 0.0 };
        let mut below: &[f32] = &[];
        for tied in values.chunk_by(|a, b| a == b) {
            lattice.distinct += 1;
            lattice.tied_pairs += pairs(tied.len());
            if below.first().is_some_and(|below| tied[0] - below < ONE_STEP * step) {
                lattice.steps += 1;
                lattice.spanned += f64::from(tied[0] - below[0]);
                lattice.adjacent_pairs += below.len() as f64 * tied.len() as f64;
            }
            below = tied;
        }
        lattice
    }

    pub fn mean_step(&self) -> f32 {
        (self.spanned / self.steps as f64) as f32
    }

    /// Whether the values fill so many neighbouring points that ties are to be expected.
    pub fn is_coarse(&self) -> bool {
        self.steps as f64 >= CROWDED * (self.distinct - 1) as f64
    }
}

/// The pairs among `count` things.
pub(crate) fn pairs(count: usize) -> f64 {
    0.5 * count as f64 * (count as f64 - 1.0)
}
