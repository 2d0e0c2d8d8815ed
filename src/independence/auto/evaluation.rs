//! The values of some terms, for a chunk of rows at a time.

use super::terms::{Function, Term};
use super::variable::{BANDS, Variable};
use crate::Result;
use crate::numeric::lanes::{LANES, padded};
use crate::numeric::matrix::{Matrix, transpose_blocks};
use crate::numeric::view::{Target, View};
use crate::runtime::buffer::filled;
use crate::runtime::isa::{Isa, vectorized};
use alloc::vec::Vec;

/// Rows that are projected at once.
const PROJECTED_ROWS: usize = 128;
/// Components are clipped here before they are squared, so that a few rows cannot carry one.
const CLIP: f32 = 4.0;

pub(super) struct Evaluator<'a> {
    variable: &'a Variable<'a>,
    terms: &'a [Term],
    reader: Reader,
    projector: Option<Projector>,
    /// The terms' values, one term after another with no gaps.
    values: Matrix,
    spare: Vec<f32>,
}

/// Keeps the grades of the last feature, since its functions are asked for together.
struct Reader {
    feature: Option<u32>,
    grades: Vec<u16>,
}

impl Reader {
    /// Writes a function of a feature, less its mean.
    fn write(
        &mut self,
        isa: Isa,
        variable: &Variable,
        (index, function): (u32, Function),
        rows: &[u32],
        out: &mut [f32],
    ) {
        let (feature, grades) = (variable.feature(index), &mut self.grades[..rows.len()]);
        if self.feature.replace(index) != Some(index) {
            grades
                .iter_mut()
                .zip(rows)
                .for_each(|(grade, &row)| *grade = feature.grades[row as usize]);
        }
        if function == Function::Value {
            let cells = variable.rows.col_range(feature.place, 1);
            out.iter_mut()
                .zip(rows)
                .for_each(|(out, &row)| *out = cells.data[row as usize * cells.stride]);
        } else {
            let table = variable.grading.values(function);
            out.iter_mut()
                .zip(grades.iter())
                .for_each(|(out, &grade)| *out = table[usize::from(grade)]);
        }
        let (mean, missing) = (feature.mean(function), variable.grading.missing());
        vectorized!(isa, _ => for (out, &grade) in out.iter_mut().zip(grades.iter()) {
            *out = if grade == missing { 0.0 } else { *out - mean };
        });
    }
}

/// Finds the components of rows, or their kernels at the landmarks.
struct Projector {
    at_landmarks: bool,
    points: Matrix,
    squares: Matrix,
    by_row: Matrix,
    /// A row for each component, or each landmark of each band.
    projected: Matrix,
}

impl Projector {
    /// `None` if no term needs one. No list has both components and landmarks.
    fn new(variable: &Variable, terms: &[Term], most_rows: usize) -> Result<Option<Self>> {
        let needs = terms.iter().find_map(|term| match term {
            Term::Component(_) | Term::SquaredComponent(_) => {
                Some((0, variable.components.as_ref()?.count()))
            }
            Term::Landmark { .. } => {
                let count = variable.landmarks.as_ref()?.count();
                Some((count, BANDS.len() * padded(count)))
            }
            _ => None,
        });
        let Some((landmarks, width)) = needs else { return Ok(None) };
        Ok(Some(Self {
            at_landmarks: landmarks > 0,
            points: Matrix::packed(PROJECTED_ROWS, variable.rows.cols)?,
            squares: Matrix::zeros(PROJECTED_ROWS, landmarks)?,
            by_row: Matrix::zeros(PROJECTED_ROWS, width)?,
            projected: Matrix::zeros(padded(width), most_rows)?,
        }))
    }

    fn project(&mut self, isa: Isa, variable: &Variable, rows: &[u32]) {
        for (top, rows) in (0..).step_by(PROJECTED_ROWS).zip(rows.chunks(PROJECTED_ROWS)) {
            let points = self.points.gather(variable.rows, rows);
            if let Some(landmarks) = variable.landmarks.as_ref().filter(|_| self.at_landmarks) {
                landmarks.evaluate(isa, points, &mut self.squares, &mut self.by_row);
            } else if let Some(components) = &variable.components {
                components.project(isa, points, &mut self.by_row);
            }
            let stride = self.projected.stride;
            let out = Target::new(&mut self.projected.data_mut()[top..], stride);
            transpose_blocks(isa, self.by_row.top(rows.len()), out);
        }
    }

    fn write(&self, term: Term, out: &mut [f32]) {
        let row = match term {
            Term::Landmark { band, index } => {
                usize::from(band) * self.squares.stride + usize::from(index)
            }
            Term::Component(index) | Term::SquaredComponent(index) => index.into(),
            _ => return,
        };
        out.copy_from_slice(&self.projected.row(row)[..out.len()]);
        if matches!(term, Term::SquaredComponent(_)) {
            out.iter_mut().for_each(|value| *value = (*value * *value).min(CLIP * CLIP));
        }
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(variable: &'a Variable<'a>, terms: &'a [Term], most_rows: usize) -> Result<Self> {
        Ok(Self {
            variable,
            terms,
            reader: Reader { feature: None, grades: filled(most_rows, 0)? },
            projector: Projector::new(variable, terms, most_rows)?,
            // A transposition reads whole vectors, past the end of the last term.
            values: Matrix::packed(1, terms.len() * most_rows + LANES)?,
            spare: filled(most_rows, 0.0)?,
        })
    }

    /// A row for each term, and a column for each of `rows`.
    pub fn evaluate(&mut self, isa: Isa, rows: &[u32]) -> View<'_> {
        let Self { variable, reader, .. } = self;
        reader.feature = None;
        if let Some(projector) = &mut self.projector {
            projector.project(isa, variable, rows);
        }
        let spare = &mut self.spare[..rows.len()];
        for (&term, out) in
            self.terms.iter().zip(self.values.data_mut().chunks_exact_mut(rows.len()))
        {
            match term {
                Term::Single(feature, Function::Step) => {
                    out.iter_mut()
                        .zip(rows)
                        .for_each(|(out, &row)| *out = variable.step(feature, row));
                }
                Term::Single(feature, function) => {
                    reader.write(isa, variable, (feature, function), rows, out)
                }
                Term::Product(first, second) => {
                    reader.write(isa, variable, (first, Function::Score), rows, out);
                    reader.write(isa, variable, (second, Function::Score), rows, spare);
                    out.iter_mut().zip(&*spare).for_each(|(out, factor)| *out *= factor);
                }
                Term::Signs(bits) => {
                    out.fill(1.0);
                    for feature in variable.signed(bits) {
                        reader.write(isa, variable, (feature, Function::Sign), rows, spare);
                        out.iter_mut().zip(&*spare).for_each(|(out, factor)| *out *= factor);
                    }
                }
                Term::Total(function) => {
                    out.fill(0.0);
                    for &feature in &variable.factors {
                        reader.write(isa, variable, (feature, function), rows, spare);
                        out.iter_mut().zip(&*spare).for_each(|(out, term)| *out += term);
                    }
                }
                _ => self.projector.iter().for_each(|projector| projector.write(term, out)),
            }
        }
        self.last(rows.len())
    }

    /// What was last evaluated, at so many rows.
    pub fn last(&self, rows: usize) -> View<'_> {
        View::new(self.values.data(), self.terms.len(), rows, rows)
    }
}
