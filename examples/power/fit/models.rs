//! Models that several problems share.

use crate::problem::Case;
use crate::tables::Table;

pub fn against_normal(x: Table) -> Case {
    let scores = x.map(|cell, _| -cell);
    Case::new(x, scores)
}
