//! The experiments of Cheng and Cloninger and of Jitkrittum, on samedist's public API. Each prints
//! its tables and writes them, with its figures, to a folder. `docs/papers.md` has the results.

mod bump;
mod curves;
mod digits;
mod estimate;
mod location;
mod mean_shift;
mod plot;
mod points;
mod power;
mod problems;
mod ratios;
mod report;
mod surfaces;
mod suspects;

use anyhow::Result;
use clap::{Parser, Subcommand};
use digits::Digits;
use power::Effort;
use report::Report;
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// Reproduces the published experiments. RAYON_NUM_THREADS sets the threads, and changes no result.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    experiment: Experiment,
    /// The folder for tables and figures
    #[arg(long, global = true, default_value = "target/papers")]
    out: PathBuf,
    /// Trainings behind each power [default: 20]
    #[arg(long, global = true)]
    replicas: Option<NonZeroUsize>,
    /// Fresh draws that each training is tested on [default: 400]
    #[arg(long, global = true)]
    runs: Option<NonZeroUsize>,
    /// Passes over the training rows [default: 100]
    #[arg(long, global = true)]
    epochs: Option<NonZeroUsize>,
    /// Takes seconds: 2 replicas, 5 runs and 3 epochs
    #[arg(long, global = true)]
    quick: bool,
    /// Decides every draw
    #[arg(long, global = true, default_value_t = 0)]
    seed: u64,
}

#[derive(Subcommand)]
enum Experiment {
    /// Table A.1 and Figure 1: five tests on a bump in the tail
    Bump,
    /// The logit test with refitting, on the same bump
    Refit,
    /// Figure 2: each witness's mean over its standard deviation
    Ratios,
    /// Figures 3 and 4: power against the change and the rows
    Curves,
    /// Figures 6 and A.3: power on real against generated digits
    Digits {
        /// The folder that autoencoder.py wrote
        folder: PathBuf,
    },
    /// Figures 5 and A.4: the digits that each witness suspects most
    Suspects {
        /// The folder that autoencoder.py wrote
        folder: PathBuf,
    },
    /// The convolutional test's level on real digits
    Level {
        /// The folder that autoencoder.py wrote
        folder: PathBuf,
    },
    /// The score surfaces of UME, FSSD and FSIC, and a mixture criticised at a shore
    Surfaces,
    /// A location learned between two kinds of digit, as an image
    Location {
        /// A .npy file of bytes, 784 for each digit
        images: PathBuf,
        /// A .npy file with a byte for each digit
        labels: PathBuf,
        /// The label of X
        first: u8,
        /// The label of Y
        second: u8,
    },
    /// FSSD, LKS and KSD on a Gaussian mean shift, and the Bahadur efficiency
    MeanShift,
    /// One convolutional test on noise, for speed.py to time
    Train {
        /// Images to train on
        images: usize,
    },
}

fn main() -> Result<()> {
    let Arguments { experiment, out, replicas, runs, epochs, quick, seed } = Arguments::parse();
    let usual = if quick { Effort::QUICK } else { Effort::PAPER };
    let effort = Effort {
        replicas: replicas.map_or(usual.replicas, NonZeroUsize::get),
        runs: runs.map_or(usual.runs, NonZeroUsize::get),
        epochs: epochs.map_or(usual.epochs, NonZeroUsize::get),
        seed,
        ..usual
    };
    let report = &Report::new(out)?;
    match experiment {
        Experiment::Bump => bump::run(effort, report),
        Experiment::Refit => bump::refit(effort, report),
        Experiment::Ratios => ratios::run(report),
        Experiment::Curves => curves::synthetic(effort, report),
        Experiment::Digits { folder } => curves::digits(&Digits::open(&folder)?, effort, report),
        Experiment::Suspects { folder } => suspects::run(&Digits::open(&folder)?, effort, report),
        Experiment::Level { folder } => digits::level(&Digits::open(&folder)?, effort, report),
        Experiment::Surfaces => surfaces::run(effort, report),
        Experiment::Location { images, labels, first, second } => {
            location::run(&images, &labels, [first, second], effort, report)
        }
        Experiment::MeanShift => mean_shift::run(effort, report),
        Experiment::Train { images } => digits::train_on_noise(images, effort.epochs),
    }
}
