//! Excel workbooks. A sheet has titles, units and totals as a text file does, so it is read as one.

use super::format::{Format, Quotes};
use super::request::{Request, check_unpacked, reserve, unread};
use super::times;
use anyhow::{Context, Result, ensure};
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use samedist::table::name_key;
use samedist::table::times::DAY;
use samedist::text::{listed, quoted};
use std::io::Cursor;

/// A row's cells with tabs between them, from the first that is filled to the last.
struct Row {
    number: usize,
    first: usize,
    last: usize,
    text: String,
}

/// The chosen sheet with a line for each row, how that text is written, and any note on the choice.
pub(super) fn as_text(
    file: Vec<u8>,
    request: Request,
) -> Result<(Vec<u8>, Format, Option<String>)> {
    check_archive(&file, request.memory_limit)?;
    let mut book = Xlsx::new(Cursor::new(file)).context("the workbook is damaged")?;
    let (sheet, note) = choose(book.sheets_metadata(), request.sheet)?;
    let (mut cells, mut rows, mut bytes) =
        (book.worksheet_cells_reader(&sheet)?, Vec::<Row>::new(), 0);
    while let Some(cell) = cells.next_cell().context("the sheet is damaged")? {
        let (row, column) = (cell.get_position().0 as usize, cell.get_position().1 as usize);
        let Some(text) = spelled(cell.get_value()) else { continue };
        let above = rows.last_mut();
        let follows = above.as_ref().is_none_or(|above| (above.number, above.last) < (row, column));
        ensure!(follows, "the sheet is damaged");
        bytes += text.len();
        if let Some(same) = above.filter(|above| above.number == row) {
            let tabs = column - std::mem::replace(&mut same.last, column);
            bytes += tabs;
            check_unpacked(bytes as u64, request.memory_limit)?;
            same.text.extend(["\t".repeat(tabs), text]);
        } else {
            bytes += size_of::<Row>();
            check_unpacked(bytes as u64, request.memory_limit)?;
            rows.push(Row { number: row, first: column, last: column, text });
        }
    }
    let left = rows.iter().map(|row| row.first).min();
    let left = left.with_context(|| format!("the sheet {} is empty", quoted(&sheet)))?;
    let right = rows.iter().map(|row| row.last).max().unwrap_or(left);
    let (top, bottom) = (rows[0].number, rows[rows.len() - 1].number);
    let size = bytes.saturating_add((bottom + 1).saturating_mul(right - left + 3));
    check_unpacked(size as u64, request.memory_limit)?;
    let mut text = Vec::new();
    reserve(&mut text, size)?;
    text.resize(top, b'\n');
    // In one column, an empty line would be passed over, where an empty cell is a missing value.
    let empty_row = if left == right { "NA".into() } else { "\t".repeat(right - left) } + "\n";
    let mut next = top;
    for Row { number: row, first, last, text: cells } in rows {
        (next..row).for_each(|_| text.extend(empty_row.bytes()));
        text.extend(
            ["\t".repeat(first - left), cells, "\t".repeat(right - last), "\n".into()]
                .concat()
                .bytes(),
        );
        next = row + 1;
    }
    let (separator, quotes) = (Some(b'\t'), Some(Quotes::Plain));
    Ok((
        text,
        Format { separator, quotes, decimal: None, encoding: None, ..request.format.clone() },
        note,
    ))
}

/// The zip reader holds each member to the size that it declares, so those sizes can be trusted.
fn check_archive(file: &[u8], limit: u64) -> Result<()> {
    let mut archive =
        zip::ZipArchive::new(Cursor::new(file)).context(unread("a damaged zip or xlsx file"))?;
    let (mut bytes, mut format) = (0u64, infer::get(file).map_or("zip", |kind| kind.extension()));
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index)?;
        bytes = bytes.saturating_add(member.size());
        let ends = [("workbook.xml", "xlsx"), ("workbook.bin", "xlsb"), (".npy", "npz")];
        format = ends
            .iter()
            .find(|end| member.name_raw().ends_with(end.0.as_bytes()))
            .map_or(format, |end| end.1);
    }
    ensure!(format == "xlsx", unread(format));
    check_unpacked(bytes, limit)
}

/// The sheet with this name or number, or else the first, with a note if there are others.
fn choose(sheets: &[calamine::Sheet], asked: Option<&str>) -> Result<(String, Option<String>)> {
    let is_shown = |sheet: &&calamine::Sheet| {
        sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
    };
    let shown = Vec::from_iter(sheets.iter().filter(is_shown).map(|sheet| &sheet.name));
    let (all, name) = (listed(shown.iter().map(|name| quoted(name))), asked.unwrap_or("1"));
    let named = sheets
        .iter()
        .map(|sheet| &sheet.name)
        .find(|sheet| asked.is_some() && name_key(sheet) == name_key(name));
    let sheet = named.or_else(|| shown.get(name.parse::<usize>().ok()?.checked_sub(1)?).copied());
    let sheet = sheet
        .with_context(|| format!("there is no sheet {}; the sheets are {all}", quoted(name)))?;
    let note = format!("read only the first of the sheets {all}; --sheet chooses another");
    Ok((sheet.clone(), (asked.is_none() && shown.len() > 1).then_some(note)))
}

fn spelled(cell: &DataRef) -> Option<String> {
    let on_one_line = |text: &str| text.replace(['\t', '\r', '\n'], " ");
    let text = match cell {
        DataRef::Empty => return None,
        DataRef::Int(value) => value.to_string(),
        DataRef::Float(value) => value.to_string(),
        DataRef::Bool(value) => if *value { "TRUE" } else { "FALSE" }.into(),
        DataRef::Error(error) => error.to_string(),
        DataRef::SharedString(text) => on_one_line(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            on_one_line(text)
        }
        // A time with no date lies in day 0. Excel keeps milliseconds.
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            times::clock(((time.as_f64() * DAY * 1e3).round() as i128).saturating_mul(1_000_000))
        }
        DataRef::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, 0) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, milli) => {
                format!(
                    "{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}"
                )
            }
        },
    };
    Some(text).filter(|text| !text.is_empty())
}
