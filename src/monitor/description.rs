//! What a model learned, in words.

use super::learned::Behaviour;
use super::model::ModelView;
use crate::text::{listed, number, shortened};
use alloc::{format, string::String, vec, vec::Vec};

/// The most of a column's name that a line has room for.
const NAME_WIDTH: usize = 40;

impl ModelView<'_> {
    /// What calibration learned of each column, as a line that starts with its name. A column that
    /// [`ModelView::learned`] knows nothing of has no line.
    pub fn descriptions(&self) -> Vec<String> {
        let named = self.columns().enumerate().map(|(index, column)| match column.name {
            "" => format!("column {}", index + 1),
            name => shortened(name, NAME_WIDTH),
        });
        let names = Vec::from_iter(named);
        (0..names.len()).filter_map(|column| self.description(column, &names)).collect()
    }

    fn description(&self, column: usize, names: &[String]) -> Option<String> {
        let learned = self.learned(column)?;
        let (spread, noise) = (rounded(learned.spread), rounded(learned.noise));
        let centre = beside(learned.centre, learned.spread);
        let mut parts = vec![match learned.behaviour {
            Behaviour::Steady => format!("steady at {centre}, sd {spread}, noise {noise}"),
            Behaviour::Wandering => format!("wanders near {centre}, sd {spread}, noise {noise}"),
            Behaviour::Trending => format!("on a trend, passing {centre}, noise {noise}"),
            Behaviour::Constant => format!("constant at {}", significant(learned.centre)),
            Behaviour::Labels => "labels".into(),
            Behaviour::Empty => return Some(format!("{}: no readings", names[column])),
        }];
        parts.extend(learned.cycle.map(|rows| format!("a cycle of {} rows", number(rows))));
        let step = learned.step.filter(|_| learned.behaviour != Behaviour::Labels);
        parts.extend(step.map(|step| format!("in steps of {}", number(step))));
        if learned.missing > 0.0 {
            parts.push(format!("{}% missing", rounded(100.0 * learned.missing)));
        }
        let partners = listed(self.follows(column).map(|partner| names[partner].clone()));
        if !partners.is_empty() {
            parts.push(format!("goes with {partners}"));
        }
        Some(format!("{}: {}", names[column], parts.join("; ")))
    }
}

/// To two significant digits, which is all that an estimate of spread has.
fn rounded(value: f64) -> String {
    number(format!("{value:.1e}").parse().unwrap_or(value))
}

/// Without the digits that scaling to f32 has blurred.
fn significant(value: f64) -> f64 {
    format!("{value:.11e}").parse().unwrap_or(value)
}

/// A centre, with the digits that its spread makes meaningful.
fn beside(centre: f64, spread: f64) -> String {
    /// Outside these, plain decimals would be mostly zeros.
    const PLAIN: core::ops::Range<f64> = 1e-6..1e12;
    if !PLAIN.contains(&spread) {
        return number(centre);
    }
    let decimals = (1.0 - libm::floor(libm::log10(spread))).max(0.0) as usize;
    let scale = libm::pow(10.0, decimals as f64);
    // Adding 0 turns -0 into 0.
    format!("{:.decimals$}", libm::round(centre * scale) / scale + 0.0)
}
