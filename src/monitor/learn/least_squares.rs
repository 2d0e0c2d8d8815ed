//! Least squares on a few inputs, any of which can be taken in or left out.

/// An input is left out if the others explain all but this share of it.
const COLLINEAR: f64 = 1e-9;

/// Sums of products of `N - 1` inputs and then the target. Taking an input in sweeps it out of the rest.
#[derive(Clone, Copy)]
pub(super) struct Fit<const N: usize> {
    sums: [[f64; N]; N],
    squares: [f64; N],
    taken: [bool; N],
    pub rows: f64,
}

impl<const N: usize> Fit<N> {
    const TARGET: usize = N - 1;
    pub const EMPTY: Self =
        Self { sums: [[0.0; N]; N], squares: [0.0; N], taken: [false; N], rows: 0.0 };

    /// Every row is added before any input is taken in.
    pub fn add(&mut self, row: [f32; N]) {
        let row = row.map(f64::from);
        self.rows += 1.0;
        for (index, sums) in self.sums.iter_mut().enumerate() {
            sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value * row[index]);
            self.squares[index] = sums[index];
        }
    }

    pub fn has(&self, input: usize) -> bool {
        self.taken[input]
    }

    /// Takes an input in or leaves it out.
    pub fn set(&mut self, input: usize, taken: bool) {
        let pivot = self.sums[input][input];
        if taken == self.taken[input] || taken && pivot <= COLLINEAR * self.squares[input] {
            return;
        }
        self.taken[input] = taken;
        self.sums[input][input] = 1.0;
        let swept = self.sums[input].map(|sum| sum / pivot);
        for sums in &mut self.sums {
            let share = core::mem::take(&mut sums[input]);
            sums.iter_mut().zip(swept).for_each(|(sum, swept)| *sum -= share * swept);
        }
        self.sums[input] = swept;
    }

    pub fn weight(&self, input: usize) -> f64 {
        if self.taken[input] { self.sums[input][Self::TARGET] } else { 0.0 }
    }

    /// The target's sum of squares that is left.
    pub fn left(&self) -> f64 {
        self.sums[Self::TARGET][Self::TARGET].max(COLLINEAR * self.squares[Self::TARGET])
    }

    /// The square of an input's t statistic, or 0 if it is left out.
    pub fn evidence(&self, input: usize) -> f64 {
        let explained = self.weight(input) * self.weight(input) / self.sums[input][input];
        if explained > 0.0 { self.rows * explained / self.left() } else { 0.0 }
    }
}
