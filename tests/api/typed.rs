//! Typed tables, as a program hands them over, and the report.

use samedist::table::{Choice, Field, Frame, Kind, Refusal, Table, Typed};
use samedist::{Dependence, ErrorKind, Method, Options, Report, Sample, two_sample};

const NAN: f64 = f64::NAN;

fn table(source: &str, columns: &[(Field, &[f64])]) -> Table<'static> {
    Table::from_columns(source, 1, columns.to_vec()).unwrap()
}

fn numbers(name: &str) -> Field {
    Field::new(name, Kind::Numbers)
}

fn pair(
    x: &[(Field, &[f64])],
    y: &[(Field, &[f64])],
    choice: &Choice,
) -> Result<Frame<'static>, Refusal> {
    Frame::stacked(vec![table("x", x), table("y", y)], choice, &Typed)
}

fn cells(frame: &Frame, table: usize, column: usize) -> String {
    format!("{:?}", Vec::from_iter(frame.tables[table].column(column)))
}

fn noise(seed: u64, count: usize) -> Vec<f64> {
    use rand::{RngExt, SeedableRng};
    let mut generator = rand_pcg::Pcg64Mcg::seed_from_u64(seed);
    (0..count).map(|_| generator.random()).collect()
}

#[test]
fn columns_are_matched_by_name_and_labels_by_spelling() {
    let x = [
        (Field::with_labels("Town", ["Zürich", "bern", " ", "unused"]), &[0.0, 1.0, 2.0][..]),
        (numbers("size"), &[1.0, 2.0, 3.0]),
    ];
    let y = [
        (numbers("size"), &[4.0, NAN][..]),
        (Field::with_labels("town", ["Bern", "Zu\u{308}rich"]), &[1.0, 0.0]),
    ];
    let frame = pair(&x, &y, &Choice::default()).unwrap();
    assert_eq!(frame.fields[0].labels, ["Bern", "Zürich"]);
    assert_eq!(
        [cells(&frame, 0, 0), cells(&frame, 1, 0), cells(&frame, 1, 1)],
        ["[1.0, 0.0, NaN]", "[1.0, 0.0]", "[4.0, NaN]"]
    );
    assert_eq!(frame.notes(), ["x: took \"Bern\" and \"bern\" for one label in \"Town\""]);

    let genotypes = [(Field::with_labels("gene", ["AA", "Aa", "aa"]), &[0.0, 1.0, 2.0][..])];
    assert_eq!(pair(&genotypes, &genotypes, &Choice::default()).unwrap().fields[0].labels.len(), 3);
}

#[test]
fn timestamps_and_keys_are_left_out_unless_they_are_asked_for() {
    let (values, days) =
        (noise(1, 60), Vec::from_iter((0..60).map(|day| 1.7e9 + 86_400.0 * f64::from(day))));
    let half = |rows: std::ops::Range<usize>| {
        vec![
            (Field::new("when", Kind::Times), &days[rows.clone()]),
            (numbers("user_id"), &days[rows.clone()]),
            (numbers("size"), &values[rows]),
        ]
    };
    let (x, y) = (half(0..30), half(30..60));
    let frame = pair(&x, &y, &Choice::default()).unwrap();
    let left_out =
        Vec::from_iter(frame.left_out.iter().map(|left| (left.name.as_str(), left.reason)));
    assert_eq!(left_out, [("when", "dates or times"), ("user_id", "keys or counters")]);
    let options = &Options::default();
    let alone = two_sample::energy(
        Sample::from_column(&values[..30]),
        Sample::from_column(&values[30..]),
        options,
    );
    assert_eq!(frame.test(Method::Energy, None, options).unwrap().p_value, alone.unwrap().p_value);

    let named = pair(&x, &y, &Choice { columns: vec!["when".into()], ..Choice::default() });
    for asked in [named, pair(&x[..1], &y[..1], &Choice::default())] {
        assert_eq!(asked.unwrap().fields, [Field::new("when", Kind::Times)]);
    }
}

#[test]
fn only_what_is_a_timestamp_or_a_key_is_left_out() {
    let (values, absent) = (&[0.5, 2.5, 1.5][..], &[NAN; 3][..]);
    let x = [
        (Field::new("t", Kind::Times), values),
        (numbers("T"), values),
        (numbers("response_time"), values),
        (numbers("id"), values),
    ];
    let y = [(numbers("T"), values), (numbers("response_time"), absent), (numbers("id"), absent)];
    let frame = pair(&x, &y, &Choice::default()).unwrap();
    assert!(frame.fields.iter().map(|field| &field.name).eq(["T", "response_time", "id"]));
}

#[test]
fn numbers_as_labels_and_as_names_keep_their_meaning() {
    let x =
        [(numbers("1.0"), &[-0.0, 0.0][..]), (Field::new("0.2", Kind::Times), &[0.0, 86_400.0])];
    let choice = Choice { categorical: vec!["1,2".into()], ..Choice::default() };
    let frame = pair(&x, &x, &choice).unwrap();
    assert_eq!(frame.fields[0].labels, ["0"]);
    assert_eq!(frame.fields[1].labels, ["1970-01-01", "1970-01-02"]);
    assert_eq!(frame.tables[0].names().find("10"), None);
}

