//! What the result says of each column and each pair.

use super::findings::{Best, Finding, Findings};
use super::strength::{Relation, Subject};
use super::tallies::Numbering;
use super::terms::Term;
use crate::resample::max_t::MaxT;
use crate::runtime::buffer::{collected, push, reserved};
use crate::runtime::random::Purpose;
use crate::runtime::workers::{Run, Stage, Tasks};
use crate::{Change, Outcome, Pair, Result};
use alloc::vec::Vec;

/// Strengths are measured on all rows up to this many, and on fewer than the next if pairs are many.
const FEWEST_MEASURED_ROWS: usize = 1024;
pub(super) const MOST_MEASURED_ROWS: usize = 1 << 16;
/// The share of the table's cells that all the pairs together are measured on.
const MEASURED_SHARE: f64 = 0.1;

/// A pair of columns that is to be described.
struct Candidate {
    columns: [usize; 2],
    finding: Finding,
    p_value: f64,
}

/// The strength and the form of each candidate.
fn describe(
    run: &Run,
    numbering: Numbering,
    candidates: &[Candidate],
) -> Result<Vec<(f64, Change)>> {
    let variables @ [x, y] = numbering.variables;
    let cells = x.rows.rows as f64 * (x.features.len() + y.features.len()) as f64;
    let affordable = (MEASURED_SHARE * cells / candidates.len().max(1) as f64) as usize;
    let mut stream = run.stream(Purpose::Split, 1);
    let mut rows =
        stream.subset(x.rows.rows, affordable.clamp(FEWEST_MEASURED_ROWS, MOST_MEASURED_ROWS))?;
    // Ties keep this order, and neighbours in the caller's order might be alike.
    stream.shuffle(&mut rows);
    let tasks = Tasks { stage: Stage::Preparing, count: candidates.len(), cost: 2000 * rows.len() };
    run.map(tasks, |_, at| {
        let Finding { terms, correlation, .. } = candidates[at].finding;
        let [Term::Single(x, of_x), Term::Single(y, of_y)] = terms else {
            unreachable!("a pair is found by functions of its two columns")
        };
        let subjects =
            [0, 1].map(|side| Subject { variable: &variables[side], feature: [x, y][side] });
        let relation = Relation::new(subjects, &rows)?;
        Ok((relation.strength(), relation.form([of_x, of_y], correlation)))
    })
}

/// Fills in the columns and the pairs. `levels` is the evidence of all of a column's levels together.
pub(super) fn report(
    run: &Run,
    numbering: Numbering,
    findings: &mut Findings,
    levels: &[(usize, f32)],
    max_t: &MaxT,
    outcome: &mut Outcome,
) -> Result<()> {
    let (alpha, side_of) =
        (outcome.alpha, |column: usize| usize::from(column >= numbering.x_columns));
    // All the evidence is about a variable's only column.
    let is_lone = [0, 1].map(|side| {
        let used = outcome.columns.iter().enumerate().filter(|(_, report)| report.is_used());
        used.filter(|&(column, _)| side_of(column) == side).count() == 1
    });
    let evidence = |finding: Option<Finding>| finding.map_or(f32::MIN, |finding| finding.evidence);
    // The p-value of a column's dependence on single columns of the other variable.
    let alone = collected(findings.columns.iter().enumerate().map(|(column, best)| {
        let of_levels = levels
            .binary_search_by_key(&column, |entry| entry.0)
            .map_or(f32::MIN, |at| levels[at].1);
        if is_lone == [true; 2] {
            outcome.p_value
        } else {
            max_t.p_value(evidence(best.single).max(of_levels))
        }
    }))?;

    let candidate = |finding: Finding| {
        let columns = numbering.pair(finding.terms)?;
        let against_lone = (0..2).find(|&side| is_lone[1 - side]);
        let p_value =
            against_lone.map_or(max_t.p_value(finding.evidence), |side| alone[columns[side]]);
        Some(Candidate { columns, finding, p_value })
    };
    let listed = findings.pairs().iter().filter_map(|pair| candidate(pair.1));
    let mut candidates = collected(listed.filter(|pair| pair.p_value <= alpha))?;
    for best in &findings.columns {
        best.single.and_then(candidate).map_or(Ok(()), |pair| push(&mut candidates, pair))?;
    }
    candidates.sort_unstable_by(|a, b| {
        a.columns.cmp(&b.columns).then(b.finding.evidence.total_cmp(&a.finding.evidence))
    });
    candidates.dedup_by_key(|pair| pair.columns);
    let described = describe(run, numbering, &candidates)?;

    let mut pairs = reserved(candidates.len())?;
    pairs.extend(candidates.iter().zip(described).map(|(pair, (strength, change))| Pair {
        columns: pair.columns,
        p_value: pair.p_value,
        change,
        strength: Some(strength),
    }));
    // Those that stand out come first, so that each column takes its strongest such pair, if it has one.
    pairs.sort_unstable_by(|a: &Pair, b: &Pair| {
        let by_strength = b.strength.unwrap_or(0.0).total_cmp(&a.strength.unwrap_or(0.0));
        (a.p_value > alpha)
            .cmp(&(b.p_value > alpha))
            .then(by_strength)
            .then(a.columns.cmp(&b.columns))
    });
    for pair in pairs.iter().rev() {
        for column in pair.columns {
            (outcome.columns[column].strength, outcome.columns[column].change) =
                (pair.strength, Some(pair.change));
        }
    }
    for (column, report) in outcome.columns.iter_mut().enumerate() {
        if !report.is_used() {
            (report.strength, report.change) = (None, None);
            continue;
        }
        let Best { joint, .. } = findings.columns[column];
        let jointly = max_t.p_value(evidence(joint));
        let p_value =
            if is_lone[side_of(column)] { outcome.p_value } else { alone[column].min(jointly) };
        let of_product = joint
            .filter(|_| jointly <= alpha)
            .map_or(0.0, |found| found.correlation.abs().min(1.0));
        let change = report.change.filter(|_| alone[column] <= alpha).unwrap_or(Change::Related);
        let strength = report.strength.unwrap_or(0.0);
        report.strength =
            Some(if alone[column] <= alpha { strength } else { strength.max(of_product.into()) });
        (report.p_value, report.change) = (Some(p_value), (p_value <= alpha).then_some(change));
    }
    pairs.retain(|pair| {
        pair.p_value <= alpha
            && pair.columns.iter().all(|&column| outcome.columns[column].is_used())
    });
    outcome.pairs = pairs;
    Ok(())
}
