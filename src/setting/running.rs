//! The options of every job, be it a test or a calibration.

use super::description::Setting;
use super::field::Field;
use super::value::Kind;
use crate::limits;

pub(crate) const RUNNING: &str = "Running";

pub(crate) const fn seed<'a, T>(field: Field<'a, T>) -> Setting<'a, T> {
    let help = "Decides every random choice, whatever the number of threads";
    Setting::new("seed", Kind::Seed, field).help(RUNNING, "N", help)
}

pub(crate) const fn threads<'a, T>(field: Field<'a, T>) -> Setting<'a, T> {
    let kind = Kind::Count { least: 1, most: limits::THREADS };
    Setting::new("threads", kind, field).help(RUNNING, "T", "Threads to use")
}

pub(crate) const fn memory_limit<'a, T>(field: Field<'a, T>) -> Setting<'a, T> {
    let help = "The most memory for each table, and for the work, as in 500M or 16G";
    Setting::new("memory_limit", Kind::Bytes, field).help(RUNNING, "BYTES", help)
}
