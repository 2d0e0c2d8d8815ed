//! The envelope of everything that samedist saves: a header, then sections of plain little-endian
//! data, each at a multiple of 8 bytes so that it can be read in place.

use crate::error::{Error, ErrorKind, Result};
use crate::table::feature::Feature;
use bytemuck::{Pod, Zeroable};

#[cfg(target_endian = "big")]
compile_error!("saved witnesses are read in place, which needs a little-endian target");

const MAGIC: [u8; 8] = *b"samedist";
/// The latest version of any kind of content.
const VERSION: u32 = 2;
/// A feature's knee stays under this, so that the squares of prepared cells are finite in f32.
const HIGHEST_KNEE: f64 = 1e15;
/// A table would cost firmware a kilobyte or more. Elsewhere it makes saving many times faster.
#[cfg(not(feature = "std"))]
type Lookup = crc::NoTable;
#[cfg(feature = "std")]
type Lookup = crc::Table<16>;
const CHECKSUM: crc::Crc<u32, Lookup> = crc::Crc::<u32, Lookup>::new(&crc::CRC_32_ISO_HDLC);

/// What a container holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Witness = 1,
    FirstMonitor = 2,
    FirstState = 3,
    SummaryPlan = 4,
    Monitor = 5,
    MonitorState = 6,
}

/// The version that brought in a kind of content. It is saved with that one, so that every release
/// that knows the kind can read it.
fn version(content: u64) -> u32 {
    if content < Content::Monitor as u64 { 1 } else { 2 }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    /// CRC-32 of every byte after this field.
    checksum: u32,
    length: u64,
    content: u64,
}

const HEADER: usize = size_of::<Header>();
const CHECKED_FROM: usize = core::mem::offset_of!(Header, length);

pub(crate) const MALFORMED: Error =
    Error::new(ErrorKind::Corrupt, "the saved data is inconsistent, so it was altered or damaged");

/// The sections of a container, in order.
#[derive(Clone, Copy)]
pub(crate) struct Sections<'a>(&'a [u8]);

impl<'a> Sections<'a> {
    /// Checks the header, the checksum and the address.
    pub fn open(bytes: &'a [u8], content: Content) -> Result<Self> {
        let sections = Self::open_unaligned(bytes, content)?;
        if !bytes.as_ptr().addr().is_multiple_of(8) {
            let rule = "saved data must start at a multiple of 8 bytes";
            return Err(Error::new(ErrorKind::Misaligned, rule));
        }
        Ok(sections)
    }

    /// For callers that take every section as bytes.
    pub fn open_unaligned(bytes: &'a [u8], content: Content) -> Result<Self> {
        let truncated = |needed: u64| {
            Error::new(ErrorKind::Truncated, "the saved data is cut short: it has {} bytes of {}")
                .with_wide([bytes.len() as u64, needed])
        };
        if !bytes.iter().zip(MAGIC).all(|(&byte, expected)| byte == expected) {
            return Err(Error::new(ErrorKind::Corrupt, "this is not data that samedist saved"));
        }
        let header: Header =
            bytemuck::pod_read_unaligned(bytes.get(..HEADER).ok_or(truncated(HEADER as u64))?);
        if header.version > VERSION {
            let template =
                "the data was saved in format {}, and this release reads up to format {}";
            return Err(Error::new(ErrorKind::NewerVersion, template)
                .with_wide([header.version, VERSION].map(u64::from)));
        } else if header.length > bytes.len() as u64 {
            return Err(truncated(header.length));
        } else if header.length < bytes.len() as u64
            || header.version != version(header.content)
            || header.checksum != CHECKSUM.checksum(&bytes[CHECKED_FROM..])
        {
            return Err(Error::new(
                ErrorKind::Corrupt,
                "the saved data was altered: its checksum or length is wrong",
            ));
        } else if header.content != content as u64 {
            return Err(Error::new(ErrorKind::Mismatch, other_content(header.content)));
        }
        Ok(Self::trusted(bytes))
    }

    /// For bytes that were just written, or opened before.
    pub fn trusted(bytes: &'a [u8]) -> Self {
        Self(&bytes[HEADER..])
    }

    fn next(&mut self) -> Option<&'a [u8]> {
        let (length, rest) = self.0.split_first_chunk::<8>()?;
        let section = rest.get(..usize::try_from(u64::from_le_bytes(*length)).ok()?)?;
        self.0 = rest.get(section.len().next_multiple_of(8)..)?;
        Some(section)
    }

    /// This and the other readers give `None` for data that is [`MALFORMED`].
    pub fn take<T: Pod>(&mut self) -> Option<&'a [T]> {
        bytemuck::try_cast_slice(self.next()?).ok()
    }

    /// A section that holds just one value.
    pub fn take_one<T: Pod>(&mut self) -> Option<T> {
        bytemuck::try_pod_read_unaligned(self.next()?).ok()
    }

    /// The features of a table of `columns` columns. No cell can make one of them infinite.
    pub fn take_features(&mut self, columns: usize) -> Option<&'a [Feature]> {
        let sound = |feature: &Feature| {
            (feature.column as usize) < columns
                && feature.centre.is_finite()
                && feature.factor.is_finite()
                && (0.0..HIGHEST_KNEE).contains(&feature.knee)
        };
        self.take().filter(|features| !features.is_empty() && features.iter().all(sound))
    }

    /// The bytes of `count` f32 at any address, none NaN or larger in size than `bound`.
    pub fn take_bounded(&mut self, count: usize, bound: f32) -> Option<&'a [u8]> {
        self.next().filter(|bytes| {
            let mut numbers = bytes.as_chunks().0.iter().map(|&number| f32::from_le_bytes(number));
            bytes.len() == size_of::<f32>() * count && numbers.all(|number| number.abs() <= bound)
        })
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_empty()
    }
}

