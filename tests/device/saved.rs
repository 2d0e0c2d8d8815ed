//! The saved formats: files of every version, round trips, and damage of every kind.

use crate::common::{Draws, Table, run};
use crate::exercise::{exercise, repaired};
use crate::monitor::{feed, with_monitor};
use samedist::monitor::{Calibration, Model, ModelView, calibrate};
use samedist::summary::{Plan, PlanView, Share};
use samedist::{Column, ErrorKind, Method, Network, Options, Result, Witness, WitnessView};
use std::{fs, path::PathBuf};

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/data", name].iter().collect()
}

/// The files of each version start with these.
const VERSIONS: [&str; 2] = ["v1-", "v2-"];

/// Each file's name and bytes, and the numbers that it gave when it was made.
fn fixtures() -> Vec<(String, Vec<u8>, Vec<f64>)> {
    let lists = VERSIONS.map(|version| {
        (version, fs::read_to_string(path(&format!("{version}values.txt"))).unwrap())
    });
    let lines = lists.iter().flat_map(|(version, list)| {
        let parts = list.lines().map(|line| line.split_once(' ').unwrap());
        parts.map(move |(name, text)| (format!("{version}{name}"), text))
    });
    let usable = lines.filter(|line| cfg!(feature = "conv") || line.0 != "v1-convolutional.sdw");
    let numbers = |text: &str| text.split(' ').map(|number| number.parse().unwrap()).collect();
    usable
        .map(|(name, text)| (name.clone(), fs::read(path(&name)).unwrap(), numbers(text)))
        .collect()
}

/// Rows that owe nothing to a random generator. Their first column can be a category.
fn probe(rows: usize, columns: usize) -> Table {
    let cell = |at: usize| if at.is_multiple_of(columns) { at % 3 } else { at * at % 7 } as f64;
    Table { cells: (0..rows * columns).map(cell).collect(), columns }
}

/// What a saved file gives on the probe.
fn values(name: &str, bytes: &[u8]) -> Result<Vec<f64>> {
    let scores = |model: &Model, state: Option<&[u8]>| {
        with_monitor(model, |monitor| {
            state.map_or(Ok(()), |state| monitor.restore(state))?;
            let alarms = feed(monitor, &probe(20, 2).cells);
            Ok(vec![monitor.score().into(), monitor.rows() as f64, alarms.len() as f64])
        })
    };
    match &name[name.len() - 3..] {
        "sdm" => scores(&Model::from_bytes(bytes)?, None),
        "sds" => {
            let model = fs::read(path(&name.replace("state.sds", "monitor.sdm"))).unwrap();
            scores(&Model::from_bytes(&model)?, Some(bytes))
        }
        "sdp" => {
            let (plan, rows) = (Plan::from_bytes(bytes)?, probe(200, 2));
            let (plan, other) = (plan.view()?, rows.map(|cell, _| 2.0 - cell));
            let (mut summary, mut scratch) = (vec![0.0; plan.summary_len()], [0.0; 99]);
            let shares = match plan.rows() {
                [_, 0] => vec![Share::Scored(rows.sample(), other.sample())],
                _ => vec![Share::X(rows.sample()), Share::Y(other.sample())],
            };
            shares
                .into_iter()
                .try_for_each(|share| plan.add(&mut summary, share, 0, &mut scratch))?;
            // Weighted by place, so that the order of the bins counts too.
            let weighted = summary.iter().zip(0..).skip(5).map(|(sum, at)| sum * f64::from(at));
            Ok(vec![plan.test(&summary, &Options::default())?.statistic, weighted.sum()])
        }
        _ => {
            let witness = Witness::from_bytes(bytes)?;
            let heights = witness.heights(probe(3, witness.view()?.columns().len()).sample())?;
            Ok(heights
                .iter()
                .flat_map(|at| [at.witness, at.score])
                .filter(|v| !v.is_nan())
                .collect())
        }
    }
}

