//! One distribution as it is written: `gamma(5, rate = 2)`.

use super::families::{FAMILIES, Family, Parameter, Values};
use anyhow::{Context, Result, bail, ensure};
use samedist::text::quoted;

#[derive(Clone, Copy)]
pub struct Distribution {
    pub family: &'static Family,
    pub values: Values,
}

impl Distribution {
    pub fn parse(text: &str) -> Result<Self> {
        let (name, list) = match text.split_once('(') {
            Some((name, rest)) => {
                (name, rest.strip_suffix(')').context("it must end with a closing parenthesis")?)
            }
            None => (text, ""),
        };
        let family = family(name.trim())?;
        let mut given = arguments(family, list)?;
        let count = family.parameters.len();
        let stand_in = given.get_mut(count).and_then(Option::take);
        let mut values = Values::default();
        for (index, &Parameter(name, _, default)) in family.parameters.iter().enumerate() {
            values[index] = match family.instead.zip(stand_in).filter(|_| index == count - 1) {
                Some(((other, convert), value)) => {
                    ensure!(given[index].is_none(), "give {name} or {}, but not both", other.0);
                    convert(values, value)
                }
                None => given[index]
                    .or(default)
                    .with_context(|| format!("{name} is needed, as in {}", usage(family)))?,
            };
        }
        match (family.conflict)(values) {
            Some(cause) => bail!(cause),
            None => Ok(Self { family, values }),
        }
    }

    /// With every parameter named, so that a reader sees how each was taken.
    pub fn words(&self) -> String {
        let pairs = self.family.parameters.iter().zip(self.values);
        let list =
            Vec::from_iter(pairs.map(|(name, value)| format!("{} = {}", name.0, short(value))));
        format!("{}({})", self.family.names[0], list.join(", "))
    }

    pub fn cdf(&self, value: f64) -> f64 {
        // A sum or a series may pass 1 by its rounding errors.
        (self.family.cdf)(self.values, value).clamp(0.0, 1.0)
    }
}

/// As it was typed, unless it came from a division.
fn short(value: f64) -> String {
    const LONGEST: usize = 10;
    Some(value.to_string())
        .filter(|text| text.len() <= LONGEST)
        .unwrap_or_else(|| samedist::text::number(value))
}

fn family(name: &str) -> Result<&'static Family> {
    let key = name.to_lowercase().replace(['_', '-', ' '], "");
    FAMILIES.iter().find(|family| family.names.contains(&key.as_str())).with_context(|| {
        let known = Vec::from_iter(FAMILIES.iter().map(|family| family.names[0]));
        format!("no distribution is called {}; there are {}", quoted(name), known.join(", "))
    })
}

fn every_parameter(family: &Family) -> Vec<Parameter> {
    family.parameters.iter().copied().chain(family.instead.map(|other| other.0)).collect()
}

fn usage(family: &Family) -> String {
    let names = Vec::from_iter(family.parameters.iter().map(|parameter| parameter.0));
    let other = family.instead.map(|other| format!(" or {}", other.0.0)).unwrap_or_default();
    format!("{}({}{other})", family.names[0], names.join(", "))
}

/// The value given for each of [`every_parameter`]. As in R, those with names are placed first, and
/// the others fill the gaps in order.
fn arguments(family: &Family, list: &str) -> Result<Vec<Option<f64>>> {
    let parameters = every_parameter(family);
    let mut given = vec![None; parameters.len()];
    let items = list.split(',').filter(|_| !list.trim().is_empty());
    let (named, unnamed): (Vec<_>, Vec<_>) = items.partition(|item| item.contains('='));
    for item in named.into_iter().chain(unnamed) {
        let (place, text) = match item.split_once('=') {
            Some((name, text)) => {
                let place = parameters.iter().position(|parameter| parameter.0 == name.trim());
                let unknown =
                    || format!("{} has no parameter {}", usage(family), quoted(name.trim()));
                (place.with_context(unknown)?, text)
            }
            None => {
                let gap = given[..family.parameters.len()].iter().position(Option::is_none);
                (
                    gap.with_context(|| {
                        format!("there are too many values for {}", usage(family))
                    })?,
                    item,
                )
            }
        };
        let (Parameter(name, domain, _), text) = (parameters[place], text.trim());
        ensure!(given[place].is_none(), "{name} is given twice");
        let value = number(text)
            .with_context(|| format!("{name} must be a finite number, not {}", quoted(text)))?;
        let (holds, words) = domain.check(value);
        ensure!(holds, "{name} must be {words}, not {text}");
        given[place] = Some(value);
    }
    Ok(given)
}

/// A decimal number, or a quotient such as 1/6.
fn number(text: &str) -> Option<f64> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let [above, below] = [above, below].map(|part| part.trim().parse::<f64>().ok());
    Some(above? / below?).filter(|value| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::Distribution;

    #[test]
    fn every_family_matches_scipy() {
        let (mut checked, mut misses) = (std::collections::BTreeSet::new(), Vec::new());
        for line in include_str!("../../tests/files/distributions.tsv").lines() {
            let fields = Vec::from_iter(line.split('\t'));
            let distribution = Distribution::parse(fields[0]).unwrap();
            let [value, expected, tolerance] =
                [1, 2, 3].map(|at| fields[at].parse::<f64>().unwrap());
            // Relative to the nearer tail, as far as f64 can hold that near 1.
            let allowed = tolerance * expected.min(1.0 - expected) + 4.0 * f64::EPSILON * expected;
            let found = distribution.cdf(value);
            let is_close = (found - expected).abs() <= allowed;
            misses.extend((!is_close).then(|| format!("{line}: {found:e}")));
            checked.insert(distribution.family.names[0]);
        }
        assert!(misses.is_empty(), "{}", misses.join("\n"));
        assert_eq!(checked.len(), super::FAMILIES.len());
    }

    #[test]
    fn every_family_runs_from_0_to_1_over_all_numbers() {
        for line in include_str!("../../tests/files/distributions.tsv").lines() {
            let distribution = Distribution::parse(line.split('\t').next().unwrap()).unwrap();
            let values = [f64::MIN, -1e30, -1.0, 0.0, 1.0, 1e30, f64::MAX];
            let levels = values.map(|value| distribution.cdf(value));
            assert!(
                levels.is_sorted() && levels[0] < 1e-9 && levels[6] > 1.0 - 1e-9,
                "{line}: {levels:?}"
            );
        }
    }
}
