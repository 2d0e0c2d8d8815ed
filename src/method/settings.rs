//! The description of each option of a test.

use super::options::{Null, Options};
use crate::design::Dependence;
use crate::error::Result;
use crate::kernel::{bandwidth::Bandwidth, stein::SteinKernel};
use crate::limits;
use crate::net::image::Image;
use crate::optimize::Locations;
use crate::runtime::isa::InstructionSet;
use crate::setting::description::{Configurable, Setting, debug};
use crate::setting::field::{Field, Stored, choice, field, store};
use crate::setting::running::{self, RUNNING};
use crate::setting::value::{Interval, Kind, Value, refusal};
use crate::table::encoding::Scale;
use core::fmt;

const TEST: &str = "The test";
const KERNELS: &str = "Kernels and locations";
const NETWORK: &str = "The network";

const SHARE: Kind = Kind::Number(Interval::Share);
const POSITIVE: Kind = Kind::Number(Interval::Positive);

const fn up_to(most: usize) -> Kind {
    Kind::Count { least: 1, most }
}

#[rustfmt::skip] // One layout for every entry: the name and type, who takes it, and the help.
impl<'a> Configurable<'a> for Options<'a> {
    const SETTINGS: &'a [Setting<'a, Self>] = &[
        Setting::new("alpha", SHARE, field!(alpha))
            .help(TEST, "A", "The level: the share of true null hypotheses that may be rejected"),
        Setting::new("resamples", up_to(limits::RESAMPLES), Self::RESAMPLES)
            .or_words(&["auto"], "must be a whole number, or auto")
            .help(TEST, "B", "Permutations or other draws from the null. auto is 999, or as many as alpha needs"),
        Setting::choice("scale", choice!(scale, "pooled" => Scale::Pooled, "none" => Scale::None))
            .help(TEST, "SCALE", "Divide each column by its pooled spread, or keep its units"),
        Setting::new("block_length", up_to(limits::ROWS), Self::BLOCK_LENGTH)
            .or_words(&["auto"], "must be a whole number of rows, or auto")
            .help(TEST, "N|auto", "The rows are a series that remembers at least N rows, or auto for any series. \
                1 says that they are independent. By default, what the rows show"),
        Setting::new("paired", Kind::Flag, field!(paired))
            .help(TEST, "", "Row i of each sample goes with row i of the others"),
        Setting::new("tolerance", SHARE, field!(tolerance))
            .help(TEST, "D", "Decide whether the distance between the samples is below D"),
        Setting::choice("null", choice!(null, "resampled" => Null::Resampled, "asymptotic" => Null::Asymptotic))
            .of_some_methods()
            .help(TEST, "NULL", "Where the null distribution comes from; the asymptotic one needs many rows"),

        bandwidth("bandwidth", field!(bandwidth))
            .help(KERNELS, "SIGMA", "The kernel's width: a number, median, trained or auto"),
        bandwidth("y_bandwidth", field!(y_bandwidth))
            .help(KERNELS, "SIGMA", "The kernel's width for Y in a test of independence. auto follows that of X"),
        Setting::choice("kernel", choice!(kernel,
            "auto" => None, "gaussian" => Some(SteinKernel::Gaussian), "imq" => Some(SteinKernel::Imq)))
            .of_some_methods()
            .help(KERNELS, "KERNEL", "The kernel of a Stein test"),
        Setting::new("locations", up_to(limits::LOCATIONS), Self::LOCATION_COUNT)
            .of_some_methods()
            .help(KERNELS, "J", "The number of test locations"),
        Setting::new("random_locations", Kind::Flag, Self::RANDOM_LOCATIONS)
            .part_of("locations")
            .help(KERNELS, "", "Draw the locations at random instead of learning them"),
        Setting::new("ridge", Kind::Number(Interval::NotNegative), field!(ridge))
            .of_some_methods()
            .help(KERNELS, "GAMMA", "Added to the covariance of the features at the locations"),
        Setting::new("training_share", SHARE, field!(training_share))
            .of_some_methods()
            .help(KERNELS, "SHARE", "The share of rows that locations, a bandwidth or a network are learned from"),

        Setting::new("hidden", Kind::List { longest: limits::HIDDEN_LAYERS, most: limits::LAYER_WIDTH }, field!(network.hidden))
            .of_some_methods()
            .help(NETWORK, "WIDTH,...", "The width of each hidden layer"),
        Setting::new("epochs", up_to(limits::EPOCHS), field!(network.epochs))
            .of_some_methods()
            .help(NETWORK, "N", "Passes over the training rows"),
        Setting::new("batch", up_to(limits::ROWS), field!(network.batch))
            .of_some_methods()
            .help(NETWORK, "N", "Rows in each step"),
        Setting::new("learning_rate", POSITIVE, field!(network.learning_rate))
            .of_some_methods()
            .help(NETWORK, "RATE", "Adam's step size"),
        Setting::new("image", Kind::Shape, field!(network.image))
            .of_some_methods()
            .help(NETWORK, "HxW[xC]", "Each row is an image of this shape: use the convolutional classifier"),
        Setting::new("refit", Kind::Flag, field!(refit))
            .of_some_methods()
            .help(NETWORK, "", "Train on all rows, and again for each permutation"),

        running::seed(field!(seed)),
        running::threads(field!(threads)),
        running::memory_limit(field!(memory_limit)),
        Setting::choice("instruction_set", choice!(instruction_set,
            "best" => InstructionSet::Avx512, "portable" => InstructionSet::Portable, "neon" => InstructionSet::Neon,
            "avx2" => InstructionSet::Avx2, "avx512" => InstructionSet::Avx512))
            .help(RUNNING, "SET", "The widest vector instructions to use"),
    ];
}