/// Whether bytes that have not been checked claim to hold this.
pub(crate) fn holds(bytes: &[u8], content: Content) -> bool {
    let field = bytes.get(core::mem::offset_of!(Header, content)..HEADER);
    field.map(bytemuck::pod_read_unaligned) == Some(content as u64)
}

/// Whether no number is NaN or larger in size than `bound`.
pub(crate) fn within(numbers: &[f32], bound: f32) -> bool {
    numbers.iter().all(|number| number.abs() <= bound)
}

/// The start of a buffer that the caller lent, if it is long enough.
pub(crate) fn lent<'a, T>(
    argument: &'static str,
    buffer: &'a mut [T],
    needed: usize,
) -> Result<&'a mut [T]> {
    let sizes = [size_of_val(buffer), needed.saturating_mul(size_of::<T>())];
    let error =
        Error::new(ErrorKind::BufferTooSmall, "there is room for {} bytes, but {} are needed");
    buffer.get_mut(..needed).ok_or(error.with(sizes).about(argument))
}

fn other_content(found: u64) -> &'static str {
    match found {
        1 => "this call does not take a witness",
        2 | 5 => "this call does not take a monitor",
        _ => "this call takes another kind of saved data",
    }
}

/// The bytes of a container whose sections have these lengths.
pub(crate) fn length(sections: impl IntoIterator<Item = usize>) -> usize {
    HEADER + sections.into_iter().map(|length| 8 + length.next_multiple_of(8)).sum::<usize>()
}

/// Lays out a container in just as many bytes as it takes. The checksum is left for [`seal`],
/// since most witnesses are never saved.
pub(crate) fn write(content: Content, sections: &[&[u8]], bytes: &mut [u8]) {
    let (length, content) = (bytes.len() as u64, content as u64);
    let header = Header { magic: MAGIC, version: version(content), checksum: 0, length, content };
    bytes.fill(0);
    bytes[..HEADER].copy_from_slice(bytemuck::bytes_of(&header));
    let mut at = HEADER;
    for section in sections {
        bytes[at..at + 8].copy_from_slice(&(section.len() as u64).to_le_bytes());
        bytes[at + 8..][..section.len()].copy_from_slice(section);
        at += 8 + section.len().next_multiple_of(8);
    }
}

pub(crate) fn seal(bytes: &mut [u8]) {
    let checksum = CHECKSUM.checksum(&bytes[CHECKED_FROM..]);
    bytes[CHECKED_FROM - 4..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
}

/// Tells one sealed container from another.
pub(crate) fn checksum(bytes: &[u8]) -> u32 {
    bytemuck::pod_read_unaligned(&bytes[CHECKED_FROM - 4..CHECKED_FROM])
}

/// A container on the heap, at a multiple of 8 bytes.
#[cfg(feature = "alloc")]
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Owned {
    words: alloc::vec::Vec<u64>,
    length: usize,
}

#[cfg(feature = "alloc")]
impl Owned {
    fn zeroed(length: usize) -> Result<Self> {
        Ok(Self { words: crate::runtime::buffer::filled(length.div_ceil(8), 0)?, length })
    }

    pub fn unsealed(content: Content, sections: &[&[u8]]) -> Result<Self> {
        let mut owned = Self::zeroed(length(sections.iter().map(|section| section.len())))?;
        write(content, sections, owned.bytes_mut());
        Ok(owned)
    }

    /// The same, with one more section, which is joined from `pieces` without a copy on the way.
    pub fn ending_in(content: Content, sections: &[&[u8]], pieces: &[&[u8]]) -> Result<Self> {
        let lengths = sections.iter().map(|section| section.len());
        let last: usize = pieces.iter().map(|piece| piece.len()).sum();
        let mut owned = Self::zeroed(length(lengths.clone().chain([last])))?;
        write(content, sections, owned.bytes_mut());
        let mut at = length(lengths);
        for piece in [&(last as u64).to_le_bytes()[..]].iter().chain(pieces) {
            owned.bytes_mut()[at..][..piece.len()].copy_from_slice(piece);
            at += piece.len();
        }
        Ok(owned)
    }

    pub fn sealed(mut self) -> Self {
        seal(self.bytes_mut());
        self
    }

    /// The bytes are not checked.
    pub fn copied(bytes: &[u8]) -> Result<Self> {
        let mut owned = Self::zeroed(bytes.len())?;
        owned.bytes_mut().copy_from_slice(bytes);
        Ok(owned)
    }

    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.length]
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.length]
    }
}

#[cfg(feature = "alloc")]
impl core::fmt::Debug for Owned {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "{} bytes", self.length)
    }
}
