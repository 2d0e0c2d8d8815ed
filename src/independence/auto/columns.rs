//! What the result says of each column and each pair.

use super::findings::{Finding, Findings};
use super::strength::{Relation, Subject};
use super::tallies::Numbering;
use super::terms::Term;
use crate::design::units::Units;
use crate::resample::max_t::MaxT;
use crate::runtime::buffer::{collected, push};
use crate::runtime::random::Purpose;
use crate::runtime::workers::{Run, Stage, Tasks};
use crate::{Change, ColumnReport, Note, Outcome, Pair, Result};
use alloc::vec::Vec;

/// Strengths are measured on all rows up to this many, and on fewer than the next if pairs are many.
const FEWEST_MEASURED_ROWS: usize = 1024;
pub(super) const MOST_MEASURED_ROWS: usize = 1 << 16;
/// The share of the table's cells that all the pairs together are measured on.
const MEASURED_SHARE: f64 = 0.1;

/// Independent rows would name a column with this z², even among hundreds.
const PLAIN_EVIDENCE: f64 = 16.0;

/// A pair of columns that is to be described.
struct Candidate {
    columns: [usize; 2],
    finding: Finding,
    p_value: f64,
}

/// The strength and the form of each candidate.
fn describe(
    run: &Run,
    units: &Units,
    verdicts: &Verdicts,
    candidates: &[Candidate],
) -> Result<Vec<Pair>> {
    let variables @ [x, y] = verdicts.numbering.variables;
    // A lone column is the target that the others are screened against, on whichever side it is.
    let response = usize::from(verdicts.is_lone != [true, false]);
    let cells = x.rows.rows as f64 * (x.features.len() + y.features.len()) as f64;
    let affordable = (MEASURED_SHARE * cells / candidates.len().max(1) as f64) as usize;
    let mut stream = run.stream(Purpose::Split, 1);
    let mut rows =
        stream.subset(x.rows.rows, affordable.clamp(FEWEST_MEASURED_ROWS, MOST_MEASURED_ROWS))?;
    units.thin(&mut stream, &mut rows);
    // Ties keep this order, and neighbours in the caller's order might be alike.
    stream.shuffle(&mut rows);
    let tasks = Tasks { stage: Stage::Preparing, count: candidates.len(), cost: 2000 * rows.len() };
    run.map(tasks, |_, at| {
        let Candidate { columns, p_value, finding: Finding { terms, correlation, .. } } =
            candidates[at];
        let [Term::Single(x, of_x), Term::Single(y, of_y)] = terms else {
            unreachable!("a pair is found by functions of its two columns")
        };
        let subjects =
            [0, 1].map(|side| Subject { variable: &variables[side], feature: [x, y][side] });
        // Its curves would show what the given columns do too. The product was taken within strata.
        let has_strata = units.layout.has_blocks();
        let relation = Relation::new(subjects, if has_strata { &[] } else { &rows })?;
        let change = relation.form([of_x, of_y], correlation, response);
        let strength =
            if has_strata { correlation.abs().min(1.0).into() } else { relation.strength() };
        Ok(Pair { columns, p_value, change, strength: Some(strength) })
    })
}

/// The p-values of columns and pairs.
struct Verdicts<'a> {
    numbering: Numbering<'a>,
    max_t: &'a MaxT,
    alpha: f64,
    whole_p: f64,
    /// Whether X, and Y, has just one column. All the evidence is then about that one.
    is_lone: [bool; 2],
    /// For each column, the p-value of its dependence on single columns of the other variable.
    alone: Vec<f64>,
}

impl<'a> Verdicts<'a> {
    fn new(
        numbering: Numbering<'a>,
        findings: &Findings,
        levels: &[(usize, f32)],
        max_t: &'a MaxT,
        outcome: &Outcome,
    ) -> Result<Self> {
        let sides: [_; 2] = outcome.columns.split_at(numbering.x_columns).into();
        let is_lone =
            sides.map(|columns| columns.iter().filter(|column| column.is_used()).count() == 1);
        let alone = findings.columns.iter().enumerate().map(|(column, best)| {
            let of_levels =
                levels.binary_search_by_key(&column, |entry| entry.0).map(|at| levels[at].1);
            let evidence = best.single.map(|found| found.evidence).into_iter().chain(of_levels);
            let p_value = evidence.map(|evidence| max_t.p_value(evidence)).fold(1.0, f64::min);
            if is_lone == [true; 2] { outcome.p_value } else { p_value }
        });
        let (alpha, whole_p) = (outcome.alpha, outcome.p_value);
        Ok(Self { numbering, max_t, alpha, whole_p, is_lone, alone: collected(alone)? })
    }

