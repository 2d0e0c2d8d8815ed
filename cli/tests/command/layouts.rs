//! Files as people save them give the cells of a clean one.

use crate::common::npy;
use samedist::table::{Choice, Frame, LetterCase};
use samedist_cli::table::{self, Command, Decimal, EmptyRows, Format, Header, Request, Stream};

const CLEAN: &str = "size,kind,mass\n1.5,cat,1200\n-2.25,dog,NA\n3,cat,7.5\n0.125,emu,4\n";
const CELLS: &str = "[1.5, 0.0, 1200.0, -2.25, 1.0, NaN, 3.0, 0.0, 7.5, 0.125, 2.0, 4.0]";

pub fn frame_with(files: &[&[u8]], format: &Format, choice: &Choice) -> Frame<'static> {
    let request = Request {
        format,
        labels: &choice.categorical,
        wanted: &choice.columns,
        sheet: None,
        memory_limit: 1 << 30,
    };
    let read = |bytes: &&[u8]| table::read("file", *bytes, request).map(|file| file.table);
    let frame = files
        .iter()
        .map(read)
        .collect::<Result<_, _>>()
        .and_then(|tables| Ok(Frame::stacked(tables, choice, &Command)?));
    frame.unwrap_or_else(|error| panic!("{error:#} in {:?}", String::from_utf8_lossy(files[0])))
}

pub fn frame(file: impl AsRef<[u8]>) -> Frame<'static> {
    frame_with(&[file.as_ref()], &Format::default(), &Choice::default())
}

pub fn cells(frame: &Frame) -> String {
    let sample = frame.tables.last().unwrap().sample();
    let row = |row| (0..sample.columns()).map(move |column| sample.get(row, column));
    format!("{:?}", Vec::from_iter((0..sample.rows()).flat_map(row)))
}

pub fn names<'a>(frame: &'a Frame) -> Vec<&'a str> {
    frame.fields.iter().map(|field| field.name.as_str()).collect()
}

fn each_line(change: impl Fn(usize, &str) -> String) -> String {
    CLEAN.lines().enumerate().map(|(index, line)| change(index, line) + "\n").collect()
}

fn spellings() -> Vec<Vec<u8>> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(bytes).collect()
    };
    let numbered = |name: &str| {
        each_line(
            |index, line| {
                if index == 0 { format!("{name},{line}") } else { format!("{index},{line}") }
            },
        )
    };
    let texts = [
        CLEAN.into(),
        CLEAN.trim_end().into(),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "|"),
        CLEAN.replace(',', "   "),
        CLEAN.replace(',', " , "),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', "\t").replace('.', ","),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n\n  \n"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace("NA", ""),
        CLEAN.replace("NA", "NaN"),
        CLEAN.replace("NA", "#N/A"),
        CLEAN.replace("1200", "1.2E3"),
        CLEAN.replace("1200", "\"1,200.0\""),
        CLEAN.replace("1200", "1\u{a0}200"),
        CLEAN.replace('-', "\u{2212}"),
        CLEAN.replace("3,cat", ",,\n3,cat") + ",,\n,,\n",
        CLEAN.replacen("cat", " cat ", 1),
        CLEAN.to_uppercase(),
        format!("\u{feff}{CLEAN}"),
        format!("Pets of 2024\n\n{CLEAN}"),
        format!("Pets, by size\n{CLEAN}"),
        format!("Pets,,\n,,\n{CLEAN}"),
        format!("# Exported: 2024-01-31\n# By: a, b, c\n{CLEAN}"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("sep=:\n{}", CLEAN.replace(',', ":")),
        format!("Pets,,,\n,,,\n{}", CLEAN.replace('\n', ",\n")),
        format!("{CLEAN}# Done!\n"),
        format!("# {CLEAN}"),
        format!("```csv\n{CLEAN}```\n"),
        each_line(|_, line| format!("\"{}\"", line.replace(',', "\",\""))),
        each_line(|_, line| format!("\"{}\"", line.replace(',', "\", \""))),
        each_line(|_, line| format!("\"{}\"", line.replace(',', "\";\"").replace('.', ","))),
        numbered(""),
        numbered("\"\""),
        numbered("Unnamed: 0"),
        numbered("id"),
        format!("{CLEAN}Total,,1211.5\n"),
        format!("Body,,Weight\n{CLEAN}"),
        format!("Pets\nExported,2024-01-31\nRows,4\n{CLEAN}"),
        format!("Source,Shelter,\nRows,4,\n,,\n{CLEAN}"),
        each_line(|index, line| match index {
            0 => line.replace(',', " "),
            _ => format!("\"{index}\" {}", line.replace(',', " ")),
        }),
        CLEAN.replacen('\n', "\nm,,kg\n", 1),
        CLEAN.replacen('\n', "\n[m],,[kg]\n,,Avg\n", 1),
        CLEAN.replace('\n', "\n# 1, 2, \"3\n#\n#note\n"),
        CLEAN.replace("1200", "１２００"),
        CLEAN.replace("dog", "\"dog\n\""),
        format!("{}{CLEAN}", "% a licence, and more\n".repeat(3000)),
        format!("{}{CLEAN}", "Readings of site 4, as ever\nNotes\n".repeat(30)),
        CLEAN.split_once('\n').unwrap().1.into(),
        CLEAN.split_once('\n').unwrap().1.replace('\n', ",\n"),
        "Mass,KIND,Size\n1200,cat,1.5\nNA,dog,-2.25\n7.5,cat,3\n4,emu,0.125\n".into(),
    ];
    texts
        .into_iter()
        .map(String::into_bytes)
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        .collect()
}

