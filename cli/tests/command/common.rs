use rand::{RngExt, SeedableRng};
use serde_json::Value;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

pub const PENGUINS: &str = include_str!("../../data/penguins.csv");
pub const PROGRAM: &str = env!("CARGO_BIN_EXE_samedist");

/// A scratch folder, with penguins.csv in it, where commands run.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("penguins.csv", PENGUINS);
        folder
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self::new();
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    /// With a copy of everything in tests/files.
    pub fn with_saved_files() -> Self {
        Self::with_copy_of("tests/files")
    }

    /// With a copy of the tables in data.
    pub fn with_real_data() -> Self {
        Self::with_copy_of("data")
    }

    fn with_copy_of(directory: &str) -> Self {
        let folder = Self::new();
        for file in Path::new(env!("CARGO_MANIFEST_DIR")).join(directory).read_dir().unwrap() {
            let file = file.unwrap();
            std::fs::copy(file.path(), folder.0.path().join(file.file_name())).unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// `arguments` are parted by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn piped(&self, arguments: &str, input: &[u8]) -> Output {
        let mut child = self.command(arguments).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            // The command may refuse before it has read everything.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        })
    }

    pub fn status(&self, arguments: &str) -> i32 {
        self.piped(arguments, b"").status.code().unwrap()
    }

    #[track_caller]
    pub fn text(&self, arguments: &str) -> String {
        let output = self.piped(arguments, b"");
        assert!(
            output.status.success(),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    pub fn p_value(&self, arguments: &str) -> f64 {
        self.json(arguments)["p_value"].as_f64().unwrap()
    }

    /// The command must exit with status 2, and say each of `words`.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        let output = self.piped(arguments, b"");
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{arguments}: {message}");
        for word in words {
            assert!(message.contains(word), "{arguments}: no {word:?} in {message:?}");
        }
    }
}

/// Rows of independent standard normal numbers, each then changed by `change` with its number.
pub fn normal_rows(
    seed: u64,
    rows: usize,
    columns: usize,
    change: impl Fn(usize, &mut [f64]),
) -> Vec<Vec<f64>> {
    let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
    let row = |index| {
        let mut row = Vec::from_iter(
            (0..columns).map(|_| random.sample::<f64, _>(rand_distr::StandardNormal)),
        );
        change(index, &mut row);
        row
    };
    (0..rows).map(row).collect()
}

/// With no header if `header` is empty.
pub fn csv<Row: AsRef<[f64]>>(header: &str, rows: impl IntoIterator<Item = Row>) -> String {
    let line = |row: Row| {
        Vec::from_iter(row.as_ref().iter().map(|cell| format!("{cell:?}"))).join(",") + "\n"
    };
    let header = (!header.is_empty()).then(|| format!("{header}\n"));
    header.into_iter().chain(rows.into_iter().map(line)).collect()
}

pub fn npy(kind: &str, by_column: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if by_column { "True" } else { "False" };
    let header = format!("{{'descr': {kind}, 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

/// The entry of a result's `columns` with this name.
pub fn column<'a>(result: &'a Value, name: &str) -> &'a Value {
    result["columns"].as_array().unwrap().iter().find(|column| column["name"] == name).unwrap()
}

/// The texts of plot.svg, which must hold nothing but shapes and text.
pub fn svg_texts(folder: &Folder) -> Vec<String> {
    let svg = String::from_utf8(folder.read("plot.svg")).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let shapes = ["svg", "text", "rect", "circle", "line", "polyline", "polygon"];
    assert!(
        document
            .descendants()
            .all(|node| !node.is_element() || shapes.contains(&node.tag_name().name()))
    );
    document
        .descendants()
        .filter(|node| node.is_text())
        .filter_map(|node| Some(node.text()?.trim().into()))
        .collect()
}
