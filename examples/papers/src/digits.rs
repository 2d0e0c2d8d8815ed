//! Real and generated digits, as Cheng and Cloninger's Section 5.2 mixes them.

use crate::estimate::rate_text;
use crate::points::{Points, Random};
use crate::power::{Effort, Part, Problem};
use crate::report::Report;
use anyhow::{Context, Result, ensure};
use rand::{RngExt, seq::IndexedRandom};
use samedist::{Image, Network, Options, two_sample::logit};
use std::path::Path;

pub const SIDE: usize = 28;
pub const PIXELS: usize = SIDE * SIDE;
/// The fakes from a code of 10 numbers, and of 128.
pub const QUALITIES: [&str; 2] = ["coarse", "fine"];

pub type Digit = [u8; PIXELS];

/// Reads a .npy file of bytes that has one of these `shapes` for each digit.
pub fn read_bytes(path: &Path, shapes: &[&[u64]], expected: &str) -> Result<Vec<u8>> {
    let read = || {
        let file = npyz::NpyFile::new(std::io::BufReader::new(std::fs::File::open(path)?))?;
        let fits = file.shape().split_first().is_some_and(|(_, shape)| shapes.contains(&shape));
        ensure!(fits, "its shape is {:?}", file.shape());
        ensure!(file.order() == npyz::Order::C, "it is in Fortran order");
        Ok(file.into_vec()?)
    };
    read().with_context(|| {
        format!(
            "{} should be a .npy file of bytes (uint8) with {expected}; see docs/papers.md",
            path.display()
        )
    })
}

pub fn read_digits(path: &Path, kind: &str) -> Result<Vec<Digit>> {
    let shapes: [&[u64]; 2] = [&[PIXELS as u64], &[SIDE as u64; 2]];
    Ok(read_bytes(path, &shapes, &format!("784 for each {kind}"))?.as_chunks().0.to_vec())
}

/// Pixels from 0 to 1.
pub fn to_points<'a>(digits: impl IntoIterator<Item = &'a Digit>) -> Points {
    let cells = digits.into_iter().flatten().map(|&pixel| f64::from(pixel) / 255.0);
    Points { cells: cells.collect(), columns: PIXELS }
}

fn convolutional(epochs: usize) -> Network<'static> {
    let image = Some(Image { height: SIDE, width: SIDE, channels: 1 });
    Network { image, epochs, ..Network::default() }
}

pub struct Digits {
    real: Vec<Digit>,
    fakes: [Vec<Digit>; 2],
}

impl Digits {
    pub fn open(folder: &Path) -> Result<Self> {
        let read = |name: &str| {
            read_digits(&folder.join(format!("{name}.npy")), "digit, as autoencoder.py writes it")
        };
        Ok(Self { real: read("real")?, fakes: [read(QUALITIES[0])?, read(QUALITIES[1])?] })
    }

    /// Each digit of Y is a fake of this quality with probability `share`.
    pub fn problem(&self, quality: usize, share: f64) -> Forgery<'_> {
        Forgery { real: &self.real, fakes: &self.fakes[quality], share }
    }
}

pub struct Forgery<'a> {
    real: &'a [Digit],
    fakes: &'a [Digit],
    share: f64,
}

/// `count` different digits from one part's half of `digits`.
fn choose<'a>(
    digits: &'a [Digit],
    count: usize,
    part: Part,
    random: &mut Random,
) -> Result<Vec<&'a Digit>> {
    let half = digits.len() / 2;
    ensure!(
        count <= half,
        "this needs {} digits of a kind, and there are {}; give autoencoder.py at least {}",
        2 * count,
        digits.len(),
        4 * count
    );
    Ok(digits[part as usize * half..][..half].sample(random, count).collect())
}

impl Forgery<'_> {
    /// X and Y, whose last rows are the `fakes`.
    pub fn draw_exactly(
        &self,
        [rows, fakes]: [usize; 2],
        part: Part,
        random: &mut Random,
    ) -> Result<[Points; 2]> {
        let mut x = choose(self.real, 2 * rows - fakes, part, random)?;
        let mut y = x.split_off(rows);
        y.extend(choose(self.fakes, fakes, part, random)?);
        Ok([x, y].map(to_points))
    }
}

impl Problem for Forgery<'_> {
    fn draw(&self, rows: usize, part: Part, random: &mut Random) -> Result<[Points; 2]> {
        let fakes = (0..rows).filter(|_| random.random_bool(self.share)).count();
        self.draw_exactly([rows, fakes], part, random)
    }

    fn network(&self, effort: Effort) -> Network<'static> {
        convolutional(effort.epochs)
    }
}

/// The whole test with its default options, training included, on 40 + 40 real digits.
pub fn level(digits: &Digits, effort: Effort, report: &Report) -> Result<()> {
    let problem = digits.problem(0, 0.0);
    let [rate] = effort.rejections(|random| {
        let [x, y] = problem.draw(40, Part::Testing, random)?;
        let options = Options {
            network: problem.network(effort),
            seed: random.random(),
            ..Options::default()
        };
        Ok([logit(x.sample(), y.sample(), &options)?])
    })?;
    let row = vec!["net-logit, real against real".into(), rate_text(rate, effort.runs)];
    report.table("level", &["Test", "Rejected at level 5, %"], &[row])
}

pub fn train_on_noise(images: usize, epochs: usize) -> Result<()> {
    let mut random = Effort::PAPER.random();
    let [x, y] = [(); 2].map(|()| Points::draw::<PIXELS>(images, || random.random()));
    logit(
        x.sample(),
        y.sample(),
        &Options { network: convolutional(epochs), ..Options::default() },
    )?;
    Ok(())
}

#[test]
fn a_missing_file_says_what_belongs_there() {
    let message = Digits::open(Path::new("nowhere")).err().unwrap().to_string();
    assert!(
        message.contains("real.npy") && message.contains("784 for each digit, as autoencoder.py")
    );
}
