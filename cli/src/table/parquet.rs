//! Parquet files, a column at a time. Text and times take the way that a CSV file's cells do.

use super::fill::{File, Filler, Role};
use super::request::{Request, check_unpacked};
use super::times;
use anyhow::{Context, Result, ensure};
use npyz::half::f16;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::file::metadata::FileMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescriptor;
use samedist::table::Names;
use samedist::table::times::DAY;
use samedist::text::quoted;
use serde_json::Value;
use std::borrow::Cow;
use std::ops::Range;

/// Cells that are written across the rows while they are still in the cache.
const BATCH_CELLS: usize = 1 << 16;
/// Rows that make a call to a column's reader worth its cost, however wide the table.
const BATCH_ROWS: usize = 256;

/// What a column's integers or bytes stand for. Times carry the nanoseconds in their unit.
#[derive(Clone, Copy)]
enum Meaning {
    Plain,
    Text,
    Unsigned,
    Half,
    Decimal(i32),
    Instant(i128),
    Duration(i128),
}

enum Cell<'a> {
    Number(f64),
    Whole(i128),
    Text(Cow<'a, [u8]>),
}

pub(super) fn read(file: Vec<u8>, request: Request) -> Result<File> {
    let file = SerializedFileReader::new(bytes::Bytes::from(file))
        .context("the file is damaged or cut short")?;
    let (about, groups) = (file.metadata().file_metadata(), file.metadata().row_groups());
    let columns = about.schema_descr().columns();
    // The path to the items of a list says nothing that its name does not.
    let name = |column: &ColumnDescriptor| match column.max_rep_level() {
        0 => column.path().string(),
        _ => column.path().string().replace(".list.element", "").replace(".list.item", ""),
    };
    let names = Names::given(columns.iter().map(|column| name(column)).collect())?;
    let mut filler = Filler::new(names, "row", request);
    let chunks = groups.iter().flat_map(|group| group.columns());
    check_unpacked(
        chunks.fold(0, |sum, chunk| (chunk.uncompressed_size() as u64).saturating_add(sum)),
        request.memory_limit,
    )?;
    filler.reserve(
        groups.iter().fold(0, |sum, group| (group.num_rows() as usize).saturating_add(sum)),
    )?;

    let durations = pandas_durations(about);
    let batch_rows = BATCH_ROWS + BATCH_CELLS / columns.len().max(1);
    for (index, group) in groups.iter().enumerate() {
        let reader = file.get_row_group(index)?;
        let mut readers = Vec::new();
        for (column, about) in columns.iter().enumerate() {
            filler.columns[column].nested = about.max_rep_level() > 0;
            if !filler.columns[column].nested {
                let duration =
                    durations.iter().find(|found| found.0 == about.name()).map(|found| found.1);
                readers.push((
                    column,
                    reader.get_column_reader(column)?,
                    duration.unwrap_or(meaning(about)),
                ));
            }
        }
        let end = filler.lines.len() + group.num_rows() as usize;
        while filler.lines.len() < end {
            let rows = filler.lines.len()..end.min(filler.lines.len() + batch_rows);
            filler.lines.extend(rows.clone().map(|row| row as u32 + 1));
            filler.cells.resize(rows.end * columns.len(), f64::NAN);
            for (column, reader, meaning) in &mut readers {
                let batch = Batch {
                    column: *column,
                    present: columns[*column].max_def_level(),
                    rows: rows.clone(),
                };
                batch
                    .read(reader, *meaning, &mut filler)
                    .with_context(|| format!("column {}", quoted(&name(&columns[*column]))))?;
            }
        }
    }
    filler.finish()
}

fn meaning(column: &ColumnDescriptor) -> Meaning {
    use ConvertedType as Old;
    // The older names cover every type but these.
    match (column.logical_type_ref(), column.converted_type()) {
        (Some(LogicalType::Timestamp(time)), _) if time.unit == TimeUnit::NANOS => {
            Meaning::Instant(1)
        }
        (Some(LogicalType::Time(time)), _) if time.unit == TimeUnit::NANOS => Meaning::Duration(1),
        (Some(LogicalType::Float16), _) => Meaning::Half,
        (_, Old::TIMESTAMP_MILLIS) => Meaning::Instant(1_000_000),
        (_, Old::TIMESTAMP_MICROS) => Meaning::Instant(1_000),
        (_, Old::TIME_MILLIS) => Meaning::Duration(1_000_000),
        (_, Old::TIME_MICROS) => Meaning::Duration(1_000),
        (_, Old::DATE) => Meaning::Instant(DAY as i128 * 1_000_000_000),
        (_, Old::DECIMAL) => Meaning::Decimal(column.type_scale()),
        (_, Old::UINT_32 | Old::UINT_64) => Meaning::Unsigned,
        (_, Old::UTF8 | Old::ENUM | Old::JSON) => Meaning::Text,
        _ => Meaning::Plain,
    }
}

