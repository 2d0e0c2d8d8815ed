//! The Hilbert-Schmidt independence criterion (Gretton and others 2005), biased:
//!
//! HSIC = (1/n²) Σ K̃ᵢⱼ L̃ᵢⱼ,
//!
//! for the doubly centred Gaussian kernel matrices of X and Y.

use super::centring::{Centring, TIE};
use super::hsic_tiles::each_tile;
use super::{paired::Paired, product_kernel::ProductKernel};
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::method::memory::{F32, F64, Size};
use crate::resample::{pairing::Pairing, significance::Significance};
use crate::runtime::{buffer::filled, workers::Run};
use crate::{Error, ErrorKind, Options, Outcome, Result, Sample, limits};
use alloc::vec::Vec;

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 12,
        name: "hsic",
        title: "Hilbert-Schmidt independence test",
        statistic: "HSIC",
        takes: &["bandwidth", "y_bandwidth"],
        takes_given: true,
        most_rows: limits::HSIC_ROWS,
        ..About::new(Question::Independence, 4)
    },
    memory,
};

fn memory(size: &Size, _: &Options) -> f64 {
    let copies_of_rows = (4.0 * F32 * size.rows + 4608.0) * size.padded_columns();
    let values = 64.0 * size.labelings;
    let tiles_and_sums = size.threads * (700_000.0 + F64 * size.labelings);
    size.median_distance() + copies_of_rows + values + tiles_and_sums
}

/// The HSIC test, at median bandwidths by default. Its time grows with the square of the rows.
pub fn hsic(x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    Paired::test(&DEFINITION, x, y, options, test)
}

fn test(paired: &Paired) -> Result<Outcome> {
    if paired.units.series.is_some() && paired.options.given.is_some() {
        let cause = "hsic holds columns fixed by permuting rows, and these seem to depend on each other; use auto, or a block length of 1 if they do not";
        return Err(Error::new(ErrorKind::Option, cause).about("given"));
    }
    let (run, pairing) = (&paired.run, paired.pairing(&paired.units)?);
    let [k, l] = paired.variables().map(|variable| Centring::new(run, variable, &pairing.rows));
    let centrings = [k?, l?];
    let (significance, row_witness) = match paired.units.series {
        Some(_) => ProductKernel::new(&centrings, &paired.units)?.test(paired, pairing.rules)?,
        None => permuted(run, &pairing, &centrings)?,
    };
    let bandwidths = centrings.map(|centring| centring.bandwidth);
    Ok(Outcome { row_witness, ..paired.outcome(&pairing, significance, bandwidths)? })
}

/// The significance of permutations, and each row's share in the evidence.
fn permuted(
    run: &Run,
    pairing: &Pairing,
    centrings: &[Centring; 2],
) -> Result<(Significance, Vec<f64>)> {
    let n = pairing.rows.len() as f64;
    let mut values = filled(pairing.count(), 0.0)?;
    let mut shares = filled(centrings[0].rows.rows, 0.0)?;
    let mut magnitude = 0.0;
    each_tile(run, pairing, centrings, |tile| {
        for (hsic, sum) in values.iter_mut().zip(tile.sums) {
            *hsic += sum / (n * n);
        }
        magnitude += tile.magnitude() / (n * n);
        // Each product is shared by two rows, and HSIC is the mean of the shares.
        tile.add_shares(0.5 / n, &mut shares);
    })?;
    let rules = pairing.rules.with_tolerance(TIE * magnitude);
    Ok((Significance::from_values(values, rules)?, shares))
}
