//! NumPy's `.npy` arrays. Memory grows with the bytes that arrive, never with what a header claims.

use super::fill::{File, Filler};
use super::request::{Request, check_size, reserve};
use anyhow::{Context, Result, bail, ensure};
use npyz::{DType, Deserialize, NpyFile, Order, TypeChar, half::f16};
use samedist::table::Names;
use std::io::{BufReader, Read};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's own limit.
const LONGEST_HEADER: usize = 10_000;

pub(super) fn read(mut input: impl Read, request: Request) -> Result<File> {
    let mut start = Vec::new();
    input.by_ref().take(12 + LONGEST_HEADER as u64).read_to_end(&mut start)?;
    check_header(&start)?;
    let mut input = BufReader::new(start.as_slice().chain(input));
    let file = NpyFile::new(&mut input).context("the .npy header is damaged")?;
    let shape = file.shape().to_vec();
    ensure!(
        (1..=4).contains(&shape.len()),
        "the array has {} dimensions, and 1 to 4 are read",
        shape.len()
    );
    let (rows, width) = (shape[0], shape[1..].iter().product());
    ensure!(rows > 0 && width > 0, "the array has {rows} rows and {width} columns");
    check_size(rows, width, 0, request)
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
    ensure!(
        input.read(&mut [0])? == 0,
        "there is trailing data after the array's {rows} rows, as when several are saved to one file; join them, and save one array"
    );
    let (rows, width) = (rows as usize, width as usize);
    let shape =
        Vec::from_iter(shape[1..].iter().map(|&size| size as usize).filter(|&size| size > 1));
    if order == Order::Fortran {
        // The first index runs fastest there, and the last here.
        let mut starts = (vec![0], rows);
        for size in &shape {
            let (above, stride) = starts;
            starts = (
                above
                    .iter()
                    .flat_map(|start| (0..*size).map(move |at| start + at * stride))
                    .collect(),
                stride * size,
            );
        }
        let by_column = &std::mem::take(&mut cells);
        reserve(&mut cells, by_column.len())?;
        cells.extend(
            (0..rows).flat_map(|row| starts.0.iter().map(move |start| by_column[start + row])),
        );
    }
    let mut filler = Filler::new(Names::numbered(width, 1), "row", request);
    cells.iter_mut().for_each(|cell| *cell = filler.marks.screened(*cell));
    reserve(&mut filler.lines, rows)?;
    filler.lines.extend(1..=rows as u32);
    filler.cells = cells;
    Ok(File { row_shape: shape, ..filler.finish()? })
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
        cells.push(value);
    }
    Ok(cells)
}
