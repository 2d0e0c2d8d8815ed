//! How a series' channels stand against its limits.

use super::channels::*;
use super::series::Series;
use super::track::Track;

/// A signal must pass its envelope by this factor, and by its usual limit too.
const WORSE: f32 = 1.1;
/// While the channels rush out after an alarm, only a jump this many times past its bound raises another.
const FAR_WORSE: f32 = 2.0;
/// A channel is calm within this share of its limit. The slowest take long to get there by chance,
/// so they are calm within the whole limit, or once back to this share of the envelope.
const CALM: f32 = 0.65;
const FADED: f32 = 0.3;
/// A channel within this share of its limit decides nothing, and most are.
const IDLE: f32 = 0.4;

/// How far the limits are open.
#[derive(Clone, Copy)]
pub(super) struct Leeway<'a> {
    pub envelopes: &'a [Sides; SIGNALS],
    /// Factors on every limit, on those with units, and a share more on all but the level's.
    pub widening: f32,
    pub gain: f32,
    pub habit: f32,
    /// A factor on the limits of all but a jump, which would not come again.
    pub pause: f32,
    pub is_rushing: bool,
    /// Whether an alarm is on its way. It tells of what has gone past the envelope.
    pub is_suspect: bool,
    /// Whether the change is one that only the slowest channels may show.
    pub is_slight: bool,
}

/// The numbers are ratios to the limits.
#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    /// The furthest channel, and the furthest against the open limits.
    pub score: f32,
    pub excess: f32,
    /// The furthest apart from the latest error, and its index.
    pub lasting: f32,
    pub furthest: usize,
    /// The furthest that the noise has risen.
    pub noise: f32,
    /// Whether any channel is not calm.
    pub is_restless: bool,
}

/// A channel's limit, for a series that is `gain` times as noisy as its reference.
#[inline(always)]
fn with_gain(limit: f32, gain: f32, index: usize) -> f32 {
    /// Noise explains this much of a limit at most. The rest is from switching or from spikes.
    const OF_NOISE: f32 = 6.0;
    if index < WITH_UNITS { limit + (gain - 1.0) * smaller(limit, OF_NOISE) } else { limit }
}

impl Standing {
    pub fn of(series: &Series, track: &Track, leeway: Leeway) -> Self {
        let (mut standing, usual_gain) = (Self::default(), track.gain_at(series, 0.0));
        for index in 0..COUNT {
            let (average, limit) = (track.averages[index], track.limit(series, index));
            let ratio = average.abs() / with_gain(limit, usual_gain, index);
            standing.score = larger(standing.score, ratio);
            if ratio > IDLE {
                standing.weigh(index, average, ratio, limit, &leeway);
            }
        }
        standing
    }

    fn weigh(&mut self, index: usize, average: f32, ratio: f32, limit: f32, leeway: &Leeway) {
        let (Channel { signal, weight }, side, size) =
            (CHANNELS[index], side(average), average.abs());
        let envelope = leeway.envelopes[signal][side];
        // A habit is a way of moving. It makes no level more usual.
        let widening = leeway.widening + if signal == LEVEL { 0.0 } else { leeway.habit };
        let excess = size / (with_gain(limit, leeway.gain, index) * widening + WORSE * envelope);
        if index == LATEST_ERROR {
            self.excess = if leeway.is_rushing { excess / FAR_WORSE } else { excess };
            self.is_restless = ratio > 1.0;
            return;
        } else if !leeway.is_rushing {
            self.excess = larger(self.excess, excess / leeway.pause);
        }
        let news = if leeway.is_suspect { ratio * (1.0 - envelope / size) } else { ratio };
        if news > self.lasting {
            (self.lasting, self.furthest) = (news, index);
        }
        if signal == NOISE && side == ABOVE {
            self.noise = larger(self.noise, news);
        }
        self.is_restless |= match weight > SLOWEST {
            true => ratio > CALM,
            false => ratio > if leeway.is_slight { CALM } else { 1.0 } && size > FADED * envelope,
        };
    }
}