const fn bandwidth<'a, T>(name: &'static str, field: Field<'a, T>) -> Setting<'a, T> {
    Setting::new(name, POSITIVE, field)
        .or_words(&["auto", "median", "trained"], "must be a number, median, trained or auto")
        .of_some_methods()
}

/// The options that are not simply the value of one field.
impl<'a> Options<'a> {
    const RESAMPLES: Field<'a, Self> = Field {
        get: |options| match options.resamples {
            Self::FOLLOW_ALPHA => Value::Text("auto"),
            count => count.to_value(),
        },
        set: |options, value| {
            options.resamples = usize::from_value(value).unwrap_or(Self::FOLLOW_ALPHA);
            Ok(())
        },
    };

    const BLOCK_LENGTH: Field<'a, Self> = Field {
        get: |options| match options.dependence {
            Dependence::Independent => Value::Whole(1),
            Dependence::Blocks(None) => Value::Text("auto"),
            Dependence::Blocks(length) => length.to_value(),
            Dependence::Auto | Dependence::Clusters(_) => Value::Unset,
        },
        set: |options, value| {
            if let Dependence::Clusters(_) = options.dependence {
                return Err(refusal(CLUSTERS_AND_BLOCKS));
            }
            options.dependence = Dependence::Blocks(usize::from_value(value));
            Ok(())
        },
    };

    const LOCATION_COUNT: Field<'a, Self> = Field {
        get: |options| options.locations.count().to_value(),
        set: |options, value| store(options.locations.count_mut()?, value),
    };

    const RANDOM_LOCATIONS: Field<'a, Self> = Field {
        get: |options| Value::Flag(matches!(options.locations, Locations::Random(_))),
        set: |options, value| {
            options.locations = match (value, options.locations) {
                (Value::Flag(true), _) => Locations::Random(*options.locations.count_mut()?),
                (_, Locations::Random(count)) => Locations::Optimised(count),
                (_, unchanged) => unchanged,
            };
            Ok(())
        },
    };
}

pub(crate) const CLUSTERS_AND_BLOCKS: &str = "rows come in clusters or in blocks, not both";
pub(crate) const GIVEN_AND_DRAWN: &str = "given points cannot also be counted or random";

impl Locations<'_> {
    fn count_mut(&mut self) -> Result<&mut Option<usize>> {
        match self {
            Self::Optimised(count) | Self::Random(count) => Ok(count),
            Self::Given(_) => Err(refusal(GIVEN_AND_DRAWN)),
        }
    }
}

impl<'a> Stored<'a> for Bandwidth {
    fn to_value(&self) -> Value<'a> {
        match *self {
            Self::Auto => Value::Text("auto"),
            Self::Median => Value::Text("median"),
            Self::Trained => Value::Text("trained"),
            Self::Given(sigma) => Value::Number(sigma),
        }
    }

    fn from_value(value: Value<'a>) -> Option<Self> {
        let mut rules = [Self::Auto, Self::Median, Self::Trained].into_iter();
        f64::from_value(value).map(Self::Given).or(rules.find(|rule| rule.to_value() == value))
    }
}

impl<'a> Stored<'a> for Image {
    fn to_value(&self) -> Value<'a> {
        let sizes = [self.height, self.width, self.channels];
        Value::Shape(sizes.map(|size| size.try_into().unwrap_or(u32::MAX)))
    }

    fn from_value(value: Value<'a>) -> Option<Self> {
        let Value::Shape(sizes) = value else { return None };
        let [height, width, channels] = sizes.map(|size| size as usize);
        Some(Self { height, width, channels })
    }
}

/// Data that grow with the rows are only counted.
impl fmt::Debug for Options<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug("Options", self, f)
            .field("columns", &self.columns)
            .field("clustered", &matches!(self.dependence, Dependence::Clusters(_)))
            .field("interleaved_rows", &self.interleaving.len())
            .finish_non_exhaustive()
    }
}
