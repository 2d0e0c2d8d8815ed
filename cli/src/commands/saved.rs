//! `samedist score` and `samedist export`: using what was saved.

use crate::choosing::{Choosing, NewRows};
use crate::exit::{Exit, located};
use crate::files;
use crate::flags::plain_request;
use anyhow::{Context, Result, anyhow};
use clap::Args;
use samedist::table::Field;
use samedist::{SavedColumns, Witness, monitor::Model};
use samedist_cli::table::{Format, Request, Saved, column_place};
use serde_json::json;
use std::path::PathBuf;

pub fn fields(columns: SavedColumns) -> Vec<Field> {
    columns.map(|column| Field::saved(column.name, column.levels)).collect()
}

/// The names of the categorical fields, and of the others.
pub fn names_by_kind(fields: &[Field]) -> (Vec<String>, Vec<String>) {
    let names = |categorical| {
        fields
            .iter()
            .enumerate()
            .filter(|(_, field)| field.has_labels() == categorical)
            .map(|(column, field)| field.name_or_number(column + 1))
            .collect()
    };
    (names(true), names(false))
}

#[derive(Args)]
pub struct Score {
    /// A file from --save-witness or --save-surface
    witness: PathBuf,
    /// Rows with the witness's columns; any others are passed over
    file: PathBuf,
    /// Print one JSON object of lists instead of CSV
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    _labels: Choosing<NewRows>,
    #[command(flatten)]
    format: Format,
}

impl Score {
    pub fn run(self) -> Result<Exit> {
        files::check_paths([&self.witness, &self.file], [])?;
        let witness = Witness::from_bytes(&files::read_saved(&self.witness)?)
            .with_context(|| files::name(&self.witness))?;
        let (fields, is_surface) =
            witness.view().map(|view| (fields(view.columns()), view.is_surface()))?;
        let (labels, wanted) = &names_by_kind(&fields);
        let table = files::read_table(
            &self.file,
            Request { labels, wanted, ..plain_request(&self.format) },
        )?;
        let table = table.conform(&fields, &Saved)?;
        let heights = witness
            .heights(table.sample())
            .map_err(|error| located(error, &[("points", &table)]))?;

        let lines = (0..table.rows()).map(|row| table.row_number(row));
        files::print(|out| {
            if self.json {
                let witness = Vec::from_iter(heights.iter().map(|height| height.witness));
                let mut object = json!({ "line": Vec::from_iter(lines), "witness": witness });
                if is_surface {
                    object["score"] = heights.iter().map(|height| height.score).collect();
                }
                return writeln!(out, "{object}");
            }
            writeln!(out, "line,witness{}", if is_surface { ",score" } else { "" })?;
            lines.zip(&heights).try_for_each(|(line, height)| match is_surface {
                true => writeln!(out, "{line},{:?},{:?}", height.witness, height.score),
                false => writeln!(out, "{line},{:?}", height.witness),
            })
        })?;
        Ok(Exit::Done)
    }
}

#[derive(Args)]
pub struct Export {
    /// A saved witness or monitor
    saved: PathBuf,
    /// Where to write the header [default: standard output]
    #[arg(long, short, value_name = "FILE.h")]
    output: Option<PathBuf>,
    /// What the names in the header start with [default: witness or monitor]
    #[arg(long)]
    name: Option<String>,
}

impl Export {
    pub fn run(self) -> Result<Exit> {
        files::check_paths([&self.saved], &self.output)?;
        let (bytes, name) = (files::read_saved(&self.saved)?, self.name.as_deref());
        let (header, fields) = match Model::from_bytes(&bytes) {
            Ok(model) => {
                let header = model.to_c(name.unwrap_or("monitor"));
                (header.map(|header| header.to_string()), fields(model.view()?.columns()))
            }
            Err(_) => {
                let witness =
                    Witness::from_bytes(&bytes).with_context(|| files::name(&self.saved))?;
                let header = witness.to_c(name.unwrap_or("witness"));
                (header.map(|header| header.to_string()), fields(witness.view()?.columns()))
            }
        };
        let header = header.map_err(|error| match error.column() {
            Some(column) => {
                let place = column_place(&fields[column], column);
                anyhow!("{}: {place}: {}", files::name(&self.saved), error.cause())
            }
            None => located(error, &[]),
        })?;
        match &self.output {
            Some(path) => files::save(path, header.as_bytes())?,
            None => _ = files::print(|out| out.write_all(header.as_bytes()))?,
        }
        Ok(Exit::Done)
    }
}