    fn candidate(&self, finding: Finding) -> Option<Candidate> {
        let columns = self.numbering.pair(finding.terms)?;
        let against_lone = (0..2).find(|&side| self.is_lone[1 - side]);
        let p_value = against_lone
            .map_or(self.max_t.p_value(finding.evidence), |side| self.alone[columns[side]]);
        Some(Candidate { columns, finding, p_value })
    }

    /// The pairs that stand out, and each column's best.
    fn candidates(&self, findings: &mut Findings) -> Result<Vec<Candidate>> {
        let listed = findings.pairs().iter().filter_map(|pair| self.candidate(pair.1));
        let mut candidates = collected(listed.filter(|pair| pair.p_value <= self.alpha))?;
        for pair in findings.columns.iter().filter_map(|best| self.candidate(best.single?)) {
            push(&mut candidates, pair)?;
        }
        let stronger =
            |a: &Candidate, b: &Candidate| b.finding.evidence.total_cmp(&a.finding.evidence);
        candidates.sort_unstable_by(|a, b| a.columns.cmp(&b.columns).then(stronger(a, b)));
        candidates.dedup_by_key(|pair| pair.columns);
        Ok(candidates)
    }

    /// Completes the report of a column, which holds the strength and the form of its best pair.
    fn complete(&self, column: usize, joint: Option<Finding>, report: &mut ColumnReport) {
        let (side, alone) = (usize::from(column >= self.numbering.x_columns), self.alone[column]);
        // A column that depends alone passes that on to its products with its relatives.
        let is_news = |found: &Finding| {
            self.numbering
                .columns(side, found.terms[side])
                .all(|column| self.alone[column] > self.alpha)
        };
        let joint = joint.filter(is_news);
        let jointly = joint.map_or(1.0, |found| self.max_t.p_value(found.evidence));
        let p_value = if self.is_lone[side] { self.whole_p } else { alone.min(jointly) };
        let of_product = joint
            .filter(|_| jointly <= self.alpha)
            .map_or(0.0, |found| found.correlation.abs().min(1.0));
        let change = report.change.filter(|_| alone <= self.alpha).unwrap_or(Change::Related);
        report.strength = Some(report.strength.unwrap_or(0.0).max(of_product.into()));
        (report.p_value, report.change) =
            (Some(p_value), (p_value <= self.alpha).then_some(change));
    }
}

/// Fills in the columns and the pairs. `levels` is the evidence of all of a column's levels together.
pub(super) fn report(
    (run, units): (&Run, &Units),
    numbering: Numbering,
    findings: &mut Findings,
    levels: &[(usize, f32)],
    max_t: &MaxT,
    outcome: &mut Outcome,
) -> Result<()> {
    let verdicts = Verdicts::new(numbering, findings, levels, max_t, outcome)?;
    let mut candidates = verdicts.candidates(findings)?;
    candidates.retain(|pair| pair.columns.iter().all(|&column| outcome.columns[column].is_used()));
    let mut pairs = describe(run, units, &verdicts, &candidates)?;
    let is_left_out = |pair: &Pair| pair.p_value > verdicts.alpha;
    pairs.sort_unstable_by(|a, b| {
        let by_strength = b.strength.unwrap_or(0.0).total_cmp(&a.strength.unwrap_or(0.0));
        is_left_out(a).cmp(&is_left_out(b)).then(by_strength).then(a.columns.cmp(&b.columns))
    });
    // A column has the form of its first pair, and the strength of its strongest, named or not.
    for pair in pairs.iter().rev() {
        for column in pair.columns {
            let report = &mut outcome.columns[column];
            report.strength = pair.strength.into_iter().chain(report.strength).reduce(f64::max);
            report.change = Some(pair.change);
        }
    }
    for (column, report) in outcome.columns.iter_mut().enumerate().filter(|at| at.1.is_used()) {
        verdicts.complete(column, findings.columns[column].joint, report);
    }
    pairs.retain(|pair| !is_left_out(pair));
    outcome.pairs = pairs;
    note_safe_reading(outcome);
    Ok(())
}

/// Says so if a column goes unnamed only because the rows were taken for a series.
fn note_safe_reading(outcome: &mut Outcome) {
    let is_hidden = |column: &ColumnReport| {
        let strength = column.strength.unwrap_or(0.0);
        column.change.is_none() && strength * strength * outcome.rows[0] as f64 > PLAIN_EVIDENCE
    };
    let is_unexplained = outcome.notes.contains(&Note::TakenAsSeries) && outcome.rejected();
    if is_unexplained && outcome.columns.iter().any(is_hidden) {
        outcome.notes.push(Note::SafeReading);
    }
}
