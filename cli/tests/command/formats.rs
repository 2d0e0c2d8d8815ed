//! gzip, Parquet, xlsx and images. `tests/files/formats.py` writes the files with other libraries.

use crate::common::{Folder, column, npy};
use crate::layouts::{cells, frame, frame_with};
use flate2::{Compression, write::GzEncoder};
use samedist::table::Choice;
use samedist_cli::table::Format;
use serde_json::json;
use std::io::Write;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn one_table_gives_one_result_in_every_format() {
    let folder = Folder::with_saved_files();
    let text = folder.read("table.csv");
    folder.write("members.gz", [gzip(&text[..500]), gzip(&text[500..])].concat());
    folder.write("parquet.gz", gzip(&folder.read("table-lz4.parquet")));
    let expected = folder.json("test table.csv --by side --method logit --save-witness witness");
    assert_eq!(column(&expected, "mass")["missing"], 2);
    let parquet = ["snappy", "gzip", "zstd", "lz4"].map(|codec| format!("table-{codec}.parquet"));
    let others = ["table.csv.gz", "members.gz", "parquet.gz", "table.xlsx"].map(String::from);
    for file in parquet.iter().chain(&others) {
        assert_eq!(cells(&frame(folder.read(file))), cells(&frame(&text)), "{file}");
        let piped = folder.piped("test - --by side --method logit --json", &folder.read(file));
        let result: serde_json::Value = serde_json::from_slice(&piped.stdout).unwrap();
        for field in ["statistic", "p_value", "rows", "columns"] {
            assert_eq!(result[field], expected[field], "{file}: {field}");
        }
        let scores = |file| folder.json(&format!("score witness {file}"))["witness"].clone();
        assert_eq!(scores(file.as_str()), scores("table.csv"), "{file}");
    }
}

#[test]
fn sheets_are_chosen_by_name_or_number() {
    let folder = Folder::with_saved_files();
    assert!(folder.text("test table.xlsx table.csv").contains("--sheet chooses another"));
    for sheets in ["--sheet plain --sheet Heavy", "--sheet 1 --sheet 2"] {
        let result = folder.json(&format!("test table.xlsx table.xlsx {sheets}"));
        assert_eq!(
            (&result["rows"], &column(&result, "mass")["change"]),
            (&json!([40, 40]), &json!("location"))
        );
    }
    folder.refuses("test table.xlsx table.csv --sheet 3", &["no sheet \"3\"", "\"Heavy\""]);
    // The table starts at C3, below a title.
    folder
        .refuses("gof table.xlsx --sheet heavy --columns mass --mixture 1", &["line 7", "missing"]);
}

#[test]
fn parquet_types_keep_their_values() {
    let folder = Folder::with_saved_files();
    let read = |file, columns: &str| {
        let choice =
            Choice { columns: columns.split(' ').map(String::from).collect(), ..Choice::default() };
        frame_with(&[&folder.read(file)], &Format::default(), &choice).tables.remove(0)
    };
    let table =
        read("types-arrow.parquet", "int8 uint32 uint64 half single decimal wide day ms ns clock");
    let expected = [
        -7.0,
        4e9,
        2f64.powi(63),
        1.5,
        0.25,
        -12.34,
        -12.34,
        86_400.0,
        129_600.0,
        129_600.0,
        3723.5,
    ];
    let [values, nulls] = [0, 1].map(|row| {
        Vec::from_iter((0..table.width()).map(|column| table.sample().get(row, column)))
    });
    assert!(values == expected && nulls.iter().all(|cell| cell.is_nan()), "{values:?}");
    assert_eq!(cells(&frame(folder.read("types-pandas.parquet"))), "[86401.5, -90.0]");
    folder.refuses("test types-arrow.parquet types-arrow.parquet", &["\"list\"", "--exclude"]);
}

#[test]
fn further_dimensions_are_the_cells_of_a_row() {
    // Cell (i, j, k, l) of a 2 x 2 x 3 x 2 array holds its place in row-major order.
    let by_row = Vec::from_iter(0..24u8);
    let by_column =
        Vec::from_iter((0..24u8).map(|at| at % 2 * 12 + at / 2 % 2 * 6 + at / 4 % 3 * 2 + at / 12));
    let expected = format!("{:?}", Vec::from_iter((0..24).map(f64::from)));
    for (order, data) in [(false, &by_row), (true, &by_column)] {
        let frame = frame(npy("'|u1'", order, "(2, 2, 3, 2)", data));
        assert_eq!((cells(&frame), frame.fields.len()), (expected.clone(), 12));
    }
    let (folder, pixels) =
        (Folder::new(), Vec::from_iter((0..20 * 256).map(|at| (at * at % 251) as u8)));
    for (name, shape) in [
        ("flat", "(20, 256)"),
        ("square", "(20, 16, 16)"),
        ("deep", "(20, 16, 16, 1)"),
        ("tall", "(20, 32, 8)"),
    ] {
        folder.write(name, npy("'|u1'", false, shape, &pixels));
    }
    let statistic =
        |files| folder.json(&format!("test {files} --image 16x16 --epochs 1"))["statistic"].clone();
    assert_eq!(statistic("square deep"), statistic("flat flat"));
    folder.refuses("test square tall", &["[16, 16]", "[32, 8]"]);
    folder.refuses("test tall tall --image 16x16", &["--image", "32x8"]);
}

#[test]
fn other_formats_are_refused_by_name() {
    let folder = Folder::with_saved_files();
    let noise = Vec::from_iter((0..600u32).map(|at| (at * 97 % 256) as u8));
    let starts: [(&[u8], &str); 7] = [
        (b"BZh91AY&SY", "bz2"),
        (b"\x28\xb5\x2f\xfd", "zst"),
        (b"\x89HDF\r\n\x1a\n", "HDF5"),
        (b"ARROW1\0\0", "Feather"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "xls"),
        (b"\x89PNG\r\n\x1a\n", "png"),
        (b"???", "binary data"),
    ];
    for (start, name) in starts {
        folder.write("file", [start, &noise].concat());
        folder.refuses("test file file --encoding latin1", &[name, "not a text table"]);
    }
    for (file, cause) in [
        ("table.csv.gz", "cut short"),
        ("table-zstd.parquet", "cut short"),
        ("table.xlsx", "damaged"),
    ] {
        folder.write("file", &folder.read(file)[..700]);
        folder.refuses("test file file", &[cause]);
    }
    folder.write("file", [folder.read("table.csv.gz"), folder.read("table.csv")].concat());
    folder.refuses("test file file", &["followed by something else"]);
    // Text may start as a binary format does.
    for name in ["BMI", "PAR1", "MZ", "ORC"] {
        assert_eq!(frame(format!("{name},x\n1,2\n")).fields[0].name, name);
    }
}

#[test]
fn what_unpacks_past_the_limit_is_refused() {
    let folder = Folder::with_saved_files();
    // 1 GiB in all, of lines that would take no memory to read.
    folder.write("blank.gz", [gzip(b"a\n1\n"), gzip(&[b'\n'; 1 << 20]).repeat(1 << 10)].concat());
    folder.refuses("test blank.gz table.csv --memory-limit 20M", &["unpacks", "--memory-limit"]);
    let size = folder.read("table.xlsx").len();
    folder.refuses(
        &format!("test table.xlsx table.csv --memory-limit {size}"),
        &["table.xlsx", "unpacks"],
    );
    let size = folder.read("zeros.parquet").len();
    folder.refuses(
        &format!("test zeros.parquet table.csv --memory-limit {}", 10 * size),
        &["zeros.parquet", "takes more"],
    );
}
