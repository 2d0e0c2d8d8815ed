//! Where tables and figures go.

use crate::plot::{Panel, render};
use anyhow::{Context, Result};
use std::fs;
use std::path::PathBuf;

pub struct Report {
    folder: PathBuf,
}

impl Report {
    pub fn new(folder: PathBuf) -> Result<Self> {
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(Self { folder })
    }

    /// Prints a Markdown table, and saves it.
    pub fn table(&self, name: &str, heads: &[&str], rows: &[Vec<String>]) -> Result<()> {
        let lines = [heads.join(" | "), vec!["---"; heads.len()].join(" | ")];
        let lines = lines.into_iter().chain(rows.iter().map(|row| row.join(" | ")));
        let text: String = lines.map(|line| format!("| {line} |\n")).collect();
        println!("{text}");
        self.write(&format!("{name}.md"), &text)
    }

    /// Saves the panels, `across` in each row.
    pub fn figure(&self, name: &str, across: usize, panels: &[Panel]) -> Result<()> {
        self.write(&format!("{name}.svg"), &render(panels, across)?)
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.folder.join(name);
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        eprintln!("wrote {}", path.display());
        Ok(())
    }
}
