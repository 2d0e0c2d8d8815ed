//! Reads `vectors.txt`, whose first lines describe it.

use samedist::{Method, Question};
use std::collections::HashMap;

pub const TEXT: &str = include_str!("vectors.txt");

pub struct Table {
    pub cells: Vec<f64>,
    pub columns: usize,
}

/// A case's lines, each as its words. The first is `case NAME`.
#[derive(Clone)]
pub struct Case(pub Vec<Vec<&'static str>>);

impl Case {
    /// The values on the line that starts with `key`.
    pub fn get(&self, key: &str) -> Option<&[&'static str]> {
        self.0.iter().find(|line| line[0] == key).map(|line| &line[1..])
    }

    pub fn name(&self) -> &'static str {
        self.0[0][1]
    }

    pub fn method(&self) -> Method {
        let question = match (self.get("y"), self.get("paired")) {
            (None, _) => Question::GoodnessOfFit,
            (_, Some(_)) => Question::Independence,
            _ => Question::TwoSample,
        };
        question.method(self.get("method").unwrap()[0]).unwrap()
    }

    /// Each expected field, with its tolerance and its values.
    pub fn expected(&self) -> impl Iterator<Item = (&'static str, f64, Vec<f64>)> {
        let lines = self.0.iter().filter(|line| line[0] == "expect");
        lines.map(|line| (line[1], line[2].parse().unwrap(), numbers(&line[3..])))
    }
}

pub fn numbers<T: std::str::FromStr<Err: std::fmt::Debug>>(words: &[&str]) -> Vec<T> {
    words.iter().map(|word| word.parse().unwrap()).collect()
}

pub fn read() -> (HashMap<&'static str, Table>, Vec<Case>) {
    let (mut tables, mut cases) = (HashMap::new(), Vec::new());
    for block in TEXT.split("\n\n").filter(|block| !block.starts_with('#')) {
        let lines: Vec<Vec<_>> = block.lines().map(|line| line.split(' ').collect()).collect();
        if lines[0][0] == "table" {
            let table = Table { cells: numbers(&lines[1..].concat()), columns: lines[1].len() };
            tables.insert(lines[0][1], table);
        } else {
            cases.push(Case(lines));
        }
    }
    (tables, cases)
}