/// Parquet has no type for durations. pandas stores integers, and their unit in a note of its own.
fn pandas_durations(file: &FileMetaData) -> Vec<(String, Meaning)> {
    let note = file.key_value_metadata().into_iter().flatten().find(|note| note.key == "pandas");
    let note: Value =
        note.and_then(|note| serde_json::from_str(note.value.as_ref()?).ok()).unwrap_or_default();
    let duration = |column: &Value| {
        let unit = column["numpy_type"].as_str()?.strip_prefix("timedelta64")?;
        let thousands = ["[ns]", "[us]", "[ms]", "[s]"].iter().position(|&known| known == unit)?;
        Some((
            column["field_name"].as_str()?.into(),
            Meaning::Duration(1000i128.pow(thousands as u32)),
        ))
    };
    note["columns"].as_array().into_iter().flatten().filter_map(duration).collect()
}

impl Meaning {
    fn whole(self, signed: i128, unsigned: u64) -> Cell<'static> {
        let text = |text: String| Cell::Text(text.into_bytes().into());
        match self {
            Self::Unsigned => Cell::Whole(unsigned.into()),
            // Through text, so that it is rounded as the same digits in a CSV file are.
            Self::Decimal(scale) => {
                Cell::Number(format!("{signed}e-{scale}").parse().unwrap_or(f64::NAN))
            }
            Self::Duration(unit) => text(times::clock(signed.saturating_mul(unit))),
            Self::Instant(unit) => {
                match jiff::Timestamp::from_nanosecond(signed.saturating_mul(unit)) {
                    Ok(day)
                        if day.as_second() % DAY as i64 == 0 && day.subsec_nanosecond() == 0 =>
                    {
                        text(day.strftime("%F").to_string())
                    }
                    Ok(instant) => text(instant.to_string()),
                    Err(_) => text("a date out of range".into()),
                }
            }
            _ => Cell::Whole(signed),
        }
    }

    fn bytes(self, bytes: &[u8]) -> Cell<'_> {
        match (self, bytes) {
            (Self::Half, &[low, high]) => Cell::Number(f16::from_le_bytes([low, high]).into()),
            (Self::Decimal(_), &[first, ref rest @ ..]) => {
                let next = |high: i128, &byte| high.checked_mul(256)?.checked_add(i128::from(byte));
                let digits = rest.iter().try_fold((first as i8).into(), next);
                digits.map_or(Cell::Number(f64::INFINITY), |digits| self.whole(digits, 0))
            }
            (Self::Text, _) => Cell::Text(bytes.trim_ascii().into()),
            _ => Cell::Text(bytes.escape_ascii().collect()),
        }
    }
}

/// Some rows of one column.
struct Batch {
    column: usize,
    /// The definition level of a value that is not null.
    present: i16,
    rows: Range<usize>,
}

impl Batch {
    fn read(&self, reader: &mut ColumnReader, meaning: Meaning, filler: &mut Filler) -> Result<()> {
        use ColumnReader::*;
        let truth = |value: &bool| Cell::Text(if *value { &b"TRUE"[..] } else { b"FALSE" }.into());
        match reader {
            DoubleColumnReader(reader) => self.fill(reader, filler, |&value| Cell::Number(value)),
            FloatColumnReader(reader) => {
                self.fill(reader, filler, |&value| Cell::Number(value.into()))
            }
            BoolColumnReader(reader) => self.fill(reader, filler, |value| truth(value)),
            Int32ColumnReader(reader) => self
                .fill(reader, filler, |&value| meaning.whole(value.into(), (value as u32).into())),
            Int64ColumnReader(reader) => {
                self.fill(reader, filler, |&value| meaning.whole(value.into(), value as u64))
            }
            Int96ColumnReader(reader) => self.fill(reader, filler, |value| {
                Meaning::Instant(1_000).whole(value.to_micros().into(), 0)
            }),
            ByteArrayColumnReader(reader) => {
                self.fill(reader, filler, |value| meaning.bytes(value.data()))
            }
            FixedLenByteArrayColumnReader(reader) => {
                self.fill(reader, filler, |value| meaning.bytes(value.data()))
            }
        }
    }

    fn fill<T: DataType>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
        filler: &mut Filler,
        cell: impl Fn(&T::T) -> Cell,
    ) -> Result<()> {
        let (mut levels, mut values) = (Vec::new(), Vec::new());
        let (count, ..) =
            reader.read_records(self.rows.len(), Some(&mut levels), None, &mut values)?;
        ensure!(count == self.rows.len(), "it has fewer rows than the file claims");
        levels.resize(count, self.present);
        let rows =
            self.rows.clone().zip(levels).filter(|row| row.1 == self.present).map(|row| row.0);
        let (column, width) = (self.column, filler.roles.len());
        for (row, value) in rows.zip(&values) {
            filler.cells[row * width + column] = match cell(value) {
                // As a label, a key keeps digits that a number would lose.
                Cell::Whole(whole) if filler.roles[column] == Role::Labels => {
                    filler.cell(column, whole.to_string().as_bytes(), row as u32 + 1)?
                }
                Cell::Whole(whole) => filler.marks.screened(
                    i64::try_from(whole).map_or_else(|_| whole as f64, |small| small as f64),
                ),
                Cell::Number(number) => filler.marks.screened(number),
                Cell::Text(text) => {
                    // A dictionary lets a small file repeat a long text without end.
                    filler.text_bytes += text.len() as u64;
                    check_unpacked(filler.text_bytes, filler.request.memory_limit)?;
                    filler.cell(column, &text, row as u32 + 1)?
                }
            };
        }
        Ok(())
    }
}
