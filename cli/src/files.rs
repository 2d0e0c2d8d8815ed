//! Opening inputs, printing, and saving without ever harming a file.

use anyhow::{Context, Result, bail, ensure};
use samedist::table::Table;
use samedist::text::plain;
use samedist_cli::table::{self, Request};
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The name of a file in messages.
pub fn name(path: &Path) -> String {
    if is_standard_input(path) { "standard input".into() } else { path.display().to_string() }
}

/// Whether more may still be written to an input: a pipe or a device, and not a file.
pub fn is_live(path: &Path) -> bool {
    is_standard_input(path) || !path.is_file()
}

/// Whether reading would wait for somebody to type.
pub fn is_keyboard(path: &Path) -> bool {
    is_standard_input(path) && io::stdin().is_terminal()
}

pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if is_standard_input(path) {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| name(path))?))
}

pub fn read_table(path: &Path, request: Request) -> Result<Table<'static>> {
    Ok(table::read(&name(path), open(path)?, request)?.table)
}

/// The bytes of a model or a witness.
pub fn read_saved(path: &Path) -> Result<Vec<u8>> {
    const LARGEST: u64 = 1 << 30;
    let mut bytes = Vec::new();
    open(path)?.take(LARGEST + 1).read_to_end(&mut bytes).with_context(|| name(path))?;
    ensure!(
        bytes.len() as u64 <= LARGEST,
        "{}: a model's file may have {LARGEST} bytes at most",
        name(path)
    );
    Ok(bytes)
}

/// Writes to standard output. Returns false if nobody reads it any more, which is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<bool> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        result => result.map(|()| true).context("standard output"),
    }
}

pub fn complain(kind: &str, error: &anyhow::Error) {
    // With standard error closed, there is nobody left to tell.
    _ = writeln!(io::stderr(), "{kind}: {}", plain(&format!("{error:#}")));
}

/// Where a path leads, through any links. The file need not exist, but its folder must.
fn resolved(path: &Path) -> Result<PathBuf> {
    if let Ok(real) = path.canonicalize() {
        return Ok(real);
    }
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let folder = folder
        .canonicalize()
        .with_context(|| format!("{}: cannot save in its folder", path.display()))?;
    Ok(folder.join(path.file_name().context("a file to save needs a name")?))
}

/// Refuses, before any work, outputs that would replace an input or each other.
pub fn check_paths<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let (piped, named): (Vec<&Path>, Vec<&Path>) =
        inputs.into_iter().map(PathBuf::as_path).partition(|path| is_standard_input(path));
    ensure!(piped.len() <= 1, "only one file can come from standard input");
    let redirected = piped.first().map(|_| Path::new("/dev/stdin"));
    let inputs: Vec<PathBuf> =
        named.into_iter().chain(redirected).filter_map(|path| path.canonicalize().ok()).collect();
    let mut taken = Vec::new();
    for output in outputs {
        let (real, shown) = (resolved(output)?, output.display());
        if is_standard_input(output) || real.is_dir() {
            bail!("{shown}: give the name of a file to save to");
        } else if real.is_file() && inputs.contains(&real) {
            bail!("{shown}: this is an input, and will not be overwritten");
        }
        ensure!(!taken.contains(&real), "{shown}: two outputs would go to this file");
        taken.push(real);
    }
    Ok(())
}

/// Replaces a file all at once, or not at all.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let real = resolved(path)?;
    let write = || -> io::Result<()> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A pipe or a device cannot be replaced.
            return fs::write(path, bytes);
        }
        let folder = real.parent().unwrap_or(&real);
        let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Some(old) = old {
            if old.permissions().readonly() {
                return Err(ErrorKind::PermissionDenied.into());
            }
            new.as_file().set_permissions(old.permissions())?;
        }
        new.as_file_mut().write_all(bytes)?;
        new.as_file().sync_all()?;
        new.persist(&real).map(drop).map_err(|failure| failure.error)
    };
    write().with_context(|| format!("{}: not saved", path.display()))
}
