//! Rows of known columns, one at a time, from input that may never end.

use super::dialect::Saved;
use super::format::text;
use super::header::Layout;
use super::number::is_missing;
use super::request::Request;
use super::rows::Rows;
use super::source::{self, Source};
use super::top::Kind;
use anyhow::{Context, Error, Result};
use samedist::table::{Codebook, Field, Table};
use samedist::text::quoted;
use std::io::Read;

/// A line's number, and its cells or what is wrong with them.
pub type Line<'a> = (usize, Result<&'a [f64]>);

/// After this many rows, a live stream is taken as it is, or refused.
const MOST_STRANGE_ROWS: usize = 20;

/// A reader of the files that [`read`](super::read) reads.
pub struct Stream<'a>(Reader<'a>);

enum Reader<'a> {
    Text(Box<Text<'a>>),
    /// A table that was read whole, the rows that are left, and the last one's cells.
    Typed(Box<Table<'a>>, std::ops::Range<usize>, Vec<f64>),
}

struct Text<'a> {
    rows: Rows<'a>,
    /// Each field, its place for a message, its column, and the codes of its labels.
    fields: Vec<(&'a Field, String, usize, Codebook)>,
    cells: Vec<f64>,
}

/// How a message names a known column.
pub fn column_place(field: &Field, index: usize) -> String {
    format!(
        "column {}",
        if field.name.is_empty() { (index + 1).to_string() } else { quoted(&field.name) }
    )
}

impl Layout {
    fn places(&self, fields: &[Field]) -> Result<Vec<usize>> {
        let last = self.kinds.len() - 1;
        let is_spare = |column: usize| {
            let is_trailing = column == last && self.kinds[column] == Kind::Missing;
            is_trailing || self.kinds[column] == Kind::Time
        };
        self.names.places(fields, true, is_spare).map_err(Error::msg)
    }
}

impl<'a> Stream<'a> {
    /// A `live` input is read only up to the first rows that fit, since more may be slow to come.
    pub fn open(
        name: &str,
        input: impl Read + 'a,
        live: bool,
        fields: &'a [Field],
        request: Request,
    ) -> Result<Self> {
        let (input, format) = match source::open(input, request, true).context(name.to_owned())? {
            Source::Text(input, format, _) => (input, format),
            Source::Typed(mut file) => {
                file.table.source = name.into();
                let rows = 0..file.table.rows();
                return Ok(Self(Reader::Typed(
                    file.table.conform(fields, &Saved)?.into(),
                    rows,
                    Vec::new(),
                )));
            }
        };
        let enough = |layout: &Layout, last_line: u32| {
            // With no header to vouch for it, one line or a line with gaps may be a title.
            let (named, kinds) = (layout.names.are_given(), &layout.kinds);
            let fits = |(field, column): (&Field, usize)| {
                field.has_labels()
                    || kinds[column].is_value()
                    || (named && kinds[column] == Kind::Missing)
            };
            let places = layout.places(fields).ok();
            // The monitor's own names vouch for a header, even if no sensor below it works.
            let is_own =
                named && places.is_some() && fields.iter().all(|field| !field.name.is_empty());
            let lines_below = last_line.saturating_sub(layout.above_rows) as usize;
            let all_fit = places.is_some_and(|places| fields.iter().zip(places).all(fits));
            (all_fit && layout.rows_seen > usize::from(!named))
                || (is_own && lines_below >= MOST_STRANGE_ROWS)
                || (kinds.iter().any(|kind| kind.is_value())
                    && layout.rows_seen >= MOST_STRANGE_ROWS)
        };
        let mut rows =
            Rows::open(input, format, live.then_some(&enough)).context(name.to_owned())?;
        let top = format!("{name}: line {}", rows.layout.top_line);
        let places = fields.iter().zip(rows.layout.places(fields).context(top)?);
        let fields = Vec::from_iter(places.enumerate().map(|(index, (field, at))| {
            (field, column_place(field, index), at, Codebook::new(field))
        }));
        if live {
            // A note may be a number in the first row. The model knows better what a row looks like.
            rows.layout.kinds[1..].fill(Kind::Word);
            for (_, _, column, _) in fields.iter().filter(|placed| !placed.0.has_labels()) {
                rows.layout.kinds[*column] = Kind::Number;
            }
        }
        Ok(Self(Reader::Text(Text { rows, fields, cells: Vec::new() }.into())))
    }

    /// The next row's line and cells, or `None` at the end. Missing cells are NaN. After an
    /// error in the cells, the stream can go on.
    pub fn next_row(&mut self) -> Result<Option<Line<'_>>> {
        Ok(match &mut self.0 {
            Reader::Text(text) => text
                .rows
                .next()?
                .map(|row| (text.rows.record.line as usize, row.and_then(|()| text.parse()))),
            Reader::Typed(table, rows, cells) => rows.next().map(|row| {
                cells.clear();
                cells.extend((0..table.width()).map(|column| table.sample().get(row, column)));
                (table.row_number(row), Ok(&cells[..]))
            }),
        })
    }
}

impl Text<'_> {
    fn parse(&mut self) -> Result<&[f64]> {
        let Rows { record, format, layout, .. } = &mut self.rows;
        self.cells.clear();
        for (field, name, column, book) in &self.fields {
            let cell = record.get(*column);
            let place = || format!("line {}, {name}", record.line);
            self.cells.push(match layout.marks.number(*column, cell) {
                Some(number) if !field.has_labels() => number,
                _ if is_missing(cell, format) => f64::NAN,
                _ => text(cell, format)
                    .and_then(|word| book.code(word, &Saved).map_err(Error::msg))
                    .with_context(place)?,
            });
        }
        Ok(&self.cells)
    }
}