#[test]
fn a_new_label_is_not_taken_for_either_of_two_that_were_kept_apart() {
    let new = table("new", &[(Field::with_labels("gene", ["aa", "Aa", "BB"]), &[0.0, 1.0, 2.0])]);
    let new = new.conform(&[Field::with_labels("gene", ["AA", "Aa", "bb"])], &Typed).unwrap();
    assert!(new.column(0).eq([-1.0, 1.0, 2.0]));
}

#[test]
fn columns_that_cannot_be_compared_are_refused_by_name() {
    let in_unit = |unit: &str| {
        let mut field = numbers("a");
        field.unit = unit.into();
        field
    };
    let faults = [
        (in_unit("km"), "y: column \"a\": its unit is \"km\", where \"m\" is expected"),
        (numbers("a"), "y: column \"a\": its unit is none"),
        (
            Field::with_labels("a", ["p", "q"]),
            "y: column \"a\": it holds categories, where numbers",
        ),
        (Field::new("a", Kind::Unreadable), "name it in exclude"),
        (numbers("c"), "only x has \"a\", and only y has \"c\""),
    ];
    let (values, other) = (&[0.0, 1.0][..], (numbers("b"), &[5.0, 3.0][..]));
    let x = [(in_unit("m"), values), other.clone()];
    for (field, words) in faults {
        let refusal =
            pair(&x, &[other.clone(), (field, values)], &Choice::default()).err().unwrap();
        assert!(refusal.message.contains(words), "{refusal}");
    }
    // A column with no cells may have any type.
    assert!(
        pair(&x, &[other, (Field::with_labels("a", [""]), &[NAN, 0.0])], &Choice::default())
            .is_ok()
    );
    let stray = Table::from_columns("x", 1, vec![(Field::with_labels("a", ["p"]), &[0.0, 1.0])]);
    assert_eq!(stray.unwrap_err().row, Some(2));
}

#[test]
fn an_error_has_the_place_in_the_callers_own_table() {
    let groups = [0.0, 1.0, 0.0, 1.0, 0.0, 1.0];
    let sizes = [1.0, 2.0, 3.0, f64::INFINITY, 5.0, 6.0];
    let data = table(
        "data",
        &[(Field::with_labels("arm", ["a", "b"]), &groups), (numbers("size"), &sizes)],
    );
    let frame =
        Frame::stacked(vec![data], &Choice { by: Some("arm".into()), ..Choice::default() }, &Typed)
            .unwrap();
    let refusal = frame.test(Method::Energy, None, &Options::default()).unwrap_err();
    assert_eq!(refusal.message, "data: row 4, column \"size\": the value is infinite");
    assert_eq!((refusal.kind, refusal.row, refusal.column), (ErrorKind::Value, Some(4), Some(2)));
}

#[test]
fn the_report_on_a_wide_table_fits_a_screen() {
    const COLUMNS: usize = 768;
    let x = noise(2, 40 * COLUMNS);
    let y = Vec::from_iter(
        noise(3, 40 * COLUMNS).iter().enumerate().map(|(at, cell)| cell + (at % 2) as f64),
    );
    let fields = Vec::from_iter((0..COLUMNS).map(|column| numbers(&format!("embedding_{column}"))));
    let table = |name, cells| {
        Table::from_sample(name, 0, fields.clone(), Sample::row_major(cells, COLUMNS).unwrap())
            .unwrap()
    };
    let frame =
        Frame::stacked(vec![table("x", &x), table("y", &y)], &Choice::default(), &Typed).unwrap();
    let outcome =
        frame.test(Method::Auto, None, &Options { resamples: 99, ..Options::default() }).unwrap();
    for report in [Report::new(&outcome, Some(&frame)).to_string(), outcome.to_string()] {
        assert!(
            report.contains("also changed: embedding_") && report.contains("least like Y: rows"),
            "{report}"
        );
        assert!(
            report.lines().count() <= 32 && report.lines().all(|line| line.len() <= 100),
            "{report}"
        );
    }
}

#[test]
fn the_report_on_groups_needs_no_frame() {
    let cells = [0.0, 0.0, 50.0]
        .map(|shift| Vec::from_iter((0..60).map(|row| shift + f64::from(row * 37 % 60))));
    let samples = cells.each_ref().map(|cells| Sample::from_column(cells));
    let weights = &Vec::from_iter((0..180).map(|row| f64::from(1 + row % 2)));
    let dependence = Dependence::Blocks(Some(1));
    let options = Options { weights, dependence, ..Options::default() };
    let report = two_sample::groups(Method::Auto, &samples, &options).unwrap().to_string();
    for phrase in ["3 groups", "group 1: 60 rows", "weighted rows", "higher in group 2"] {
        assert!(report.contains(phrase), "{report}");
    }
    assert!(!report.contains(" Y"), "{report}");
}
