//! Telling a file's format from its first bytes, and unpacking it.

use super::fill::{self, File};
use super::format::Format;
use super::records::Input;
use super::request::{Request, check_unpacked, unread};
use super::rows::Rows;
use super::{npy, parquet, xlsx};
use anyhow::{Context, Result};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use std::io::{self, BufRead, BufReader, Cursor, Read};

pub(super) enum Source<'a> {
    /// Delimited text in UTF-8, how it is written, and any note on where it came from.
    Text(Input<'a>, Format, Option<String>),
    /// A format that knows its own columns and their types.
    Typed(Box<File>),
}

/// Parquet's mark, and the first byte of the header that follows it. A column may be named PAR1.
const PARQUET: &[u8] = b"PAR1\x15";

/// Formats of data that `infer` does not know.
const OTHER_FORMATS: [(&[u8], &str); 13] = [
    (b"\x89HDF", "HDF5 or NetCDF"),
    (b"PAR", "damaged or encrypted Parquet"),
    (b"CDF", "NetCDF"),
    (b"ARROW1", "Arrow or Feather"),
    (b"Obj\x01", "Avro"),
    (b"ORC", "ORC"),
    (b"MATLAB", "MATLAB"),
    (b"<stata_dta>", "Stata"),
    (b"$FL", "SPSS"),
    (b"X\n\0", "R data"),
    (b"RDX", "R data"),
    (b"\x80", "a Python pickle"),
    (b"\xd0\xcf\x11\xe0", "xls, or an encrypted workbook"),
];

/// Reads whichever format the bytes are in. Messages call the file `name`.
pub fn read(name: &str, input: impl Read, request: Request) -> Result<File> {
    let file = open(input, request, false).and_then(|opened| match opened {
        Source::Typed(file) => Ok(*file),
        Source::Text(input, format, note) => {
            let mut rows = Rows::open(input, format, None)?;
            rows.layout.notes.splice(..0, note);
            fill::from_text(rows, request)
        }
    });
    let mut file = file.with_context(|| name.to_owned())?;
    file.table.source = name.into();
    Ok(file)
}

/// `endless` text is not held, so it may unpack to any length.
pub(super) fn open<'a>(
    input: impl Read + 'a,
    request: Request,
    endless: bool,
) -> Result<Source<'a>> {
    let (format, limit) = (request.format, request.memory_limit);
    let mut input = buffered(input);
    if input.fill_buf()?.starts_with(b"\x1f\x8b") {
        if !endless {
            let packed = whole(input, limit)?;
            check_swelling(&packed, limit)?;
            input = Box::new(Cursor::new(packed));
        }
        input = buffered(Unpacked::new(input, if endless { u64::MAX } else { limit }));
    }
    let start = input.fill_buf()?;
    if start.starts_with(npy::MAGIC) {
        return npy::read(input, request).map(|file| Source::Typed(file.into()));
    } else if start.starts_with(PARQUET) {
        return read_whole(input, request, parquet::read).map(|file| Source::Typed(file.into()));
    } else if start.starts_with(b"PK\x03\x04") {
        let (text, format, note) = read_whole(input, request, xlsx::as_text)?;
        return Ok(Source::Text(Box::new(Cursor::new(text)), format, note));
    }
    let wide = Encoding::for_bom(start).map(|bom| bom.0).or(format.encoding);
    let wide = wide.is_some_and(|encoding| !encoding.is_ascii_compatible());
    if !wide && (is_binary(start) || is_markup(start)) {
        let known =
            OTHER_FORMATS.iter().find(|known| start.starts_with(known.0)).map(|known| known.1);
        let name = known.or(infer::get(start).map(|kind| kind.extension()));
        return Err(unread(name.unwrap_or(if is_binary(start) { "binary data" } else { "JSON" })));
    }
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(format.encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
    Ok(Source::Text(buffered(decoder.build(input)), format.clone(), None))
}

fn buffered<'a>(input: impl Read + 'a) -> Input<'a> {
    Box::new(BufReader::with_capacity(1 << 16, input))
}

/// A tenth of packed bytes are control characters. A logger's stray one is far rarer.
fn is_binary(start: &[u8]) -> bool {
    let start = &start[..start.len().min(4096)];
    start.iter().filter(|byte| matches!(byte, 0 | 2..=8 | 14..=25)).count() > start.len() / 32
}

fn is_markup(start: &[u8]) -> bool {
    matches!(start, [b'{' | b'[', b'"' | b'{' | b'[' | b'\n' | b'\r' | b'-' | b'0'..=b'9', ..])
        || infer::text::is_xml(start)
        || infer::text::is_html(start)
}

/// Parquet and xlsx keep their index at the end. Their libraries may panic on a damaged file.
fn read_whole<T>(
    input: Input,
    request: Request,
    read: fn(Vec<u8>, Request) -> Result<T>,
) -> Result<T> {
    let file = whole(input, request.memory_limit)?;
    std::panic::catch_unwind(|| read(file, request)).ok().context("the file is damaged")?
}

fn whole(input: Input, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    check_unpacked(bytes.len() as u64, limit).map(|()| bytes)
}

/// Unpacks gzip data, and keeps none, for as long as it is on course to pass the limit. That
/// refuses it many times sooner than reading its rows would.
fn check_swelling(packed: &[u8], limit: u64) -> Result<()> {
    let mut unpacked = Unpacked::new(packed, limit);
    while io::copy(&mut unpacked.by_ref().take(1 << 20), &mut io::sink())? > 0 {
        let share = 1.0 - unpacked.decoder.get_ref().len() as f64 / packed.len() as f64;
        if unpacked.given as f64 / share < limit as f64 / 2.0 {
            break;
        }
    }
    Ok(())
}

/// Gzip data that fails once it has given more bytes than the limit.
struct Unpacked<R> {
    decoder: MultiGzDecoder<R>,
    given: u64,
    limit: u64,
}

impl<R: BufRead> Unpacked<R> {
    fn new(packed: R, limit: u64) -> Self {
        Self { decoder: MultiGzDecoder::new(packed), given: 0, limit }
    }
}

impl<R: BufRead> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let fault = "the gzip data is damaged, cut short or followed by something else";
        let count = self.decoder.read(buffer).context(fault).map_err(io::Error::other)?;
        self.given += count as u64;
        check_unpacked(self.given, self.limit).map(|()| count).map_err(io::Error::other)
    }
}
