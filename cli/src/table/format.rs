//! The flags that settle how a file is read, where the file alone does not.

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use encoding_rs::Encoding;

/// How files are written. Whatever is not given is taken from the file.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Reading files")]
pub struct Format {
    /// The character between cells, or tab or space
    #[arg(long, value_name = "CHARACTER", value_parser = separator)]
    pub separator: Option<u8>,
    /// The decimal mark; the other mark may then group thousands
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<Decimal>,
    /// What quotes mean, where one seems to run over several rows
    #[arg(long, value_name = "MEANING")]
    pub quotes: Option<Quotes>,
    /// The sheet of a workbook, by name or by number from 1; or one for each file [default: the first]
    #[arg(long, value_name = "NAME")]
    pub sheet: Vec<String>,
    /// Whether the table starts with the columns' names
    #[arg(long)]
    pub header: Option<Header>,
    /// Lines to pass over at the top of each file
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true)]
    pub skip: u32,
    /// More words that mean a missing value
    #[arg(long, value_name = "WORD,...", value_delimiter = ',', allow_hyphen_values = true)]
    pub missing: Vec<String>,
    /// What a row of bare separators means, or an empty line in a file of one column
    #[arg(long, value_name = "MEANING")]
    pub empty_rows: Option<EmptyRows>,
    /// The encoding of files without a byte-order mark, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
}

impl Format {
    /// The same, with this meaning for empty rows unless the user gave one.
    pub fn or_empty_rows(&self, meaning: EmptyRows) -> Self {
        Self { empty_rows: self.empty_rows.or(Some(meaning)), ..self.clone() }
    }

    /// The sheet to read of a job's file, counted from 0.
    pub fn sheet(&self, file: usize) -> Option<&str> {
        self.sheet.get(file).or(self.sheet.last()).map(String::as_str)
    }
}

/// A cell's text. A decoder replaces the bytes that it cannot read, which would make two labels one.
pub(super) fn text<'a>(cell: &'a [u8], format: &Format) -> Result<&'a str> {
    let is_whole = |text: &&str| format.encoding.is_none() || !text.contains('\u{fffd}');
    let text = str::from_utf8(cell).ok().filter(is_whole).with_context(|| {
        let encoding = format.encoding.unwrap_or(encoding_rs::UTF_8).name();
        format!("this is not {encoding} text; save the file as CSV in UTF-8, or name its encoding, as in --encoding windows-1252")
    })?;
    Ok(text.trim_matches(|c: char| c.is_whitespace() || c == '\0'))
}

/// A decimal mark.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

/// What a quote at the start of a cell means.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Quotes {
    /// The cell runs to the closing quote, over any lines
    Standard,
    /// It is an ordinary character
    Plain,
}

/// Whether there is a header.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Header {
    /// The first line holds names
    Yes,
    /// The first line is data
    No,
}

/// What a row of bare separators means, or an empty line in a file of one column.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum EmptyRows {
    /// It only spaces the table out
    Skip,
    /// It is a row whose values are all missing
    Missing,
    /// The same above the last row with a value. A spreadsheet may write any number below it
    #[value(skip)]
    MissingWithin,
}

fn separator(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("give one ASCII character, tab or space"),
    }
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or("this is not a known encoding")
}
