//! Reading a decimal number in a few hundred bytes of code. The tables of `str::parse` alone would
//! add 10 kB to every firmware that takes options.

/// Bits left free at the top of the mantissa, so that it can be multiplied by 10.
const HEADROOM: i32 = 4;
/// Past this power of ten, every mantissa overflows or vanishes.
const MOST_TENS: i32 = 400;

/// The number that `text` spells, such as "-1.5e-3" or "inf".
///
/// The mantissa keeps 120 bits through each step, against the 53 that are returned, so text that
/// was printed to round-trip does.
pub(super) fn read(text: &str) -> Option<f64> {
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let text = text.strip_prefix(['-', '+']).unwrap_or(text);
    if text.eq_ignore_ascii_case("inf") {
        return Some(sign * f64::INFINITY);
    }
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (mut mantissa, tens) = significant_digits(digits)?;
    let tens = tens.saturating_add(exponent.parse().ok()?).clamp(-MOST_TENS, MOST_TENS);

    // The number is mantissa × 10^tens. Trade the tens for twos, one at a time.
    let mut twos = 0;
    for _ in 0..tens.abs() {
        let spare = mantissa.leading_zeros() as i32 - HEADROOM;
        mantissa = if spare >= 0 { mantissa << spare } else { mantissa >> -spare };
        twos -= spare;
        mantissa = if tens > 0 { mantissa * 10 } else { mantissa / 10 };
    }
    Some(sign * libm::scalbn(mantissa as f64, twos))
}

/// Digits with at most one point, as a whole number and the power of ten that it is short of.
fn significant_digits(digits: &str) -> Option<(u128, i32)> {
    let (mut mantissa, mut tens, mut past_point) = (0u128, 0i32, false);
    for byte in digits.bytes() {
        let has_room = mantissa.leading_zeros() as i32 >= HEADROOM;
        match byte {
            b'.' if !past_point => past_point = true,
            b'0'..=b'9' if has_room => {
                mantissa = 10 * mantissa + u128::from(byte - b'0');
                tens = tens.saturating_sub(past_point.into());
            }
            b'0'..=b'9' => tens = tens.saturating_add((!past_point).into()),
            _ => return None,
        }
    }
    (digits.len() > usize::from(past_point)).then_some((mantissa, tens))
}

#[test]
fn it_agrees_with_the_standard_library() {
    let agrees = |text: &str| {
        let expected = text.parse().ok().map(f64::to_bits);
        assert_eq!(read(text).map(f64::to_bits), expected, "{text}");
    };
    let texts = "0 -0 .5 5. +2 1e23 9007199254740993 4503599627370497.5 5e-324 1e999 0e999 1e-999 -Inf \
        . e1 1e 1.2.3 --1 1,5 0x10";
    texts.split(' ').chain([""]).for_each(agrees);
    let mut stream =
        crate::runtime::random::Stream::new(0, crate::runtime::random::Purpose::Bins, 0);
    for _ in 0..20_000 {
        let number = f64::from_bits(stream.bits());
        if number.is_finite() {
            agrees(&std::format!("{number}"));
            agrees(&std::format!("{number:e}"));
            agrees(&std::format!("{number:.16e}"));
        }
    }
}
