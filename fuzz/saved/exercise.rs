//! Uses saved data in every way that it allows. Whatever the bytes, each call must give an error or
//! finite numbers. The tests share this with the fuzzer.

use samedist::monitor::{Model, Monitor};
use samedist::summary::{Plan, Share};
use samedist::{Options, Result, Sample, Witness};

const FIRST_MONITOR: &[u8] = include_bytes!("../../tests/data/v1-monitor.sdm");
const MONITOR: &[u8] = include_bytes!("../../tests/data/v2-monitor.sdm");
const CELLS: [f64; 7] = [0.0, 1.0, -2.5, 1e300, 2.0, -1e-300, f64::NAN];

/// The bytes, with the length and checksum that the format asks for.
pub fn repaired(bytes: &[u8]) -> Vec<u8> {
    static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    let mut bytes = bytes.to_vec();
    bytes.resize(bytes.len().max(32), 0);
    let length = bytes.len() as u64;
    bytes[16..24].copy_from_slice(&length.to_le_bytes());
    let checksum = CRC.checksum(&bytes[16..]);
    bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

/// Whether any reader took the bytes and ran on them.
pub fn exercise(bytes: &[u8]) -> bool {
    match bytes.get(24) {
        Some(2 | 5) => monitor(bytes, None),
        Some(3) => monitor(FIRST_MONITOR, Some(bytes)),
        Some(6) => monitor(MONITOR, Some(bytes)),
        Some(4) => plan(bytes),
        _ => witness(bytes),
    }
    .is_ok()
}

/// Cells of the first `kinds` kinds, in turn.
fn cells(count: usize, kinds: usize) -> Vec<f64> {
    CELLS[..kinds].iter().copied().cycle().take(count).collect()
}

fn witness(bytes: &[u8]) -> Result<()> {
    let witness = Witness::from_bytes(bytes)?;
    let (view, columns) = (witness.view()?, witness.view()?.columns());
    assert_eq!(columns.count(), columns.len());
    for height in
        witness.heights(Sample::row_major(&cells(2 * columns.len(), 7), columns.len())?)?
    {
        assert!(height.witness.is_finite() && (height.score.is_finite() || !view.is_surface()));
    }
    Ok(())
}

fn monitor(bytes: &[u8], saved: Option<&[u8]>) -> Result<()> {
    let model = Model::from_bytes(bytes)?;
    let view = model.view()?;
    let (mut state, columns) = (vec![0.0; view.state_len()], view.columns().len());
    let mut monitor = Monitor::new(view, &mut state)?;
    saved.map_or(Ok(()), |saved| monitor.restore(saved))?;
    for row in cells(12 * columns, 7).chunks(columns) {
        _ = monitor.update(row);
        assert!(monitor.score().is_finite() && monitor.moved().all(|moved| moved.size.is_finite()));
    }
    let saved = monitor.save(&mut vec![0; view.saved_state_size()])?.to_vec();
    monitor.restore(&saved).expect("a monitor takes back its own state");
    monitor.finish();
    _ = (monitor.accept(), monitor.recovered().count(), view.descriptions());
    Ok(())
}

fn plan(bytes: &[u8]) -> Result<()> {
    let plan = Plan::from_bytes(bytes)?;
    let plan = plan.view()?;
    let (mut summary, mut scratch) = (vec![0.0; plan.summary_len()], vec![0.0; plan.scratch_len()]);
    let tables = plan.rows().map(|rows| cells(rows.min(200) as usize * plan.columns(), 5));
    let (x, y) = (
        Sample::row_major(&tables[0], plan.columns())?,
        Sample::row_major(&tables[1], plan.columns())?,
    );
    let shares =
        if y.rows() == 0 { vec![Share::Scored(x, x)] } else { vec![Share::X(x), Share::Y(y)] };
    for share in shares {
        plan.add(&mut summary, share, 0, &mut scratch)?;
    }
    let outcome = plan.test(&summary, &Options { resamples: 19, ..Options::default() })?;
    assert!(outcome.statistic.is_finite() && outcome.p_value > 0.0 && outcome.p_value <= 1.0);
    assert!(outcome.locations.iter().all(|at| at.witness.is_finite() && !at.score.is_nan()));
    Ok(())
}
