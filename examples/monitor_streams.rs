//! Measures the monitor on simulated sensors, and prints the table of `docs/monitor.md`:
//! `cargo run --release --example monitor_streams [DRAWS]`.

#[allow(dead_code)]
#[path = "../tests/support/tables.rs"]
mod common;
#[path = "../tests/support/streams.rs"]
mod streams;

fn main() -> Result<(), std::num::ParseIntError> {
    let draws = std::env::args().nth(1).map_or(Ok(300), |text| text.parse())?;
    for stream in streams::STREAMS {
        let mut scored = stream.score(draws);
        scored.delays.sort_unstable();
        let delay = scored.delays.get(scored.found / 2).map_or("none".into(), usize::to_string);
        let [found, told] = [scored.found, scored.told].map(|count| 100 * count / draws);
        let false_share = scored.false_alarms as f64 / scored.asked;
        let streams::Stream { name, reference, most, .. } = stream;
        println!(
            "| {name} | {reference} | {found}% in {most} | {delay} | {told}% | {false_share:.2} |"
        );
    }
    Ok(())
}
