//! Any bytes must give a table or an error. The first byte chooses flags, and a byte 1 parts two files.

#![no_main]

use samedist::table::{Choice, Field, Frame, LetterCase, Table};
use samedist_cli::table::{Command, Decimal, EmptyRows, Format, Header};
use samedist_cli::table::{Quotes, Request, Stream, read};

// The reader catches its libraries' panics. libFuzzer's own hook would abort before it could.
libfuzzer_sys::fuzz_target!(init: drop(std::panic::take_hook()), |bytes: &[u8]| {
    let Some((&flags, bytes)) = bytes.split_first() else { return };
    let flag = |bit: u8| flags >> bit & 1 == 1;
    let format = &Format {
        decimal: flag(0).then_some(Decimal::Comma),
        header: flag(1).then_some(if flag(2) { Header::Yes } else { Header::No }),
        empty_rows: flag(2).then_some(EmptyRows::Missing),
        skip: flag(4).into(),
        quotes: (flag(0) && flag(4)).then_some(Quotes::Plain),
        ..Format::default()
    };
    let choice =
        Choice { columns: Vec::from_iter(flag(5).then(|| "2,1".into())), letter_case: flag(3).then_some(LetterCase::Keep), ..Choice::default() };
    let labels = &Vec::from_iter(flag(6).then(|| "1".into()));
    let request = Request { format, labels, wanted: &choice.columns, sheet: None, memory_limit: 1 << 24 };
    let (first, second) = match bytes.iter().rposition(|&byte| byte == 1).filter(|_| flag(7)) {
        Some(at) => (&bytes[..at], &bytes[at + 1..]),
        None => (bytes, bytes),
    };
    let Ok(x) = read("x", first, request).map(|file| file.table) else { return };
    let y = read("y", second, request).map_or_else(|_| x.clone(), |file| file.table);
    let clustered = Choice { clusters: Some("1".into()), ..choice.clone() };
    let grouped = Choice { by: Some("1".into()), ..choice.clone() };
    let jobs = [(vec![x.clone()], &clustered), (vec![x.clone()], &grouped), (vec![x, y.clone()], &choice)];
    for (tables, choice) in jobs {
        let Ok(frame) = Frame::stacked(tables, choice, &Command) else { continue };
        frame.tables.iter().for_each(|table| check(table, &frame.fields));
        if let Ok(table) = y.clone().conform(&frame.fields, &Command) {
            assert_eq!(table.width(), frame.fields.len());
        }
        let Ok(mut stream) = Stream::open("y", second, flag(3), &frame.fields, request) else { continue };
        while let Ok(Some((_, cells))) = stream.next_row() {
            assert!(cells.is_err() || cells.is_ok_and(|cells| cells.len() == frame.fields.len()));
        }
    }
});

/// A frame is rectangular, its lines rise, and its categories have labels.
fn check(table: &Table, fields: &[Field]) {
    assert_eq!(table.width(), fields.len());
    assert!((0..table.rows()).map(|row| table.row_number(row)).is_sorted_by(|a, b| a < b));
    for (column, field) in fields.iter().enumerate() {
        for cell in table.column(column) {
            assert!(!field.has_labels() || cell.is_nan() || field.label(cell).is_some());
            assert!(!field.show(cell).contains(char::is_control));
        }
    }
}