/// One of everything that can be saved, as this release makes it.
fn fresh() -> Vec<(&'static str, Vec<u8>)> {
    let mut draws = Draws::new(1);
    let mut table = |rows, shift: f64| {
        draws.table(rows, 2, |draws, column| match column {
            0 => (3.0 * draws.uniform()).floor(),
            _ if draws.uniform() < 0.1 => f64::NAN,
            _ => draws.normal() + shift,
        })
    };
    let (x, y, reference) = (table(24, 0.0), table(24, 1.5), table(2000, 0.0));
    let columns = [Column::categorical("mode", &["idle", "run", "purge"]), Column::numeric("°C")];
    let (plain, named) = (Options::default(), Options { columns: &columns, ..Options::default() });
    let small = Options { network: Network { hidden: &[5, 3], ..Network::default() }, ..named };
    let (a, b) = (draws.normals(24, 2), draws.normals(24, 2));
    let witnesses = [
        ("network.sdw", run(Method::Logit, &x, &y, &small).unwrap().witness),
        ("gaussian.sdw", run(Method::Mmd, &x, &y, &named).unwrap().witness),
        ("distance.sdw", run(Method::Energy, &x, &y, &named).unwrap().witness),
        ("auto.sdw", run(Method::Auto, &x, &y, &named).unwrap().witness),
        ("mean-surface.sdw", run(Method::Me, &x, &y, &named).unwrap().surface),
        ("stein-surface.sdw", run(Method::Fssd, &a, &b, &plain).unwrap().surface),
        ("pair-surface.sdw", run(Method::Nfsic, &a, &b, &plain).unwrap().surface),
        #[cfg(feature = "conv")]
        ("convolutional.sdw", {
            let image = Some(samedist::Image { height: 16, width: 16, channels: 1 });
            let options =
                Options { network: Network { image, epochs: 2, ..Network::default() }, ..plain };
            run(Method::Logit, &draws.normals(24, 256), &draws.normals(24, 256), &options)
                .unwrap()
                .witness
        }),
    ];
    let mut files = Vec::from(witnesses.map(|(name, witness)| {
        let (witness, points) = (witness.unwrap(), |columns| probe(3, columns));
        let loaded = Witness::from_bytes(&witness.to_bytes().unwrap()).unwrap();
        let points = points(loaded.view().unwrap().columns().len());
        assert_eq!(loaded.evaluate(points.sample()), witness.evaluate(points.sample()));
        (name, loaded.to_bytes().unwrap())
    }));

    let options = Calibration { columns: &columns, ..Calibration::default() };
    let model = calibrate(reference.sample(), &options).unwrap().model;
    let state = with_monitor(&model, |monitor| {
        feed(monitor, &y.cells);
        monitor.save(&mut [0; 9999]).unwrap().to_vec()
    });
    files.extend([
        ("monitor.sdm", model.as_bytes().to_vec()),
        ("state.sds", state),
        ("me.sdp", Plan::two_sample(x.sample(), [200, 200], &named).unwrap().as_bytes().to_vec()),
        ("fssd.sdp", Plan::goodness_of_fit(a.sample(), 200, &plain).unwrap().as_bytes().to_vec()),
    ]);
    files
}

#[test]
#[ignore = "writes the files of a new format version, which must never change afterwards"]
fn write_fixtures() {
    let version = VERSIONS[VERSIONS.len() - 1];
    let is_new = |(_, bytes): &(&str, Vec<u8>)| usize::from(bytes[8]) == VERSIONS.len();
    let lines = fresh().into_iter().filter(is_new).map(|(name, bytes)| {
        let file = format!("{version}{name}");
        fs::write(path(&file), &bytes).unwrap();
        let numbers: Vec<_> = values(&file, &bytes).unwrap().iter().map(f64::to_string).collect();
        format!("{name} {}\n", numbers.join(" "))
    });
    fs::write(path(&format!("{version}values.txt")), lines.collect::<String>()).unwrap();
}

#[test]
fn everything_saved_can_be_read_back() {
    for (name, bytes) in fresh().into_iter().filter(|file| file.0 != "state.sds") {
        assert!(values(name, &bytes).unwrap().iter().all(|value| value.is_finite()), "{name}");
        assert_eq!(repaired(&bytes), bytes, "{name} is not laid out as the manual says");
    }
}

#[test]
fn files_of_every_version_keep_their_meaning() {
    let mut forms = Vec::new();
    for (name, bytes, expected) in fixtures() {
        let found = values(&name, &bytes).unwrap();
        let close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-5 + 1e-4 * b.abs();
        assert!(
            found.len() == expected.len() && found.iter().zip(&expected).all(close),
            "{name}: {found:?}"
        );
        forms.extend(name.ends_with(".sdw").then_some(bytes[40]));
    }
    assert!(
        (1..=6 + u8::from(cfg!(feature = "conv"))).all(|form| forms.contains(&form)),
        "{forms:?}"
    );
}

