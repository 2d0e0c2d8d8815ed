//! What follows from the descriptions of methods and options, and how their types may be used.

use crate::common::{Draws, run};
use samedist::goodness_of_fit::{Model, lks};
use samedist::monitor::Calibration;
use samedist::setting::{Configurable, Kind, Value};
use samedist::{ErrorKind, Method, Options, Outcome, Question, Sample, two_sample};

const _: () = {
    const fn crosses_threads<T: Send + Sync + std::fmt::Debug>() {}
    crosses_threads::<Options>();
    crosses_threads::<Calibration>();
    crosses_threads::<Outcome>();
    crosses_threads::<samedist::Error>();
};

fn with(name: &str, text: &'static str) -> samedist::Result<Options<'static>> {
    let mut options = Options::default();
    Options::setting(name)?.set(&mut options, text, Box::leak(Box::default()))?;
    Ok(options)
}

#[test]
fn text_sets_an_option_and_is_shown_again() {
    let cases = [
        ("alpha", "1e-3", "0.001"),
        ("resamples", "auto", "auto"),
        ("block_length", "auto", "auto"),
        ("block_length", "7", "7"),
        ("bandwidth", "median", "median"),
        ("y_bandwidth", "2.5", "2.5"),
        ("kernel", "imq", "imq"),
        ("hidden", "8, 4", "8,4"),
        ("image", "28x20", "28,20,1"),
        ("memory_limit", "1.5 KiB", "1536"),
        ("memory_limit", "16G", "17179869184"),
        ("memory_limit", "Inf", "18446744073709551615"),
    ];
    for (name, text, shown) in cases {
        let options = with(name, text).unwrap();
        assert_eq!(Options::setting(name).unwrap().get(&options).to_string(), shown);
        assert!(format!("{options:?}").contains(&format!(" {name}: {shown},")), "{options:?}");
    }
}

#[test]
fn bad_text_is_refused_with_the_rule() {
    let cases = [
        ("scale", "Pooled", "scale: must be one of pooled, none"),
        ("bandwidth", "wide", "bandwidth: must be a number, median, trained or auto"),
        ("bandwidth", "inf", "bandwidth: must be a finite number above 0"),
        ("threads", "2000", "threads: must be from 1 to 1024, not 2000"),
        ("resamples", "18446744073709551615", "resamples: must be from 1 to"),
        ("memory_limit", "-1G", "memory_limit: must be a number of bytes"),
        ("image", "0x5", "image: must be a height, a width"),
    ];
    for (name, text, message) in cases {
        let error = with(name, text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

/// A description whose type does not suit its field fails here.
#[test]
fn every_option_holds_a_value_of_its_type_and_only_its_takers_accept_it() {
    let x = Draws::new(1).normals(30, 1);
    for setting in Options::SETTINGS {
        let text = match setting.kind {
            Kind::Flag => "true",
            Kind::Choice => setting.words()[1],
            Kind::Number(_) => "0.25",
            Kind::Shape => "2,3,4",
            _ => "99",
        };
        let options = with(setting.name, text).unwrap();
        assert_ne!(setting.get(&options), Value::Unset);
        assert_eq!(setting.get(&options).to_string(), text, "{}", setting.name);
        assert!(Method::ALL.iter().any(|method| method.takes(setting)), "{}", setting.name);
        for method in Method::ALL.into_iter().filter(|method| !method.takes(setting)) {
            let error = run(method, &x, &x, &options).unwrap_err();
            assert!(setting.name.ends_with(error.argument().unwrap()), "{method:?}: {error}");
        }
    }
}

#[test]
fn an_ignored_option_is_answered_with_those_who_take_it() {
    let x = Sample::from_column(&[1.0, 2.0, 3.0]);
    let refusal = |name, text| {
        let options = with(name, text).unwrap();
        two_sample::test(Method::Energy, x, x, &options).unwrap_err().to_string()
    };
    assert_eq!(refusal("refit", "true"), "refit: only logit takes it");
    assert_eq!(refusal("bandwidth", "1"), "bandwidth: only mmd, ume and me take it");
    assert_eq!(refusal("kernel", "imq"), "kernel: no method for this question takes it");
}

#[test]
fn a_method_is_found_by_name_and_by_number_and_is_a_pattern() {
    for method in Method::ALL {
        assert_eq!(method.question().method(method.name()), Some(method));
        assert_eq!(Method::from_number(method.number()), Some(method));
        assert!(!method.title().is_empty() && !method.statistic_name().is_empty());
        assert_eq!(matches!(method, Method::Mmd), method.name() == "mmd");
        let locations = Options::setting("locations").unwrap();
        assert_eq!(method.takes(locations), method.default_locations().is_some());
    }
    assert_eq!(Question::Independence.method("mmd"), None);
}

#[test]
fn a_score_function_that_fails_ends_the_test() {
    let (cells, calls) = (Vec::from_iter((0..40).map(f64::from)), std::cell::Cell::new(0));
    let score = |row: &[f64], score: &mut [f64]| {
        calls.set(calls.get() + 1);
        score[0] = -row[0];
        if row[0] < 25.0 { Ok(()) } else { Err("outside {x < 25} and {}") }
    };
    let test =
        |cells| lks(Sample::from_column(cells), Model::TryFunction(&score), &Options::default());
    let error = test(&cells[..]).unwrap_err();
    assert_eq!((error.kind(), calls.get()), (ErrorKind::Model, 26));
    assert_eq!(error.to_string(), "model, row 25: outside {x < 25} and {}");
    assert!(test(&cells[..25]).is_ok());
}
