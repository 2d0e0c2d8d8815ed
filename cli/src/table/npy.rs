//! NumPy's `.npy` arrays. Memory grows with the bytes that arrive, never with what a header claims.

use super::{Contents, Names, Request, Table, check_size, reserve};
use anyhow::{Context, Result, bail, ensure};
use npyz::{DType, Deserialize, NpyFile, Order, TypeChar, half::f16};
use std::io::{BufReader, Read};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's own limit.
const LONGEST_HEADER: usize = 10_000;

pub(super) fn read(mut input: impl Read, request: Request) -> Result<Table> {
    let mut start = Vec::new();
    input.by_ref().take(12 + LONGEST_HEADER as u64).read_to_end(&mut start)?;
    check_header(&start)?;
    let file = NpyFile::new(BufReader::new(start.as_slice().chain(input)))
        .context("the .npy header is damaged")?;
    let (rows, width) = match *file.shape() {
        [rows] => (rows, 1),
        [rows, width] => (rows, width),
        ref shape => {
            bail!("the array has {} dimensions; reshape it to rows and columns", shape.len())
        }
    };
    ensure!(rows > 0 && width > 0, "the array has {rows} rows and {width} columns");
    check_size(rows, width, rows.saturating_mul(width).saturating_mul(8), request)
        .with_context(|| format!("the header claims {rows} rows and {width} columns"))?;

    let order = file.order();
    let DType::Plain(kind) = file.dtype() else { bail!(NOT_NUMBERS) };
    let mut cells = match (kind.type_char(), kind.size_field()) {
        (TypeChar::Float, 8) => numbers(file, |value: f64| value),
        (TypeChar::Float, 4) => numbers(file, |value: f32| value.into()),
        (TypeChar::Float, 2) => numbers(file, |value: f16| value.into()),
        (TypeChar::Int, 8) => numbers(file, |value: i64| value as f64),
        (TypeChar::Int, 4) => numbers(file, |value: i32| value.into()),
        (TypeChar::Int, 2) => numbers(file, |value: i16| value.into()),
        (TypeChar::Int, 1) => numbers(file, |value: i8| value.into()),
        (TypeChar::Uint, 8) => numbers(file, |value: u64| value as f64),
        (TypeChar::Uint, 4) => numbers(file, |value: u32| value.into()),
        (TypeChar::Uint, 2) => numbers(file, |value: u16| value.into()),
        (TypeChar::Uint, 1) => numbers(file, |value: u8| value.into()),
        (TypeChar::Bool, 1) => numbers(file, |value: bool| value.into()),
        _ => bail!("{NOT_NUMBERS}, but of type {kind}"),
    }?;
    let (rows, width) = (rows as usize, width as usize);
    if order == Order::Fortran {
        let by_column = std::mem::take(&mut cells);
        reserve(&mut cells, by_column.len())?;
        cells.extend((0..rows).flat_map(|row| by_column[row..].iter().step_by(rows)));
    }
    let mut table = Table::new(Names::numbered(width), "row");
    reserve(&mut table.lines, rows)?;
    table.lines.extend(1..=rows as u32);
    Ok(Table { cells, columns: (0..width).map(|_| Contents::default()).collect(), ..table })
}

const NOT_NUMBERS: &str = "the array is not one of real numbers";

/// The header's parser trusts its length, its nesting and its sizes, so they are checked first.
fn check_header(start: &[u8]) -> Result<()> {
    let (length, rest) = match start[MAGIC.len()..] {
        [1, _, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        [_, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => bail!("the .npy header is cut short"),
    };
    ensure!(
        length as usize <= LONGEST_HEADER,
        "the .npy header claims {length} bytes, and the limit is {LONGEST_HEADER}"
    );
    let header = rest.get(..length as usize).context("the .npy header is cut short")?;
    ensure!(header.iter().filter(|byte| b"{[(".contains(byte)).count() <= 2, NOT_NUMBERS);
    let digits = header.split(|byte| !byte.is_ascii_digit()).filter(|run| !run.is_empty());
    let sizes = digits.map(|run| fast_float2::parse(run).unwrap_or(f64::INFINITY).max(1.0));
    ensure!(sizes.product::<f64>() < 1e18, "the .npy header claims an impossible size");
    Ok(())
}

fn numbers<T: Deserialize>(file: NpyFile<impl Read>, widen: fn(T) -> f64) -> Result<Vec<f64>> {
    let (expected, mut cells) = (file.len(), Vec::new());
    for value in file.data::<T>()? {
        let value = widen(value.with_context(|| {
            format!("the header claims {expected} numbers, but only {} can be read", cells.len())
        })?);
        reserve(&mut cells, 1)?;
        // Other NaNs could be taken for words.
        cells.push(if value.is_nan() { f64::NAN } else { value });
    }
    Ok(cells)
}