#[test]
fn every_spelling_of_a_file_gives_its_cells() {
    for file in spellings() {
        let both = frame_with(&[CLEAN.as_bytes(), &file], &Format::default(), &Choice::default());
        assert_eq!(cells(&both), CELLS, "{:?}", String::from_utf8_lossy(&file));
        assert_eq!(names(&both), ["size", "kind", "mass"]);
    }
}

#[test]
fn a_stream_reads_them_alike() {
    let (fields, format) = (frame(CLEAN).fields, &Format::default());
    for (file, live) in spellings().iter().flat_map(|file| [(file, true), (file, false)]) {
        let request =
            Request { format, labels: &[], wanted: &[], sheet: None, memory_limit: 1 << 30 };
        let read = || -> anyhow::Result<String> {
            let (mut stream, mut cells) =
                (Stream::open("file", &file[..], live, &fields, request)?, Vec::new());
            while let Some((_, row)) = stream.next_row()? {
                cells.extend_from_slice(row?);
            }
            Ok(format!("{cells:?}"))
        };
        assert_eq!(
            read().unwrap_or_else(|error| format!("{error:#}")),
            CELLS,
            "{:?}",
            String::from_utf8_lossy(file)
        );
    }
}

#[test]
fn one_column_is_not_split_at_commas_or_spaces() {
    assert_eq!(cells(&frame("length\n3,14\n2,5\n7\n")), "[3.14, 2.5, 7.0]");
    for numbered in [",x\n0,1.5\n1,4\n", "\"x\"\n\"1\" 1.5\n\"2\" 4\n", "x,\n1.5,\n4,\n"] {
        assert_eq!(
            (cells(&frame(numbered)), names(&frame(numbered))),
            ("[1.5, 4.0]".into(), vec!["x"])
        );
    }
    assert_eq!(cells(&frame("length, in mm\n3\n2\n7\n")), "[3.0, 2.0, 7.0]");
    assert_eq!(cells(&frame("x\n1\n\"\"\nNA\n\n2\n")), "[1.0, NaN, NaN, 2.0]");
    assert_eq!(
        frame("home town\nNew York\nLa Paz\nNew York\n").fields[0].labels,
        ["La Paz", "New York"]
    );
}

#[test]
fn numbers_are_names_only_where_they_are_unlike_the_rows() {
    assert_eq!(names(&frame("0,1\n0.5,1.5\n2.5,0.25\n1.5,3.5\n")), ["0", "1"]);
    assert_eq!(names(&frame(",0,1\n0,5,1\n1,2,8\n")), ["0", "1"]);
    assert_eq!(names(&frame("size,2019,2020\n1,5,1\n7,2,8\n")), ["size", "2019", "2020"]);
    assert_eq!(names(&frame(",1850,1860,1880\na,5,1,0\nb,2,8,3\n")), ["1850", "1860", "1880"]);
    let spectra = "400,402,404,406,408,410,412,414\n5,1,4,2,8,3,9,1\n2,7,1,8,2,8,1,8\n";
    assert_eq!(frame(spectra).tables[0].rows(), 2);
    for data in
        ["0,1\n1,1\n0,0\n1,0\n", "0\n1\n2\n3\n", "0,1,2,3,4\n5,6,7,8,9\n", "cat,NA\ndog,1\ncat,2\n"]
    {
        assert_eq!(frame(data).tables[0].rows(), data.lines().count(), "{data:?}");
    }
}

