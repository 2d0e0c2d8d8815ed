//! `samedist test`: two samples, from two files or from two groups in one.

use super::{Common, Job};
use crate::data::Data;
use crate::{Exit, files, flags};
use anyhow::{Result, ensure};
use clap::Args;
use samedist::{Image, Method, Options, Question, two_sample};
use samedist_cli::table::{Frame, Table};
use std::io::Read;
use std::path::PathBuf;

#[derive(Args)]
#[command(
    override_usage = "samedist test X Y [OPTIONS]\n       samedist test FILE --by COLUMN [--groups A,B] [OPTIONS]"
)]
pub struct Arguments {
    /// The first sample, or both with --by
    x: PathBuf,
    /// The second sample
    #[arg(required_unless_present = "by", conflicts_with_all = ["by", "groups"])]
    y: Option<PathBuf>,
    /// The column that says which sample each row is in
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    /// The two labels in that column to compare, as X and Y
    #[arg(long, value_name = "A,B", requires = "by", allow_hyphen_values = true)]
    groups: Vec<String>,
    #[command(flatten)]
    comparison: Comparison,
}

/// The flags of a two-sample test, whatever its data.
#[derive(Args)]
pub struct Comparison {
    /// The test [default: auto, or logit with --image or --refit]
    #[arg(long, value_parser = flags::method(Question::TwoSample))]
    method: Option<Method>,
    #[command(flatten)]
    pub(super) common: Common,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let Self { x, y, by, groups, comparison } = &self;
        let common = &comparison.common;
        common.check_paths([x].into_iter().chain(y))?;
        if let Some(by) = by {
            return comparison.by_group(&files::name(x), files::open(x)?, by, groups, "");
        }
        let tables =
            [x].into_iter().chain(y).enumerate().map(|(file, path)| common.read(file, path));
        comparison.run(comparison.job(tables.collect::<Result<_>>()?, None)?)
    }
}

impl Comparison {
    pub fn by_group(
        &self,
        name: &str,
        input: impl Read,
        by: &String,
        groups: &[String],
        preface: &str,
    ) -> Result<Exit> {
        let table = self.common.read_from(0, name, input, std::slice::from_ref(by), &[])?;
        let [(x, x_label), (y, y_label)] = table.split(by, groups, &self.common.format)?;
        let mut job = self.job(vec![x, y], Some(by))?;
        job.data.labels = [x_label, y_label].map(|label| format!("{by} = {label}")).into();
        let tables = job.data.tables.iter().zip([false, true]);
        let lines = tables
            .flat_map(|(table, in_y)| (0..table.rows()).map(move |row| (table.line(row), in_y)));
        let mut lines = Vec::from_iter(lines);
        lines.sort();
        self.run(Job {
            preface,
            interleaving: lines.into_iter().map(|line| line.1).collect(),
            ..job
        })
    }

    fn job(&self, mut tables: Vec<Table>, by: Option<&String>) -> Result<Job<'static>> {
        let choice = self.common.choice(&[&tables[0], &tables[1]], by)?;
        let clusters = self.common.clusters(&mut tables)?;
        Ok(Job::new(
            Data::new(Frame::new(tables, &choice, &self.common.format)?),
            clusters,
            &["x", "y"],
        ))
    }

    fn run(&self, mut job: Job) -> Result<Exit> {
        let Options { network, refit, .. } = self.common.testing.options();
        job.data.tables.iter_mut().try_for_each(|table| check_image(table, network.image))?;
        let implied = if refit || network.image.is_some() {
            Method::Logit
        } else {
            Question::TwoSample.methods()[0]
        };
        self.common.run(job, |samples, options| {
            two_sample::test(self.method.unwrap_or(implied), samples[0], samples[1], &options)
        })
    }
}

/// An array knows its images' shape, and any other would scramble the pixels.
fn check_image(table: &mut Table, image: Option<Image>) -> Result<()> {
    if table.row_shape.len() < 2 {
        return Ok(());
    }
    let shape = Vec::from_iter(table.row_shape.iter().map(usize::to_string)).join("x");
    let Some(Image { height, width, channels }) = image else {
        table.notes.push(format!(
            "each row has {shape} cells; if it is an image, --image {shape} uses convolutions"
        ));
        return Ok(());
    };
    ensure!(
        [height, width, channels].iter().filter(|&&size| size > 1).eq(&table.row_shape),
        "--image: the rows of {} have the shape {shape}; save them as height, width and then channels, and give those",
        table.source
    );
    Ok(())
}
