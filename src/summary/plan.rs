//! Choosing the scaling, bandwidth and locations that all processes will share.

use super::constants::keep_constants;
use super::view::{MOST_ROWS, PlanView, Settings};
use crate::numeric::matrix::Matrix;
use crate::optimize::{Request, Variable};
use crate::runtime::buffer::{push, reserved};
use crate::runtime::workers::Run;
use crate::table::encoding::{Coding, Encoding, Pool};
use crate::table::feature::Feature;
use crate::witness::container::{Content, Owned};
use crate::{
    Bandwidth, Error, ErrorKind, Locations, Method, Null, Options, Reading, Result, Sample,
};
use bytemuck::{bytes_of, cast_slice};

/// Locations that are drawn, not learned, must be more than a test's usual few. Each of a model's has
/// a feature for every column.
const DRAWN_FOR_TWO_SAMPLES: usize = 16;
const DRAWN_FOR_A_MODEL: usize = 8;

/// A pilot may be rows of one sample. In a smaller sample than this, the scaling and locations would
/// fit those rows closely enough to raise the level.
const FEWEST_COMPARED: u64 = 200;
/// At the full median distance, Stein features see little but a shift of the mean.
const STEIN_NARROWING: f64 = 0.5;

/// What all processes agree on, in bytes that it owns.
///
/// It is made from a pilot: a few hundred typical rows, which set the scaling, the bandwidth and,
/// unless the options give them, random locations. Nothing is learned from labels or scores, so the
/// pilot's rows may also be tested.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan(pub(crate) Owned);

impl Plan {
    /// Plans the `me` test of samples that have these numbers of rows, at least 200 each, over all
    /// processes.
    pub fn two_sample(pilot: Sample, rows: [u64; 2], options: &Options) -> Result<Self> {
        check_rows(FEWEST_COMPARED, &rows)?;
        Self::new(Method::Me, pilot, rows, options)
    }

    /// Plans the `fssd` test of a sample that has this number of rows over all processes.
    pub fn goodness_of_fit(pilot: Sample, rows: u64, options: &Options) -> Result<Self> {
        check_rows(Method::Fssd.fewest_rows() as u64, &[rows])?;
        Self::new(Method::Fssd, pilot, [rows, 0], options)
    }

    fn new(method: Method, pilot: Sample, rows: [u64; 2], options: &Options) -> Result<Self> {
        let (pool, of_a_model) = (Pool(&[("pilot", pilot)]), method == Method::Fssd);
        let locations = match options.locations {
            Locations::Optimised(None) | Locations::Random(None) => {
                Locations::Random(Some(if of_a_model {
                    DRAWN_FOR_A_MODEL
                } else {
                    DRAWN_FOR_TWO_SAMPLES
                }))
            }
            chosen => chosen,
        };
        let options = &Options { locations, ..*options };
        let run = &start(method, pool, options)?;
        let coding = if of_a_model { Coding::Linear } else { Coding::Table };
        let mut encoding = Encoding::fit(run, pool, options.columns, options.scale, coding)?;
        if !of_a_model {
            keep_constants(&mut encoding, ("pilot", pilot), options.columns)?;
            expect_missing_cells(&mut encoding)?;
            options.check_memory(
                method.definition(),
                [pilot.rows(), encoding.features.len()],
                2,
            )?;
        }
        let prepared = encoding.encode(run, pool)?;
        let variable =
            Variable { rows: prepared.view(), encoding: &encoding, bandwidth: options.bandwidth };
        let count = options.location_count(method);
        let request = Request { variables: &[variable], locations, count };
        if request.needs_training() {
            let cause = "a plan learns nothing; run the test on rows of its own, and give the locations and bandwidth that it finds";
            return Err(Error::new(ErrorKind::Option, cause));
        }
        let mut placed = request.untrained(run)?.remove(0);
        if of_a_model && options.bandwidth == Bandwidth::Auto {
            placed.bandwidth *= STEIN_NARROWING;
        }

        let mut points = reserved(count * pilot.columns())?;
        for location in 0..count {
            points.extend(encoding.restore(placed.locations.row(location))?);
        }
        let settings = Settings {
            columns: pilot.columns() as u32,
            locations: count as u32,
            rows,
            seed: run.stream(crate::runtime::random::Purpose::Bins, 0).bits(),
            bandwidth: placed.bandwidth,
            unit: encoding.unit,
        };
        let centres = Matrix::transposed(placed.locations.view())?;
        let sections = [
            bytes_of(&settings),
            cast_slice(&encoding.features),
            cast_slice(centres.data()),
            cast_slice(&points),
        ];
        Self::checked(Owned::unsealed(Content::SummaryPlan, &sections)?.sealed())
    }

    fn checked(bytes: Owned) -> Result<Self> {
        PlanView::open(bytes.bytes())?;
        Ok(Self(bytes))
    }

    /// Reads what [`Plan::as_bytes`] gave. The bytes may lie at any address.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::checked(Owned::copied(bytes)?)
    }

    /// The saved form, to send to the other processes.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    /// The borrowed form, which makes and tests summaries.
    pub fn view(&self) -> Result<PlanView<'_>> {
        PlanView::open(self.as_bytes())
    }
}

/// Checks the options, with those that summaries cannot honour, and starts a run.
pub(super) fn start<'a>(method: Method, pool: Pool, options: &Options<'a>) -> Result<Run<'a>> {
    let rules = [
        (options.dependence.groups_rows(), "summaries need independent rows"),
        (options.has_design(), "summaries have no pairs, given columns or weights"),
        (options.tolerance.is_some(), "summaries hold too little for a distance, or a tolerance"),
        (options.null != Null::Resampled, "summaries have only the resampled null"),
        (options.training_share.is_some(), "summaries have no training share"),
    ];
    match rules.into_iter().find(|rule| rule.0) {
        Some((_, rule)) => Err(Error::new(ErrorKind::Option, rule).about("options")),
        None => options.start(method.definition(), pool.0),
    }
}

fn check_rows(fewest: u64, rows: &[u64]) -> Result<()> {
    let Some(&count) = rows.iter().find(|count| !(fewest..=MOST_ROWS).contains(count)) else {
        return Ok(());
    };
    let kind = if count < fewest { ErrorKind::TooFewRows } else { ErrorKind::Limit };
    Err(Error::new(kind, "must be from {} to {}, not {}")
        .with_wide([fewest, MOST_ROWS, count])
        .about("rows"))
}

/// Other processes may have missing cells where the pilot has none, and those are evidence too.
fn expect_missing_cells(encoding: &mut Encoding) -> Result<()> {
    for (column, _) in (0..).zip(&encoding.columns).filter(|c| c.1.reading != Reading::Identifier) {
        let feature =
            Feature { column, role: Feature::MISSING, centre: 0.0, factor: 1.0, knee: 1.0 };
        push(&mut encoding.features, feature)?;
    }
    encoding
        .features
        .sort_unstable_by_key(|feature| (feature.column, feature.role, feature.centre.to_bits()));
    encoding.features.dedup_by_key(|feature| (feature.column, feature.role));
    Ok(())
}
