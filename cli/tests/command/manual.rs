//! The manual's examples run, and it lists every flag.
#![cfg(unix)]

use crate::common::{Folder, PROGRAM};
use std::path::Path;
use std::process::Command;

const PAGES: [&str; 5] = [
    include_str!("../../../docs/command.md"),
    include_str!("../../../docs/designs.md"),
    include_str!("../../../docs/files.md"),
    include_str!("../../../docs/distributions.md"),
    include_str!("../../../docs/tolerance.md"),
];
const README: &str = include_str!("../../../README.md");

fn run_script(script: &str) {
    let folder = Folder::with_real_data();
    let path = format!(
        "{}:{}",
        Path::new(PROGRAM).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let output = Command::new("sh")
        .args(["-exc", script])
        .env("PATH", path)
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn the_examples_of_each_page_run_in_order() {
    for page in PAGES {
        let script = String::from_iter(
            page.split("```sh\n").skip(1).map(|block| block.split_once("```").unwrap().0),
        );
        assert!(script.contains("samedist "));
        run_script(&script);
    }
}

/// They may use penguins.csv, and any file that an earlier one wrote.
#[test]
fn the_commands_in_the_readme_run() {
    let text = README.replace("\\\n", "");
    let code = text
        .split("```")
        .skip(1)
        .step_by(2)
        .flat_map(str::lines)
        .map(|line| line.trim_start_matches("$ "));
    let arguments = code.filter_map(|line| {
        line.strip_prefix("samedist ").or(line.split_once("samedist-cli -- ").map(|parts| parts.1))
    });
    run_script(&String::from_iter(arguments.map(|arguments| format!("samedist {arguments}\n"))));
}

#[test]
fn every_flag_is_in_the_manual() {
    let folder = Folder::new();
    for command in ["test", "gof", "indep", "score", "calibrate", "watch", "export", "demo"] {
        let help = folder.text(&format!("{command} -h"));
        for flag in help.split([' ', '\n', ',', '.', ']']).filter(|word| word.starts_with("--")) {
            assert!(PAGES.iter().any(|page| page.contains(flag)), "{command} {flag}");
        }
    }
}
