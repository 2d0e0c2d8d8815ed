//! A learned test location is a point in the data's own space. Between two kinds of digit, it is an
//! image that shows where they differ, as Jitkrittum's does between two kinds of face.

use crate::digits::{PIXELS, SIDE, read_bytes, read_digits, to_points};
use crate::plot::{INK, NAVY, Panel, RUST, Shape};
use crate::points::Points;
use crate::power::Effort;
use crate::report::Report;
use anyhow::{Result, ensure};
use samedist::{Locations, Options, two_sample::me};
use std::path::Path;

/// In each sample of the faces.
const ROWS: usize = 201;

fn mean_image(points: &Points) -> Vec<f64> {
    (0..PIXELS)
        .map(|pixel| points.rows().map(|row| row[pixel]).sum::<f64>() / ROWS as f64)
        .collect()
}

pub fn run(
    images: &Path,
    labels: &Path,
    kinds: [u8; 2],
    effort: Effort,
    report: &Report,
) -> Result<()> {
    let (digits, labels) =
        (read_digits(images, "digit")?, read_bytes(labels, &[&[]], "each digit's label")?);
    ensure!(
        digits.len() == labels.len(),
        "there are {} digits and {} labels",
        digits.len(),
        labels.len()
    );
    ensure!(kinds[0] != kinds[1], "the two labels must differ");
    let of_kind = |kind: u8| {
        let chosen: Vec<_> =
            digits.iter().zip(&labels).filter(|pair| *pair.1 == kind).take(ROWS).collect();
        ensure!(
            chosen.len() == ROWS,
            "{} digits have the label {kind}, and {ROWS} are needed",
            chosen.len()
        );
        Ok(to_points(chosen.into_iter().map(|pair| pair.0)))
    };
    let (x, y) = (of_kind(kinds[0])?, of_kind(kinds[1])?);
    let options = Options {
        locations: Locations::Optimised(Some(1)),
        ..effort.options(&mut effort.random())
    };
    let outcome = me(x.sample(), y.sample(), &options)?;
    let (location, means) = (&outcome.locations[0], [&x, &y].map(mean_image));

    let offset: Vec<f64> =
        (0..PIXELS).map(|at| location.point[at] - means[0][at].midpoint(means[1][at])).collect();
    let largest = offset.iter().fold(0.0, |largest, value| value.abs().max(largest));
    let part =
        |sign: f64| Shape::Shade(offset.iter().map(|value| sign * value / largest).collect(), SIDE);
    let mean_panel = |side: usize| {
        let title = format!("{}: the mean {}", ["X", "Y"][side], kinds[side]);
        Panel::picture(title).with("", INK, Shape::Shade(means[side].clone(), SIDE))
    };
    let learned = Panel::picture("The location, less the mean of both")
        .with("more ink", RUST, part(1.0))
        .with("less ink", NAVY, part(-1.0));
    report.figure("location", 3, &[mean_panel(0), mean_panel(1), learned])?;
    let row = vec![
        format!("{:.3}", outcome.p_value),
        format!("{:.0}", location.score),
        location.meaning.text().into(),
    ];
    report.table("location", &["p", "Score", "What the library says of it"], &[row])
}
