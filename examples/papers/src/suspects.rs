//! Cheng and Cloninger's Figure 5: 500 + 500 digits, half of them for training, and 40% fakes in Y.
//! Of the 250 held-out digits of Y, 100 are fakes. How many of them does each witness rank first?

use crate::digits::{Digits, QUALITIES, SIDE};
use crate::estimate::Replicas;
use crate::plot::{INK, NAVY, Panel, RUST, Shape, TEST_COLOURS};
use crate::points::Points;
use crate::power::{Effort, Part, TESTS, Trained};
use crate::report::Report;
use anyhow::Result;
use samedist::Outcome;

const HELD_OUT: usize = 250;
const FAKES: usize = 100;
/// gmmd-ad and net-logit among [`TESTS`], each with the paper's count for coarse fakes.
const COMPARED: [(usize, &str); 2] = [(1, "about 60"), (3, "about 90")];

struct Replica {
    y: Points,
    outcomes: [Outcome; 4],
    loss_by_epoch: Vec<f64>,
}

fn is_fake(row: usize) -> bool {
    row >= HELD_OUT - FAKES
}

impl Replica {
    /// Rows of Y, the most suspect first.
    fn suspects(&self, test: usize, count: usize) -> Vec<usize> {
        let [_, y] = self.outcomes[test].telling_rows(count);
        y
    }

    fn fakes_among(&self, test: usize, count: usize) -> f64 {
        self.suspects(test, count).into_iter().filter(|&row| is_fake(row)).count() as f64
    }

    /// The 49 most suspect digits, with any real ones in another colour.
    fn sheet(&self, test: usize, quality: &str) -> Panel {
        const ACROSS: usize = 7;
        let mut sheets = [(); 2].map(|()| vec![0.0; (ACROSS * SIDE).pow(2)]);
        for (place, row) in self.suspects(test, ACROSS * ACROSS).into_iter().enumerate() {
            for (at, &pixel) in
                self.y.cells[row * self.y.columns..][..self.y.columns].iter().enumerate()
            {
                let (y, x) = (place / ACROSS * SIDE + at / SIDE, place % ACROSS * SIDE + at % SIDE);
                sheets[usize::from(is_fake(row))][y * ACROSS * SIDE + x] = pixel;
            }
        }
        let [real, fakes] = sheets.map(|sheet| Shape::Shade(sheet, ACROSS * SIDE));
        Panel::picture(format!("{}, {quality} fakes", TESTS[test]))
            .with("fake", INK, fakes)
            .with("real", RUST, real)
    }
}

pub fn run(digits: &Digits, effort: Effort, report: &Report) -> Result<()> {
    let (mut rows, mut panels, mut sheets) = (Vec::new(), Vec::new(), Vec::new());
    for (quality, name) in QUALITIES.into_iter().enumerate() {
        let problem = digits.problem(quality, FAKES as f64 / HELD_OUT as f64);
        let replicas = effort.branch(name).repeat(effort.replicas, |replica| {
            let trained = Trained::new(&problem, 2 * HELD_OUT, replica)?;
            let random = &mut replica.branch("test").random();
            let samples = problem.draw_exactly([HELD_OUT, FAKES], Part::Testing, random)?;
            let (outcomes, [_, y]) = (trained.test(&samples, random)?, samples);
            Ok(Replica { y, outcomes, loss_by_epoch: trained.loss_by_epoch })
        })?;
        let first = &replicas[0];
        let axes =
            [("most suspect digits", [0.0, HELD_OUT as f64]), ("fakes among them", [0.0, 101.0])];
        let mut found = Panel::new(format!("Finding {name} fakes"), axes[0], axes[1]).with(
            "chance",
            NAVY,
            Shape::Line(vec![(0.0, 0.0), (HELD_OUT as f64, FAKES as f64)]),
        );
        for (test, published) in COMPARED {
            let counts = |top| {
                Replicas(replicas.iter().map(|replica| replica.fakes_among(test, top)).collect())
            };
            let published = if quality == 0 { published } else { "" };
            rows.push(vec![
                name.into(),
                TESTS[test].into(),
                counts(FAKES).to_string(),
                published.into(),
            ]);
            let curve = (0..=HELD_OUT).step_by(5).map(|top| (top as f64, counts(top).mean()));
            found = found.with(TESTS[test], TEST_COLOURS[test], Shape::Line(curve.collect()));
            sheets.push(first.sheet(test, name));
        }
        panels.push(found);
        panels.extend(
            COMPARED.map(|(test, _)| Panel::null_histogram(TESTS[test], &first.outcomes[test])),
        );
        panels.push(Panel::training_loss(&first.loss_by_epoch));
    }
    report.table("suspects", &["Fakes", "Witness", "Fakes in the top 100", "Published"], &rows)?;
    report.figure("suspects", 4, &panels)?;
    report.figure("suspect-digits", 2, &sheets)
}