#[test]
fn each_kind_of_damage_has_its_own_error() {
    for (name, bytes, _) in fixtures() {
        let kind = |bytes: &[u8]| values(&name, bytes).unwrap_err().kind();
        let edited = |at: usize| [&bytes[..at], &[bytes[at] ^ 2], &bytes[at + 1..]].concat();
        for at in (0..bytes.len()).step_by(1 + bytes.len() / 100) {
            assert_eq!(kind(&bytes[..at]), ErrorKind::Truncated, "{name} cut at {at}");
            // Bytes 8 to 23 are the version, the checksum and the length.
            assert_eq!(kind(&edited(at.max(24))), ErrorKind::Corrupt, "{name} altered at {at}");
        }
        assert_eq!(kind(&edited(9)), ErrorKind::NewerVersion);
        assert_eq!(kind(&edited(0)), ErrorKind::Corrupt);
        assert_eq!(kind(&edited(23)), ErrorKind::Truncated, "a huge length");
        assert_eq!(kind(&[&bytes[..], b"\n"].concat()), ErrorKind::Corrupt);
        // Another kind of content of the same version.
        let other = [&bytes[..24], &[[0, 4, 1, 1, 1, 6, 5][usize::from(bytes[24])]], &bytes[25..]];
        assert_eq!(kind(&repaired(&other.concat())), ErrorKind::Mismatch, "{name}");
    }
}

#[test]
fn data_used_in_place_must_be_aligned() {
    type Open = fn(&[u8]) -> Result<()>;
    let readers: [(&str, Open); 3] = [
        ("v1-network.sdw", |bytes| WitnessView::open(bytes).map(drop)),
        ("v2-monitor.sdm", |bytes| ModelView::open(bytes).map(drop)),
        ("v1-me.sdp", |bytes| PlanView::open(bytes).map(drop)),
    ];
    for (name, open) in readers {
        let bytes = fs::read(path(name)).unwrap();
        let mut room = vec![0; bytes.len() + 8];
        for offset in 0..8 {
            let placed = &mut room[offset..][..bytes.len()];
            placed.copy_from_slice(&bytes);
            let expected =
                (!placed.as_ptr().addr().is_multiple_of(8)).then_some(ErrorKind::Misaligned);
            assert_eq!(open(placed).err().map(|error| error.kind()), expected);
        }
    }
}

#[test]
fn crafted_files_give_errors_or_finite_numbers() {
    let large = [1e20, 1e27, f32::MAX, f32::INFINITY].map(f32::to_bits);
    let words = [[0, 1, 17, u32::MAX, 1 << 31, 0x7fef_ffff].as_slice(), &large].concat();
    for (name, bytes, _) in fixtures().into_iter().filter(|file| file.1.len() < 10_000) {
        assert!(exercise(&bytes), "{name}");
        for (at, word) in
            (32..bytes.len()).step_by(4).flat_map(|at| words.iter().map(move |word| (at, word)))
        {
            exercise(&repaired(&[&bytes[..at], &word.to_le_bytes(), &bytes[at + 4..]].concat()));
        }
    }
}

#[test]
fn a_witness_refuses_wrong_rows_and_small_scratch() {
    let witness = Witness::from_bytes(&fs::read(path("v1-network.sdw")).unwrap()).unwrap();
    let view = witness.view().unwrap();
    let kind = |points: Table, scratch| {
        view.evaluate(points.sample(), &mut vec![0.0; scratch], drop)
            .err()
            .map(|error| error.kind())
    };
    assert_eq!(kind(probe(2, 2), view.scratch_len()), None);
    assert_eq!(kind(probe(2, 2), view.scratch_len() - 1), Some(ErrorKind::BufferTooSmall));
    assert_eq!(kind(probe(2, 3), 999), Some(ErrorKind::Shape));
    assert_eq!(kind(probe(2, 2).map(|_, _| f64::INFINITY), 999), Some(ErrorKind::Value));
}

#[test]
fn names_stay_text_and_identifiers_stay_out() {
    let labels: Vec<_> = (0..60).map(|id| format!("patient{id}")).collect();
    let ids: Vec<_> = labels.iter().map(String::as_str).collect();
    let columns = [
        Column::categorical("*/ \"x\"\\\n??/é", &["unused", "a", "b", "last"]),
        Column::categorical("id", &ids),
    ];
    let table = |first: u32| Table {
        cells: (first..first + 30).flat_map(|row| [1 + row % 2, row].map(f64::from)).collect(),
        columns: 2,
    };
    let options = Options { columns: &columns, ..Options::default() };
    let witness = run(Method::Mmd, &table(0), &table(30), &options).unwrap().witness.unwrap();
    let saved: Vec<_> = witness.view().unwrap().columns().collect();
    assert_eq!(saved[0].name, columns[0].name);
    assert!(saved[0].levels.unwrap().eq(["", "a", "b"]) && saved[1].levels.unwrap().count() == 0);
    assert!(!witness.to_bytes().unwrap().windows(7).any(|bytes| bytes == b"patient"));

    let header = witness.to_c("pump_2").unwrap().to_string();
    assert!(header.contains(r#""\052\057 \042x\042\134\012\077\077\057\303\251","#), "{header}");
    for name in ["", "2nd", "a b", "x;y", "é"] {
        assert_eq!(witness.to_c(name).err().unwrap().kind(), ErrorKind::Option);
    }
}
