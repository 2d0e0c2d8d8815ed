//! `samedist test`: two or more samples, from a file each or from the groups in one.

use super::common::{Common, Job, check_gaps};
use crate::choosing::{Choosing, Groups, Samples};
use crate::exit::Exit;
use crate::flags;
use anyhow::{Result, ensure};
use clap::Args;
use samedist::table::{Choice, Frame};
use samedist::{Image, Method, Question};
use samedist_cli::table::{Command, File};
use std::path::PathBuf;

#[derive(Args)]
#[command(
    override_usage = "samedist test X Y [MORE]... [OPTIONS]\n       samedist test FILE --by COLUMN [--groups A,B,...] [OPTIONS]"
)]
pub struct Arguments {
    /// The first sample, or all with --by
    x: PathBuf,
    /// The second sample, and any more
    #[arg(value_name = "Y", required_unless_present = "by", conflicts_with_all = ["by", "groups"])]
    others: Vec<PathBuf>,
    #[command(flatten)]
    _groups: Choosing<Groups>,
    #[command(flatten)]
    comparison: Comparison,
}

/// The flags of a test of samples, whatever its data.
#[derive(Args)]
#[command(mut_args = flags::only_for(Question::TwoSample))]
pub struct Comparison {
    #[arg(long, value_parser = flags::method(Question::TwoSample), help = flags::METHOD_HELP)]
    method: Option<Method>,
    #[command(flatten)]
    _samples: Choosing<Samples>,
    #[command(flatten)]
    pub(super) common: Common,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (common, paths) = (&self.comparison.common, [&self.x].into_iter().chain(&self.others));
        common.check_paths(paths.clone())?;
        let files = paths.enumerate().map(|(file, path)| common.read(file, path));
        self.comparison.run(files.collect::<Result<_>>()?, common.choice(), "")
    }
}

impl Comparison {
    pub fn run(&self, mut files: Vec<File>, choice: &Choice, preface: &str) -> Result<Exit> {
        let options = self.common.options();
        files[1..].iter().try_for_each(|other| check_shapes([&files[0], other]))?;
        if options.paired {
            check_gaps(&files)?;
        }
        files.iter_mut().try_for_each(|file| check_image(file, options.network.image))?;
        let frame =
            Frame::stacked(files.into_iter().map(|file| file.table).collect(), choice, &Command)?;
        self.common.run(Job { preface, ..Job::new(frame, self.method) })
    }
}

/// Arrays with as many cells in a row may still lay them out differently.
fn check_shapes(files @ [x, y]: [&File; 2]) -> Result<()> {
    ensure!(
        x.row_shape == y.row_shape || files.iter().any(|file| file.row_shape.len() < 2),
        "each row of {} has the shape {:?}, and each of {} has {:?}",
        x.table.source,
        x.row_shape,
        y.table.source,
        y.row_shape
    );
    Ok(())
}

/// An array knows its images' shape, and any other would scramble the pixels.
fn check_image(File { table, row_shape, .. }: &mut File, image: Option<Image>) -> Result<()> {
    if row_shape.len() < 2 {
        return Ok(());
    }
    let shape = Vec::from_iter(row_shape.iter().map(usize::to_string)).join("x");
    let Some(Image { height, width, channels }) = image else {
        table.notes.push(format!(
            "each row has {shape} cells; if it is an image, --image {shape} uses convolutions"
        ));
        return Ok(());
    };
    ensure!(
        [height, width, channels].iter().filter(|&&size| size > 1).eq(row_shape.iter()),
        "--image: the rows of {} have the shape {shape}; save them as height, width and then channels, and give those",
        table.source
    );
    Ok(())
}
