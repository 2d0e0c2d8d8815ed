//! Times the workloads beside the yardstick in one run. Start it with `benches/run.sh`.

#[path = "../../tests/support/heap.rs"]
mod heap;
#[path = "../../tests/support/names.rs"]
mod names;
mod peak;
mod workloads;

use clap::Parser;
use names::distinct_name;
use samedist::{InstructionSet, Method, Options};
use std::{cell::Cell, process::Command};
use workloads::{KSD, LOGIT_LARGE, LOGIT_SMALL, MMD_LARGE, WORKLOADS, Workload, workload};

#[derive(Parser)]
struct Arguments {
    /// Tables to print: ratios, shapes, threads, scaling, series, defaults
    #[arg(long, value_delimiter = ',', default_value = "ratios")]
    tables: Vec<String>,
    /// Only these methods or named workloads, such as fit-auto,mmd-large
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// The rows and columns of the table `defaults`
    #[arg(long, value_delimiter = ',', value_parser = shape, default_value = DEFAULT_SHAPES)]
    shapes: Vec<(usize, usize)>,
    /// Hold both samedist and the yardstick to AVX2
    #[arg(long)]
    avx2: bool,
    /// Also time R's energy and kernlab, scikit-learn and JAX
    #[arg(long)]
    packaged: bool,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

const DEFAULT_SHAPES: &str =
    "100x2,100x100,1000x2,1000x16,1000x100,10000x16,100000x2,100000x100,1000000x2,1000000x16";

/// Reads `ROWSxCOLUMNS`. Both are even, to be shared between two samples or two variables.
fn shape(text: &str) -> Result<(usize, usize), &'static str> {
    let even = |text: &str| {
        text.parse().ok().filter(|&count: &usize| count > 0 && count.is_multiple_of(2))
    };
    let read = text.split_once('x').and_then(|(rows, columns)| even(rows).zip(even(columns)));
    read.ok_or("expected two even counts, such as 1000x16")
}

impl Arguments {
    fn options(&self) -> Options<'static> {
        let instruction_set = InstructionSet::detect().min(if self.avx2 {
            InstructionSet::Avx2
        } else {
            InstructionSet::Avx512
        });
        Options { resamples: 1000, instruction_set, ..Options::default() }
    }

    fn wants(&self, workload: &Workload) -> bool {
        let names = [workload.name, distinct_name(workload.method)];
        self.only.is_empty() || self.only.iter().any(|name| names.contains(&name.as_str()))
    }

    /// A peer's seconds on one thread, if it has this job.
    fn peer(&self, tool: &str, workload: &Workload) -> Option<f64> {
        let mut command = Command::new("python3");
        command.args(["benches/peers.py", tool, workload.name]);
        command.envs([("OPENBLAS_NUM_THREADS", "1"), ("OMP_NUM_THREADS", "1")]);
        command.env("XLA_FLAGS", "--xla_cpu_multi_thread_eigen=false");
        // The yardstick gets OpenBLAS's best kernels, whatever the environment asks for.
        command.env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
        if self.avx2 {
            command.envs([
                ("OPENBLAS_CORETYPE", "Haswell"),
                ("NPY_DISABLE_CPU_FEATURES", "X86_V4 AVX512_ICL AVX512_SPR"),
            ]);
        }
        let output = command.output().expect("python3 is needed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().parse().ok()
    }
}

fn main() {
    let arguments = Arguments::parse();
    println!("Instruction set: {}", arguments.options().instruction_set.name());
    for table in &arguments.tables {
        match table.as_str() {
            "ratios" => ratios(&arguments),
            "shapes" => shapes(&arguments),
            "threads" => threads(&arguments),
            "scaling" => scaling(&arguments),
            "series" => series(&arguments),
            "defaults" => defaults(&arguments),
            other => eprintln!("There is no table called {other}."),
        }
    }
}

fn header(titles: &[&str]) {
    println!("\n| {} |\n|{}", titles.join(" | "), " --- |".repeat(titles.len()));
}

/// The best time of each job over some rounds. Taking turns keeps a slow spell of the machine from
/// falling on one job alone.
fn in_turn<const N: usize>(rounds: usize, seconds: impl Fn(usize) -> f64) -> [f64; N] {
    (0..rounds)
        .fold([f64::INFINITY; N], |best, _| std::array::from_fn(|job| best[job].min(seconds(job))))
}

fn megabytes(bytes: usize) -> f64 {
    bytes as f64 / 1e6
}

fn ratios(arguments: &Arguments) {
    let options = arguments.options();
    let peak = peak::flops(options.instruction_set);
    println!("The core's peak: {:.0} GFLOP/s", peak / 1e9);
    header(&[
        "Name",
        "Workload",
        "samedist, ms",
        "Yardstick, ms",
        "Ratio",
        "Peak heap, MB",
        "Share of peak",
        "Packaged tools, ms",
    ]);
    for workload in WORKLOADS.iter().filter(|workload| arguments.wants(workload)) {
        let bytes = workload.measure(options).1;
        let [ours, theirs] = in_turn(3, |job| match job {
            0 => workload.measure(options).0,
            _ => arguments.peer("numpy", workload).expect("the yardstick has every job"),
        });
        let share = workload
            .flops()
            .map_or(String::new(), |flops| format!("{:.0}%", 100.0 * flops / ours / peak));
        let tools =
            ["energy", "kernlab", "scikit-learn", "jax"].into_iter().filter(|_| arguments.packaged);
        let tools: Vec<_> = tools
            .filter_map(|tool| Some(format!("{tool} {:.1}", 1e3 * arguments.peer(tool, workload)?)))
            .collect();
        let (name, times) = (
            workload.name,
            format!("{:.2} | {:.1} | {:.1}×", 1e3 * ours, 1e3 * theirs, theirs / ours),
        );
        println!(
            "| {name} | {workload} | {times} | {:.1} | {share} | {} |",
            megabytes(bytes),
            tools.join(", ")
        );
    }
}

