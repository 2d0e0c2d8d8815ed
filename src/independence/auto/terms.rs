//! The functions of one variable that are multiplied with those of the other.

/// A function of one feature.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Function {
    /// The normal score of its rank.
    Score,
    /// That score's square.
    Square,
    /// Its own value, which sees more than ranks do where a few rows are far out.
    Value,
    /// In a series, its value less that of the row before. Steps forget far sooner than levels do.
    Step,
    /// How far it lies in the upper tail (0) or the lower (1).
    Tail(u8),
    /// cos(πku), where u is its rank's share. The first two are bounded kinds of score and square.
    Wave(u8),
    /// sin(πku) for an even k, so that a whole number of periods is seen in any phase.
    Ripple(u8),
    /// Which side of the median it is on, softened near there.
    Sign,
}

/// The fastest wave, which has half as many periods.
pub(super) const WAVES: usize = 40;

impl Function {
    const PLAINEST: [Self; 7] = [
        Self::Score,
        Self::Square,
        Self::Wave(1),
        Self::Wave(2),
        Self::Value,
        Self::Tail(0),
        Self::Tail(1),
    ];

    /// The functions in order of their use, the most useful first.
    pub fn nth(place: usize) -> Self {
        let Some(further) = place.checked_sub(Self::PLAINEST.len()) else {
            return Self::PLAINEST[place];
        };
        let even = (4 + further / 3 * 2) as u8;
        [Self::Wave(even - 1), Self::Wave(even), Self::Ripple(even)][further % 3]
    }

    /// How many of those come before any wave that is faster than `frequency`.
    pub const fn up_to(frequency: usize) -> usize {
        Self::PLAINEST.len() + (frequency / 2).saturating_sub(1) * 3
    }

    /// Whether it rises or falls all the way.
    pub fn is_monotone(self) -> bool {
        matches!(self, Self::Score | Self::Value | Self::Step | Self::Wave(1))
    }

    /// Whether it measures the distance from the centre.
    pub fn is_size(self) -> bool {
        matches!(self, Self::Square | Self::Wave(2))
    }
}

/// A function of a row of one variable. Features are numbered as in the variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Term {
    Single(u32, Function),
    /// The product of two features' scores.
    Product(u32, u32),
    /// The product of the signs of some of the variable's factors, one for each bit.
    Signs(u16),
    /// The sum of the factors' scores, or of their squares.
    Total(Function),
    /// A principal component.
    Component(u16),
    SquaredComponent(u16),
    /// The kernel at a landmark, in one of the bands.
    Landmark {
        band: u8,
        index: u8,
    },
}
