//! Figures that come from random draws, and their sampling errors.

use std::fmt;

/// One figure, such as a test's power, as each replica found it.
pub struct Replicas(pub Vec<f64>);

impl Replicas {
    pub fn of_each<const N: usize>(replicas: &[[f64; N]]) -> [Self; N] {
        std::array::from_fn(|test| Self(replicas.iter().map(|powers| powers[test]).collect()))
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    pub fn sd(&self) -> f64 {
        let mean = self.mean();
        let squares: f64 = self.0.iter().map(|power| (power - mean).powi(2)).sum();
        (squares / (self.0.len() - 1).max(1) as f64).sqrt()
    }

    pub fn median(&self) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
    }
}

/// The mean, with its standard error if there are several replicas.
impl fmt::Display for Replicas {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (digits, count) = (f.precision().unwrap_or(1), self.0.len());
        write!(f, "{:.digits$}", self.mean())?;
        if count > 1 {
            write!(f, " ± {:.digits$}", self.sd() / (count as f64).sqrt())?;
        }
        Ok(())
    }
}

/// A percentage of `runs` independent runs, with its standard error.
pub fn rate_text(percent: f64, runs: usize) -> String {
    format!("{percent:.1} ± {:.1}", (percent * (100.0 - percent) / runs as f64).sqrt())
}