#[test]
fn headers_of_real_tables() {
    for (file, expected) in [
        (",arm,end\n0,a,died\n1,b,lived\n2,a,lived\n", ["arm", "end"]),
        ("year,inf\n1948,8.1\n1950,1.3\n", ["year", "inf"]),
        ("\"who\" \"age\"\n\"1\" \"Lee, \\\"Al\\\"\" 29\n\"2\" \"Roe, Jo\" 2\n", ["who", "age"]),
        ("\"mass\n(kg)\",age\n1.5,2\n2.5,3\n", ["mass\n(kg)", "age"]),
        ("#chrom\tdepth\nchr1\t5\nchr2\t7\n", ["#chrom", "depth"]),
    ] {
        assert_eq!(names(&frame(file)), expected, "{file:?}");
    }
}

#[test]
fn decimals_are_what_the_standard_library_reads() {
    let numbers = Vec::from_iter((0..20_000u64).map(|step| {
        let digits = (step.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (step % 61)).to_string();
        let (whole, fraction) = digits.split_at(1 + step as usize % digits.len());
        format!("{}{whole}.{fraction}", ["", "-"][step as usize % 2])
    }));
    let expected = Vec::from_iter(numbers.iter().map(|number| number.parse::<f64>().unwrap()));
    let file = format!("x;y\n{};0\n", numbers.join(";0\n"));
    for file in [file.replace('.', ","), file] {
        assert!(frame(file).tables[0].column(0).eq(expected.iter().copied()));
    }
}

#[test]
fn lines_are_counted_as_an_editor_counts_them() {
    for end in ["\n", "\r\n", "\r"] {
        let file = "Title\n\na,b\n1,x\n\n\n2,\"two\n\nlines\"\n3,x".replace('\n', end);
        let table = &frame(file).tables[0];
        assert_eq!([0, 1, 2].map(|row| table.row_number(row)), [4, 7, 10]);
    }
}

#[test]
fn dates_are_left_out_by_name_in_any_spelling() {
    let spellings = [
        "2024-01-3D",
        "2024/1/D",
        "0D/01/2024",
        "1/D/24",
        "0D.01.2024",
        "D Jan 2024",
        "\"January D, 2024\"",
        "D-Jan",
        "2024-01-31T10:0D:00Z",
        "2024-01-31 10:0D:00.5+05:30",
        "10:0D",
        "1/31/2024 1:0D PM",
        "2024-0D",
        "2024年1月D日",
        "Wed Jan 31 10:00:0D UTC 2024",
    ];
    for spelling in spellings {
        let rows =
            (0..6).map(|row| format!("{},{row}.5\n", spelling.replace('D', ["1", "2"][row % 2])));
        let frame = frame(format!("when,x\n{}", String::from_iter(rows)));
        assert_eq!(
            (names(&frame), frame.left_out[0].name.as_str()),
            (vec!["x"], "when"),
            "{spelling}"
        );
    }
    for (name, cell, kept) in
        [("Date", 45322, 1), ("order_date", 20240131, 1), ("date", 7, 2), ("update", 45322, 2)]
    {
        let frame = frame(format!("{name},x\n{cell},1\n{cell},2\n"));
        assert_eq!(frame.fields.len(), kept, "{name} {cell}");
    }
    for label in ["May", "18-25", "P17", "1.2.3", "Marine 2", "10.0.12.1"] {
        assert!(frame(format!("kind,x\n{label},1\n{label},2\n")).fields[0].has_labels(), "{label}");
    }
}

#[test]
fn dates_that_are_asked_for_are_seconds() {
    let file = b"t\n1970-01-02\n2001-09-09T01:46:40Z\n2001-09-09 07:16:40.5+05:30\nNA\n01:30\n";
    let choice = Choice { columns: vec!["t".into()], ..Choice::default() };
    let frame = frame_with(&[file], &Format::default(), &choice);
    assert_eq!(cells(&frame), "[86400.0, 1000000000.0, 1000000000.5, NaN, 5400.0]");
    assert_eq!(frame.fields[0].show(1e9), "2001-09-09 01:46:40");
}

