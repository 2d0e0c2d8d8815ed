//! The list of one question's methods, and what follows from it.

use super::definition::Definition;
use super::description::{Method, Question};
use super::options::Options;
use super::validate::NOT_TAKEN;
use crate::error::{Error, Result};
use crate::setting::description::{Configurable, Setting};
use crate::setting::value::refusal;

/// Lists a question's methods, the default first, as `Constant = file`. Each file has a
/// `DEFINITION`, and a function of the file's own name and of the type `Function`.
///
/// This exports the functions, names each method as `Method::Constant`, and makes the module's
/// `LIST` and `FUNCTIONS`. Those are apart so that to ask about methods links none of their code.
macro_rules! methods {
    ($question:expr; $($constant:ident = $file:ident,)+) => {
        $(pub use $file::$file;)+

        #[allow(non_upper_case_globals, reason = "they are used as an enum's variants are")]
        impl $crate::method::description::Method {$(
            #[doc = concat!("See [`", stringify!($file), "()`].")]
            pub const $constant: Self = $file::DEFINITION.method();
        )+}

        pub(crate) const LIST: $crate::method::list::List = $crate::method::list::List::new(
            $question,
            &[$($file::DEFINITION.method()),+],
            &[$($file::DEFINITION),+],
        );
        const FUNCTIONS: &[Function] = &[$($file::$file),+];
        static TAKERS: $crate::method::list::Takers = $crate::method::list::Takers::new(&LIST);
    };
}
pub(crate) use methods;

const SETTINGS: &[Setting<Options>] = Options::SETTINGS;

/// The methods of one question.
pub(crate) struct List {
    question: Question,
    pub methods: &'static [Method],
    pub definitions: &'static [Definition],
}

impl List {
    /// Fails to compile if a method is in the wrong list, or takes an option that does not exist.
    pub const fn new(
        question: Question,
        methods: &'static [Method],
        definitions: &'static [Definition],
    ) -> Self {
        let mut rest = methods;
        while let [Method(about), later @ ..] = rest {
            assert!(about.question as u8 == question as u8, "this is another question's method");
            let mut names = about.takes;
            while let [name, others @ ..] = names {
                assert!(is_listed_option(name), "`takes` names no option of only some methods");
                names = others;
            }
            rest = later;
        }
        Self { question, methods, definitions }
    }

    /// Where `method` is in the list. One that several questions have, as "auto", stands for each.
    pub fn place(&self, method: Method) -> Result<usize> {
        let cause = match self.question {
            Question::TwoSample => "this is not a two-sample method",
            Question::GoodnessOfFit => "this is not a goodness-of-fit method",
            Question::Independence => "this is not an independence method",
        };
        let place = self.methods.iter().position(|listed| listed.name() == method.name());
        place.ok_or(refusal(cause).about("method"))
    }
}

/// For each option, a sentence that says which of a question's methods take it. They are written
/// at compile time, since an [`Error`] holds only static text.
pub(crate) struct Takers([Sentence; SETTINGS.len()]);

impl Takers {
    pub const fn new(list: &List) -> Self {
        let mut sentences = [Sentence::EMPTY; SETTINGS.len()];
        let mut at = 0;
        while at < SETTINGS.len() {
            sentences[at] = who_takes(list.methods, SETTINGS[at].name);
            at += 1;
        }
        Self(sentences)
    }

    /// A method knows only that it does not take an option. This says which methods do.
    pub fn explain(&'static self, error: Error) -> Error {
        let is_about = |name| error == NOT_TAKEN.about(name);
        match SETTINGS.iter().zip(&self.0).find(|(setting, _)| is_about(setting.name)) {
            Some((setting, takers)) => refusal(takers.as_str()).about(setting.name),
            None => error,
        }
    }
}

const fn who_takes(methods: &[Method], option: &str) -> Sentence {
    let takers = count_takers(methods, option);
    if takers == 0 {
        return Sentence::EMPTY.and("no method for this question takes it");
    }
    let (mut sentence, mut rest) = (Sentence::EMPTY.and("only "), methods);
    while let [Method(about), later @ ..] = rest {
        if contains(about.takes, option) {
            sentence = sentence.and(about.name).and(match count_takers(later, option) {
                0 => "",
                1 => " and ",
                _ => ", ",
            });
        }
        rest = later;
    }
    sentence.and(if takers == 1 { " takes it" } else { " take it" })
}

const fn count_takers(methods: &[Method], option: &str) -> usize {
    let [Method(about), later @ ..] = methods else { return 0 };
    contains(about.takes, option) as usize + count_takers(later, option)
}

const fn is_listed_option(name: &str) -> bool {
    let mut rest = SETTINGS;
    while let [setting, later @ ..] = rest {
        if matches!(setting.listed_as, Some(listed) if same(listed, name)) {
            return true;
        }
        rest = later;
    }
    false
}

const fn contains(names: &[&str], name: &str) -> bool {
    let [first, later @ ..] = names else { return false };
    same(first, name) || contains(later, name)
}

/// `==` on text is not yet allowed at compile time. Names are in lower case.
const fn same(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b)
}

/// Text that is put together at compile time. One that is too long fails to compile.
#[derive(Clone, Copy)]
struct Sentence {
    bytes: [u8; 96],
    length: usize,
}

impl Sentence {
    const EMPTY: Self = Self { bytes: [0; _], length: 0 };

    const fn and(mut self, text: &str) -> Self {
        let (_, unused) = self.bytes.split_at_mut(self.length);
        unused.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        self.length += text.len();
        self
    }

    fn as_str(&self) -> &str {
        core::str::from_utf8(&self.bytes[..self.length]).unwrap_or_default()
    }
}
