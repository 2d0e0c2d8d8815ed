//! `--distribution`: which named distribution goes with which column.

use super::call::Distribution;
use anyhow::{Context, Result, ensure};
use foldhash::HashMap;
use samedist::table::{Frame, Names};
use samedist::text::{counted, listed, plain, quoted};
use std::cell::RefCell;

const FLAG: &str = "--distribution";
/// The values of discrete distribution functions that are remembered.
const MOST_REMEMBERED: usize = 1 << 18;

/// The distributions as they were given, some with the name of a column.
pub struct Named<'a>(Vec<(Option<&'a str>, Distribution)>);

/// A distribution for each column that is tested.
pub struct Assigned {
    distributions: Vec<Distribution>,
    pub words: String,
}

impl<'a> Named<'a> {
    pub fn parse(arguments: &'a [String]) -> Result<Option<Self>> {
        let entry = |entry: &'a str| {
            // A column's name may hold anything, and parameters have an = of their own.
            let head =
                entry.rfind('(').filter(|&at| !entry[at..].contains(")=")).unwrap_or(entry.len());
            let (name, text) = match entry[..head].rfind('=') {
                Some(at) => (Some(entry[..at].trim()), &entry[at + 1..]),
                None => (None, entry),
            };
            let distribution = Distribution::parse(text.trim());
            Ok((name, distribution.with_context(|| format!("{FLAG}: {}", plain(entry)))?))
        };
        let entries = arguments.iter().flat_map(|argument| argument.split_inclusive("),"));
        let entries = entries.map(|text| entry(text.trim().trim_end_matches(',')));
        let entries = entries.collect::<Result<Vec<_>>>()?;
        Ok((!entries.is_empty()).then_some(Self(entries)))
    }

    /// `names` are those of the file, of whose columns the frame may have only some.
    pub fn assign(&self, names: &Names, frame: &Frame) -> Result<Assigned> {
        let mut in_file = vec![None; names.list().len()];
        for (name, distribution) in self.0.iter().filter_map(|entry| Some((entry.0?, entry.1))) {
            let column = names.find(name).with_context(|| {
                let known = listed(names.list().iter().map(|name| quoted(name)));
                format!("{FLAG}: no column is called {}; there are {known}", quoted(name))
            })?;
            let is_new = in_file[column].replace(distribution).is_none();
            ensure!(is_new, "{FLAG}: column {} is given two distributions", quoted(name));
        }
        let chosen = Vec::from_iter(frame.tables[0].positions().iter().map(|&at| in_file[at]));
        let bare = Vec::from_iter((0..chosen.len()).filter(|&column| chosen[column].is_none()));
        let spare =
            Vec::from_iter(self.0.iter().filter(|entry| entry.0.is_none()).map(|entry| entry.1));
        let bare_names = || listed(bare.iter().map(|&column| quoted(&frame.name(column))));
        ensure!(
            bare.is_empty() || !spare.is_empty(),
            "{FLAG}: none is given for {}; give one, or choose columns with --columns or --exclude",
            bare_names()
        );
        ensure!(
            spare.len() <= 1 || spare.len() == bare.len(),
            "{FLAG}: there are {} without a name, for {} ({}); give one for all, or one for each",
            spare.len(),
            counted(bare.len(), "column"),
            bare_names()
        );
        let mut spare = spare.into_iter().cycle();
        let distributions =
            Vec::from_iter(chosen.iter().filter_map(|own| own.or_else(|| spare.next())));

        let each = Vec::from_iter(distributions.iter().map(Distribution::words));
        let words = match each.iter().all(|words| *words == each[0]) {
            true => each[0].clone(),
            false => listed(
                each.iter().enumerate().map(|(at, words)| format!("{} ~ {words}", frame.name(at))),
            ),
        };
        Ok(Assigned { distributions, words })
    }
}

impl Assigned {
    /// A column's probabilities below and at a value.
    pub fn function(&self) -> impl Fn(usize, f64) -> Result<[f64; 2], &'static str> {
        let remembered = RefCell::new(HashMap::default());
        move |column, value| {
            let distribution = &self.distributions[column];
            if !distribution.family.is_discrete {
                return Ok([distribution.cdf(value); 2]);
            }
            let mut remembered = remembered.borrow_mut();
            if remembered.len() > MOST_REMEMBERED {
                remembered.clear();
            }
            Ok([value.ceil() - 1.0, value.floor()].map(|count| {
                *remembered
                    .entry((column, count.to_bits()))
                    .or_insert_with(|| distribution.cdf(count))
            }))
        }
    }
}
