//! Testing a frame, and the report of a result.

use super::choices::named_method;
use super::frame::{read_frame, samedist_frame};
use super::model::{samedist_model, with_model};
use super::options::{read_options, samedist_options, with_options};
use super::pointer::{reference_mut, text};
use super::refusal::Caller;
use super::result::{deliver, samedist_result, storage};
use super::settings::take_choice;
use super::status::{guard, samedist_error, samedist_status};
use crate::goodness_of_fit::Model;
use crate::{Error, ErrorKind, Report};
use alloc::string::ToString;
use core::ffi::c_char;

/// Tests a frame: its samples, its two variables, or its one table against a `model`, which is
/// otherwise NULL. `method` is a name such as "energy", or NULL for the first of the question's
/// methods that takes all the options that are set. The frame supplies the options' columns and any
/// clusters, pairs, given columns, weights, interleaving and bounds. The settings that it took are
/// passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_frame_test(
    frame: *const samedist_frame,
    method: *const c_char,
    model: *const samedist_model,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        let (caller, words) = (Caller::new(error), core::cell::Cell::new(None));
        let status = deliver(result, error, &|| {
            let frame = read_frame(frame)?;
            let named = (!method.is_null()).then(|| text("method", method).and_then(named_method));
            let named = named.transpose()?;
            let given = read_options(options)?;
            let (_, rest) = take_choice(given.settings, given.setting_count)?;
            let options =
                &samedist_options { settings: rest.as_ptr(), setting_count: rest.len(), ..given };
            let test = |model: Option<Model>| {
                words.set(model.map(|model| model.words()));
                with_options(options, |options| {
                    let method = named.unwrap_or_else(|| frame.question().default_method(options));
                    frame.test(method, model, options).map_err(|refusal| caller.hold(refusal))
                })
            };
            if model.is_null() { test(None) } else { with_model(model, |model| test(Some(model))) }
        });
        if let Ok(storage) = storage(result) {
            (*storage).model = words.take();
        }
        caller.finish(status)
    }
}

/// Points `text` at the result's report, as the command prints it. The result owns it until the
/// next call of this function. `frame` is the one that was tested, or NULL; without it, the report
/// quotes no values, and counts rows and columns from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_result_report(
    result: *mut samedist_result,
    frame: *const samedist_frame,
    text: *mut *const c_char,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let (storage, text) = (storage(result)?, reference_mut("text", text)?);
            let (outcome, frame) =
                (&(*storage).outcome, (!frame.is_null()).then(|| read_frame(frame)).transpose()?);
            if frame.is_some_and(|frame| !outcome.is_of(frame)) {
                return Err(Error::new(ErrorKind::Mismatch, "it is not the one that was tested")
                    .about("frame"));
            }
            let surface = (*storage).surface.as_ref().map(|surface| &surface.0);
            let report = Report::new(outcome, frame)
                .with_surface(surface)
                .with_model((*storage).model.clone());
            (*storage).report = report.to_string() + "\0";
            *text = (*storage).report.as_ptr().cast();
            Ok(())
        })
    }
}
