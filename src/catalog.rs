//! Every method, from the list of each question.

use crate::method::definition::Definition;
use crate::method::description::{Method, Question};
use crate::method::list::List;
use crate::method::options::Options;
use crate::{goodness_of_fit, independence, two_sample};

const LISTS: [&List; 3] = [&two_sample::LIST, &goodness_of_fit::LIST, &independence::LIST];

const fn count(lists: &[&List]) -> usize {
    let [first, later @ ..] = lists else { return 0 };
    first.methods.len() + count(later)
}

/// The lists, one after another. It fails to compile if two methods share a number.
const fn joined<const COUNT: usize>(mut lists: &[&List]) -> [Method; COUNT] {
    let (mut all, mut done, mut taken) = ([lists[0].methods[0]; COUNT], 0, [false; COUNT]);
    while let [list, later @ ..] = lists {
        let mut methods = list.methods;
        while let [method, others @ ..] = methods {
            let number = method.number() as usize;
            assert!(number < COUNT && !taken[number], "a new method takes the next number");
            (all[done], taken[number]) = (*method, true);
            (done, methods) = (done + 1, others);
        }
        lists = later;
    }
    all
}

impl Question {
    fn list(self) -> &'static List {
        LISTS[self as usize]
    }

    /// The methods that answer this question. The first is the default.
    pub fn methods(self) -> &'static [Method] {
        self.list().methods
    }

    /// The method to run when none is named: the first that takes all the options that are set. If
    /// none does, the first that takes the most, whose error then names one that it does not.
    pub fn default_method(self, options: &Options) -> Method {
        let methods = self.methods().iter().copied();
        let best = methods.min_by_key(|&method| options.ignored_by(method).count());
        best.expect("every question has a method")
    }

    /// This question's method with this [`name`](Method::name).
    pub fn method(self, name: &str) -> Option<Method> {
        self.methods().iter().copied().find(|method| method.name() == name)
    }
}

impl Method {
    /// Every method.
    pub const ALL: [Self; count(&LISTS)] = joined(&LISTS);

    /// The first method with this [`name`](Self::name). Every question has an "auto", and each
    /// one's `test` takes any of them for its own. [`Question::method`] tells them apart.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|method| method.name() == name)
    }

    /// The method with this [`number`](Self::number).
    pub fn from_number(number: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|method| method.number() == number)
    }

    pub(crate) fn definition(self) -> &'static Definition {
        let list = self.question().list();
        &list.definitions[list.place(self).expect("only a list makes a method public")]
    }
}

/// The most bytes that a test allocates, its result included.
///
/// `rows` counts both samples of a two-sample test, and `columns` both variables of an
/// independence test. Count a categorical column once for each level, and a column with missing
/// cells once more. A model's own parameters are not counted. More than two groups take up to
/// their number of times as much.
pub fn memory_bound(method: Method, rows: usize, columns: usize, options: &Options) -> u64 {
    method.definition().memory_bound([rows, columns], 2, options)
}
