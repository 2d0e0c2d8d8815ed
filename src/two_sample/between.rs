//! `mmd` and `energy` under a design. With e for the squared distance between two groups' mean
//! features, two samples have e, and more have the sum of Székely and Rizzo:
//!
//! Σ nm/(n + m) e, over all pairs of groups.

use crate::Result;
use crate::design::units::Units;
use crate::numeric::matrix::Matrix;
use crate::resample::cells::{Means, Partition};
use crate::resample::{sheet::Sheet, standing::Standing};
use crate::runtime::buffer::{collected, filled, reserved};
use crate::runtime::workers::Run;
use alloc::vec::Vec;

pub(super) struct Between {
    /// The V-statistic, as observed and in each resample.
    pub values: Vec<f64>,
    /// How much of it comes from each row's meeting itself.
    pub bias: f64,
    /// What it would be if every two groups were 1 apart.
    pub scale: f64,
    /// For more than two groups, each one's statistic against the rest.
    by_group: Option<(Sheet, Vec<f32>)>,
}

fn statistic(means: &Means, squared_gap: impl Fn(usize, usize) -> f64) -> f64 {
    if means.groups == 2 {
        return squared_gap(0, 1);
    }
    let pairs = (0..means.groups).flat_map(|a| (0..a).map(move |b| (a, b)));
    let sizes = &means.rows;
    pairs.map(|(a, b)| sizes[a] * sizes[b] / (sizes[a] + sizes[b]) * squared_gap(a, b)).sum()
}

impl Between {
    /// `sums` has the kernel's sum over each pair of cells, and `diagonal` its value at a row and itself.
    pub fn new(
        run: &Run,
        (units, partition): (&Units, &Partition),
        (sums, diagonal): (Matrix, f64),
        resamples: usize,
    ) -> Result<Self> {
        let observed = partition.observed(run, &sums)?;
        let excess = |(group, sample)| {
            let rows = units.rows_of(sample);
            let own = if units.series.is_some() {
                units.concentration(rows)
            } else {
                1.0 / rows.len() as f64
            };
            (diagonal - observed.get(group, group)) * own / (1.0 - own).max(f64::EPSILON)
        };
        let excess = collected(units.samples().enumerate().map(excess))?;
        let bias = statistic(&observed, |a, b| excess[a] + excess[b]);
        let scale = statistic(&observed, |_, _| 1.0);
        if observed.groups == 2 {
            let values = partition.squared_gaps(run, sums, resamples)?;
            return Ok(Self { values, bias, scale, by_group: None });
        }

        let (sheet, mut values) = (Sheet::new(units, resamples)?, reserved(resamples + 1)?);
        let mut against_rest = filled(sheet.columns(), 0.0)?;
        let mut with_all = filled(observed.groups, 0.0)?;
        partition.resample(run, sums, resamples, &mut |labeling, means| {
            values.push(statistic(means, |a, b| means.squared_gap(a, b)));
            write_against_rest(&sheet, means, labeling, &mut with_all, &mut against_rest);
        })?;
        Ok(Self { values, bias, scale, by_group: Some((sheet, against_rest)) })
    }

    /// The adjusted p-value of each of more than two groups.
    pub fn p_values(self, run: &Run, whole_p: f64) -> Result<Vec<f64>> {
        let Some((sheet, mut values)) = self.by_group else { return Ok(Vec::new()) };
        let mut standing = Standing::new(&sheet)?;
        standing.add(run.isa, 1.0, &mut values)?;
        standing.p_values(whole_p)
    }
}

/// Writes one labeling's column of each group: the squared length of its standardised contrast.
fn write_against_rest(
    sheet: &Sheet,
    means: &Means,
    labeling: usize,
    with_all: &mut [f64],
    out: &mut [f32],
) {
    let (groups, total) = (0..means.groups, means.rows.iter().sum::<f64>());
    let share = |group: usize| means.rows[group] / total;
    for (group, mean) in with_all.iter_mut().enumerate() {
        *mean = groups.clone().map(|other| share(other) * means.get(group, other)).sum();
    }
    let overall: f64 = groups.clone().map(|group| share(group) * with_all[group]).sum();
    let length = |group: usize| libm::sqrt(total * share(group) / (1.0 - share(group)));
    let product = |a: usize, b: usize| {
        ((means.get(a, b) - with_all[a] - with_all[b] + overall) * length(a) * length(b)) as f32
    };
    for group in groups.clone() {
        out[sheet.run(group).start + labeling] = product(group, group);
        for other in groups.clone().filter(|_| labeling == 0) {
            let [step, factor] = sheet.step(group, other);
            let added = step * (2.0 * product(group, other) + step * product(other, other));
            out[sheet.without(group, other)] = (product(group, group) + added) * factor * factor;
        }
    }
}
