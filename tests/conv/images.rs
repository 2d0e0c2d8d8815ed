use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use samedist::two_sample::{accuracy, logit, mmd};
use samedist::{Column, ErrorKind, Image, Network, Options, Reading, Sample, Witness};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const SQUARE: Image = Image { height: 16, width: 16, channels: 1 };

fn options(image: Image, epochs: usize) -> Options<'static> {
    let network = Network { image: Some(image), epochs, ..Network::default() };
    Options { network, ..Options::default() }
}

struct Pictures(Vec<f64>, usize);

impl Pictures {
    /// Uniform noise, on which `draw` may add to each picture.
    fn new(seed: u64, count: usize, image: Image, draw: impl Fn(&mut [f64], &mut Pcg32)) -> Self {
        let (mut random, size) =
            (Pcg32::seed_from_u64(seed), image.height * image.width * image.channels);
        let mut cells: Vec<f64> = (0..count * size).map(|_| random.random()).collect();
        cells.chunks_mut(size).for_each(|picture| draw(picture, &mut random));
        Self(cells, size)
    }

    fn noise(seed: u64, count: usize, image: Image) -> Self {
        Self::new(seed, count, image, |_, _| {})
    }

    /// A stroke of four pixels, `step` apart, somewhere in each picture.
    fn strokes(seed: u64, count: usize, step: usize) -> Self {
        Self::new(seed, count, SQUARE, |picture, random| {
            let start = 16 * random.random_range(0..13) + random.random_range(0..13);
            (0..4).for_each(|at| picture[start + at * step] += 2.0);
        })
    }

    fn sample(&self) -> Sample<'_> {
        Sample::row_major(&self.0, self.1).unwrap()
    }
}

#[test]
fn filters_tell_strokes_apart_wherever_they_lie() {
    let (x, y) = (Pictures::strokes(1, 200, 1), Pictures::strokes(2, 200, 16));
    let filtered = accuracy(x.sample(), y.sample(), &options(SQUARE, 60)).unwrap();
    let dense = accuracy(x.sample(), y.sample(), &Options::default()).unwrap();
    assert!(
        filtered.statistic > 0.9 && dense.statistic < 0.7,
        "{} {}",
        filtered.statistic,
        dense.statistic
    );
}

#[test]
fn the_last_corner_of_an_uneven_colour_image_is_seen() {
    let image = Image { height: 19, width: 17, channels: 3 };
    let marked = Pictures::new(1, 80, image, |picture, _| picture[19 * 17 * 3 - 1] += 3.0);
    let plain = Pictures::noise(2, 80, image);
    assert!(logit(marked.sample(), plain.sample(), &options(image, 100)).unwrap().p_value < 0.01);
}

#[test]
fn the_level_holds() {
    let rejects = |&seed: &u64| {
        let (x, y) = (Pictures::strokes(2 * seed, 12, 1), Pictures::strokes(2 * seed + 1, 20, 1));
        let options = Options { seed, resamples: 99, ..options(SQUARE, 8) };
        logit(x.sample(), y.sample(), &options).unwrap().rejected()
    };
    // Binomial with mean 15 and standard deviation 3.8.
    assert!((3..=29).contains(&(0..300).filter(rejects).count()));
}

#[test]
fn threads_do_not_change_a_bit() {
    let (x, y) = (Pictures::strokes(1, 70, 1), Pictures::strokes(2, 60, 16));
    for refit in [false, true] {
        let run = |threads| {
            let options = Options { threads, refit, resamples: 19, ..options(SQUARE, 2) };
            logit(x.sample(), y.sample(), &options).unwrap()
        };
        assert!(run(1) == run(3));
    }
}

