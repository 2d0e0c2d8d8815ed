//! What a method's file says of it, beside its function.

use super::description::{About, Method, Question};
use super::memory::{F64, PADDING, Size};
use super::options::Options;
use crate::design::Dependence;
use crate::table::sample::Column;

/// A method, as its own function passes it to the checks. It leads to no other method, so a
/// linker can drop those.
pub(crate) struct Definition {
    pub about: &'static About,
    /// The most bytes that it allocates, beyond what every test does.
    pub memory: fn(&Size, &Options) -> f64,
}

impl Definition {
    pub const fn method(&self) -> Method {
        Method(self.about)
    }

    /// See [`memory_bound`](crate::memory_bound).
    pub fn memory_bound(
        &self,
        [rows, columns]: [usize; 2],
        samples: usize,
        options: &Options,
    ) -> u64 {
        let (labelings, groups) = (options.most_resamples() as f64 + 1.0, samples as f64);
        let size = Size {
            rows: rows as f64,
            columns: columns as f64,
            threads: options.threads as f64,
            labelings: if samples > 2 {
                groups * (labelings + groups + PADDING)
            } else {
                labelings
            },
            locations: options.location_count(self.method()) as f64,
            groups: if samples > 2 || options.has_design() { groups } else { 0.0 },
        };
        let given = options.given.map_or(0.0, |given| size.holding(given.rows.columns() as f64));
        let independent = options.dependence == Dependence::Independent;
        let dependence = if independent { 0.0 } else { size.dependence() };
        let compares = self.method().question() == Question::TwoSample;
        let distance = if compares { size.distance() } else { 0.0 };
        let design = size.design() + given + dependence;
        let shared = size.preparation() + design + distance + saved_names(options.columns);
        (shared + (self.memory)(&size, options)) as u64
    }
}

/// The copies of the columns' names and labels that a witness and a surface hold.
fn saved_names(columns: &[Column]) -> f64 {
    const COPIES: f64 = 8.0;
    let labels = || columns.iter().flat_map(|column| column.levels.unwrap_or_default());
    let text: usize =
        columns.iter().map(|column| &column.name).chain(labels()).map(|text| text.len()).sum();
    let lengths = F64 * labels().count() as f64;
    COPIES * (text as f64 + lengths)
}