/// Sizes that do not fill whole vectors or tiles, against the round ones.
fn shapes(arguments: &Arguments) {
    header(&["Name", "Awkward shape", "Time for each unit of work, against the round shape"]);
    for round in WORKLOADS.iter().filter(|workload| arguments.wants(workload)) {
        let awkward = Workload { rows: round.rows + 3, columns: round.columns + 1, ..*round };
        let [a, b] = in_turn(4, |job| {
            let workload = [round, &awkward][job];
            workload.measure(arguments.options()).0 / workload.work()
        });
        println!("| {} | {awkward} | {:.2} |", round.name, b / a);
    }
}

fn threads(arguments: &Arguments) {
    header(&["Name", "Workload", "One thread, ms", "Two, ms", "Ratio"]);
    let refit =
        Workload { name: "logit-refit", epochs: 20, refit: true, shift: 1.0, ..LOGIT_SMALL };
    let large = |name, method| workload(name, method, 100_000, 16);
    let workloads = [
        LOGIT_LARGE,
        MMD_LARGE,
        KSD,
        refit,
        large("auto-large", Method::Auto),
        large("fit-auto-large", Method::FitAuto),
        large("independence-auto-large", Method::IndependenceAuto),
        large("me-large", Method::Me),
        large("fssd-large", Method::Fssd),
        large("nfsic-large", Method::Nfsic),
    ];
    for workload in workloads.iter().filter(|workload| arguments.wants(workload)) {
        let [one, two] = in_turn(4, |job| {
            workload.measure(Options { threads: job + 1, ..arguments.options() }).0
        });
        println!(
            "| {} | {workload} | {:.1} | {:.1} | {:.2}× |",
            workload.name,
            1e3 * one,
            1e3 * two,
            one / two
        );
    }
}

/// Time and memory as the rows grow tenfold, twice.
fn scaling(arguments: &Arguments) {
    header(&[
        "Workload",
        "Seconds",
        "Time, for each tenfold step",
        "Peak heap, MB",
        "Memory, for each step",
    ]);
    for method in [
        Method::Auto,
        Method::FitAuto,
        Method::IndependenceAuto,
        Method::Logit,
        Method::Ume,
        Method::Me,
        Method::Fssd,
        Method::Lks,
        Method::Nfsic,
        Method::Fsic,
        Method::Mmd,
        Method::Ksd,
    ] {
        let columns = match method {
            Method::Auto | Method::FitAuto => 16,
            Method::IndependenceAuto => 8,
            _ => 4,
        };
        let epochs = if method == Method::Logit { 5 } else { 100 };
        let rows = if matches!(method, Method::Mmd | Method::Ksd) { 20_000 } else { 1_000_000 };
        let largest = Workload { epochs, ..workload(distinct_name(method), method, rows, columns) };
        if arguments.wants(&largest) {
            let sized = |job: usize| {
                Workload { rows: largest.rows / [100, 10, 1][job], ..largest }
                    .measure(arguments.options())
            };
            let bytes = Cell::new([0; 3]);
            let [a, b, c] = in_turn(2, |job| {
                let (seconds, peak) = sized(job);
                bytes.as_array_of_cells()[job].set(peak);
                seconds
            });
            let [x, y, z] = bytes.get().map(megabytes);
            let growth = |a: f64, b: f64, c: f64| format!("{:.1}×, {:.1}×", b / a, c / b);
            println!("| {largest} | {c:.2} | {} | {z:.0} | {} |", growth(a, b, c), growth(x, y, z));
        }
    }
}

/// The time that chains take, over that of as many independent rows.
fn series(arguments: &Arguments) {
    const SHAPES: [(usize, usize); 5] = [(60, 3), (300, 2), (1000, 16), (3000, 100), (100_000, 4)];
    let titles = SHAPES.map(|(rows, columns)| format!("{rows} rows, {columns} columns"));
    header(&Vec::from_iter(["Method"].into_iter().chain(titles.iter().map(String::as_str))));
    for method in
        Method::ALL.into_iter().filter(|&method| arguments.wants(&workload("", method, 0, 0)))
    {
        let cell = |(rows, columns)| {
            let plain = workload("", method, rows, columns);
            if 2 * rows >= method.most_rows() {
                return String::new();
            }
            let jobs = [plain, Workload { autocorrelation: 0.9, ..plain }];
            let [independent, chained] = in_turn(2, |job| jobs[job].measure(arguments.options()).0);
            format!("{:.2}×", chained / independent)
        };
        println!("| `{}` | {} |", distinct_name(method), SHAPES.map(cell).join(" | "));
    }
}

/// The time of the defaults for fit and independence, over that of the two-sample default on as many
/// rows and columns in all.
fn defaults(arguments: &Arguments) {
    header(&["Rows", "Columns", "Two-sample, ms", "Fit, ms", "Ratio", "Independence, ms", "Ratio"]);
    for &(rows, columns) in &arguments.shapes {
        let jobs = [
            workload("", Method::Auto, rows / 2, columns),
            workload("", Method::FitAuto, rows, columns),
            workload("", Method::IndependenceAuto, rows, columns / 2),
        ];
        let [two_sample, fit, independence] =
            in_turn(2, |job| jobs[job].measure(arguments.options()).0);
        let beside = |seconds: f64| format!("{:.2} | {:.2}×", 1e3 * seconds, seconds / two_sample);
        println!(
            "| {rows} | {columns} | {:.2} | {} | {} |",
            1e3 * two_sample,
            beside(fit),
            beside(independence)
        );
    }
}
