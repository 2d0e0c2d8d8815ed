//! The colours and the lettering.

use plotters::style::RGBColor;

/// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
pub const SIDES: [RGBColor; 2] = [RGBColor(0, 114, 178), RGBColor(213, 94, 0)];
pub const SCORE: RGBColor = RGBColor(0, 158, 115);
pub const OBSERVED: RGBColor = RGBColor(204, 121, 167);
pub const CHANGED: RGBColor = RGBColor(230, 159, 0);
pub const GREY: RGBColor = RGBColor(90, 90, 90);

pub fn capitalised(words: &str) -> String {
    words[..1].to_uppercase() + &words[1..]
}