#[test]
fn flags_settle_what_a_file_cannot() {
    let plain = Format::default;
    let cases = [
        (
            &b"a;b\n1,234;5\n2;6\n"[..],
            Format { decimal: Some(Decimal::Point), ..plain() },
            "[1234.0, 5.0, 2.0, 6.0]",
        ),
        (
            b"a;b\n1,234;1.000\n2;6\n",
            Format { decimal: Some(Decimal::Comma), ..plain() },
            "[1.234, 1000.0, 2.0, 6.0]",
        ),
        (b"3,5\n2,25\n", Format { separator: Some(b';'), ..plain() }, "[3.5, 2.25]"),
        (b"7,8\n1,2\n", Format { header: Some(Header::Yes), ..plain() }, "[1.0, 2.0]"),
        (b"a,b\nc,d\n", Format { header: Some(Header::No), ..plain() }, "[0.0, 0.0, 1.0, 1.0]"),
        (b"9,9\na,b\n1,2\n", Format { skip: 1, ..plain() }, "[1.0, 2.0]"),
        (
            b"a,b\n?,-999\n1,2\n",
            Format { missing: vec!["?".into(), "-999".into()], ..plain() },
            "[NaN, NaN, 1.0, 2.0]",
        ),
        (
            b"a,b\n,\n1,2\n",
            Format { empty_rows: Some(EmptyRows::Missing), ..plain() },
            "[NaN, NaN, 1.0, 2.0]",
        ),
        (
            b"g,x\n\xe9t\xe9,1\n",
            Format { encoding: Some(encoding_rs::WINDOWS_1252), ..plain() },
            "[0.0, 1.0]",
        ),
    ];
    for (file, format, expected) in cases {
        assert_eq!(cells(&frame_with(&[file], &format, &Choice::default())), expected);
    }
    for (rule, expected) in
        [(LetterCase::Keep, "[0.0, 1.0, 1.0, 1.0]"), (LetterCase::Merge, "[0.0, 1.0, 0.0, 1.0]")]
    {
        let choice = Choice { letter_case: Some(rule), ..Choice::default() };
        assert_eq!(cells(&frame_with(&[b"g,x\nAa,1\naa,1\n"], &plain(), &choice)), expected);
    }
}

#[test]
fn labels_keep_digits_that_a_number_would_lose() {
    let choice = Choice { categorical: vec!["code".into()], ..Choice::default() };
    let file = b"code\n9007199254740993\n9007199254740992\n12.0\n12\n";
    assert_eq!(cells(&frame_with(&[file], &Format::default(), &choice)), "[2.0, 1.0, 0.0, 0.0]");
}

#[test]
fn arrays_of_every_common_type_and_order() {
    macro_rules! bytes {
        ($type:ty, $order:ident) => {
            [1, 0, 1, 1, 0, 0].map(|value| (value as $type).$order()).concat()
        };
    }
    let kinds = [
        ("<f8", bytes!(f64, to_le_bytes)),
        (">f8", bytes!(f64, to_be_bytes)),
        ("<f4", bytes!(f32, to_le_bytes)),
        ("<f2", [0x3c00u16, 0, 0x3c00, 0x3c00, 0, 0].map(u16::to_le_bytes).concat()),
        ("<i8", bytes!(i64, to_le_bytes)),
        (">i4", bytes!(i32, to_be_bytes)),
        ("<i2", bytes!(i16, to_le_bytes)),
        ("|i1", bytes!(i8, to_le_bytes)),
        ("<u8", bytes!(u64, to_le_bytes)),
        ("<u4", bytes!(u32, to_le_bytes)),
        ("<u2", bytes!(u16, to_le_bytes)),
        ("|u1", bytes!(u8, to_le_bytes)),
        ("|b1", bytes!(u8, to_le_bytes)),
    ];
    for (kind, data) in kinds {
        let read = |by_column, shape| frame(npy(&format!("'{kind}'"), by_column, shape, &data));
        assert_eq!(cells(&read(false, "(3, 2)")), "[1.0, 0.0, 1.0, 1.0, 0.0, 0.0]", "{kind}");
        assert_eq!(cells(&read(true, "(3, 2)")), "[1.0, 1.0, 0.0, 0.0, 1.0, 0.0]", "{kind}");
        assert_eq!((read(false, "(3, 2)").fields.len(), read(false, "(6,)").fields.len()), (2, 1));
    }
    let odd_nan = 0x7ffc_0000_0000_0005u64.to_le_bytes();
    assert_eq!(
        frame(npy("'<f8'", false, "(1,)", &odd_nan)).cell(0, 0).to_bits(),
        f64::NAN.to_bits()
    );
}