#[test]
fn a_saved_witness_gives_the_same_logits_in_lent_memory() {
    let (mut x, y) = (Pictures::strokes(1, 21, 1), Pictures::strokes(2, 20, 16));
    x.0[300] = f64::NAN;
    let outcome = logit(x.sample(), y.sample(), &options(SQUARE, 3)).unwrap();
    let witness = Witness::from_bytes(&outcome.witness.unwrap().to_bytes().unwrap()).unwrap();
    let (view, mut logits) = (witness.view().unwrap(), Vec::new());
    let mut scratch = vec![f32::NAN; view.scratch_len()];
    view.evaluate(x.sample(), &mut scratch, |height| logits.push(height.witness)).unwrap();
    logits.extend(witness.evaluate(y.sample()).unwrap());
    assert_eq!(logits, outcome.row_witness);
}

#[test]
fn units_blank_pixels_gaps_and_a_wild_value_do_no_harm() {
    let run = |factor: f64| {
        let [mut x, mut y] = [Pictures::strokes(1, 200, 1), Pictures::strokes(2, 200, 16)];
        for picture in x.0.chunks_mut(256).chain(y.0.chunks_mut(256)) {
            picture[..3].copy_from_slice(&[0.0, 0.0, f64::NAN]);
            picture.iter_mut().for_each(|pixel| *pixel = factor * (*pixel + 100.0));
        }
        (x.0[0], x.0[40], y.0[40]) = (1e30, f64::NAN, f64::NAN);
        accuracy(x.sample(), y.sample(), &options(SQUARE, 60)).unwrap()
    };
    for outcome in [run(1e-9), run(255.0)] {
        assert!(outcome.statistic > 0.9, "{}", outcome.statistic);
        assert!(outcome.columns.iter().all(|column| column.reading == Reading::Numeric));
        assert_eq!((outcome.columns[2].missing, outcome.columns[40].missing), (400, 2));
    }
}

#[test]
fn blank_images_show_no_difference() {
    for cell in [7.0, f64::NAN] {
        let blank = Pictures(vec![cell; 20 * 256], 256);
        assert_eq!(
            logit(blank.sample(), blank.sample(), &options(SQUARE, 2)).unwrap().p_value,
            1.0
        );
    }
}

#[test]
fn training_can_be_cancelled_within_a_step() {
    let (x, calls) = (Pictures::noise(1, 100, SQUARE), AtomicUsize::new(0));
    let progress = |progress: samedist::Progress| {
        if progress.stage == samedist::Stage::Training {
            assert_eq!((progress.done, progress.total), (0, 50));
            calls.fetch_add(1, Relaxed);
        }
        if calls.load(Relaxed) < 5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let options = Options { progress: Some(&progress), ..options(SQUARE, 50) };
    assert_eq!(logit(x.sample(), x.sample(), &options).unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn bad_shapes_and_options_are_refused_with_their_numbers() {
    let pictures = Pictures::noise(1, 10, SQUARE);
    let x = pictures.sample();
    let refusal = |options: Options| logit(x, x, &options).unwrap_err().to_string();
    let shaped = |height, width, channels| refusal(options(Image { height, width, channels }, 1));
    assert_eq!(
        shaped(28, 28, 1),
        "image: 28 x 28 x 1 (height, width and channels) does not match the data's 256 columns"
    );
    assert!(shaped(16, 16, 0).contains("16 x 16 x 0"));
    assert!(shaped(usize::MAX, usize::MAX, 256).contains("256 columns"));
    assert!(
        shaped(8, 32, 1).contains("8 x 32 pixels are too few for the filters, which need 16 x 16")
    );

    let plain = options(SQUARE, 1);
    let network = Network { hidden: &[64], ..plain.network };
    assert!(refusal(Options { network, ..plain }).starts_with("hidden: "));
    let columns = [Column::categorical("", &["a"]); 256];
    assert!(refusal(Options { columns: &columns, ..plain }).contains("categorical"));
    let network = Network { image: plain.network.image, ..Network::default() };
    assert_eq!(mmd(x, x, &Options { network, ..plain }).unwrap_err().argument(), Some("image"));
}
