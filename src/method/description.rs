//! The list of methods, and what is true of each before it runs.

use crate::limits;

/// What a method asks of the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Do two samples share a distribution?
    TwoSample,
    /// Does a sample fit a model?
    GoodnessOfFit,
    /// Are two variables independent?
    Independence,
}

impl Question {
    /// The methods that answer this question. The first is the default.
    pub fn methods(self) -> &'static [Method] {
        use Method::*;
        match self {
            Self::TwoSample => &[Auto, Logit, Accuracy, Mmd, Energy, Ume, Me],
            Self::GoodnessOfFit => &[Fssd, Ksd, Lks],
            Self::Independence => &[Nfsic, Fsic, Hsic],
        }
    }

    /// The answer in words. A test that does not reject has found nothing, and proved nothing.
    pub fn verdict(self, rejected: bool) -> &'static str {
        match (self, rejected) {
            (Self::TwoSample, true) => "the samples differ",
            (Self::TwoSample, false) => "no difference found",
            (Self::GoodnessOfFit, true) => "the sample does not fit the model",
            (Self::GoodnessOfFit, false) => "no misfit found",
            (Self::Independence, true) => "the variables are dependent",
            (Self::Independence, false) => "no dependence found",
        }
    }
}

/// A test. Each is defined at the function of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// [`two_sample::auto`](crate::two_sample::auto)
    Auto,
    /// [`two_sample::logit`](crate::two_sample::logit)
    Logit,
    /// [`two_sample::accuracy`](crate::two_sample::accuracy)
    Accuracy,
    /// [`two_sample::mmd`](crate::two_sample::mmd)
    Mmd,
    /// [`two_sample::energy`](crate::two_sample::energy)
    Energy,
    /// [`two_sample::ume`](crate::two_sample::ume)
    Ume,
    /// [`two_sample::me`](crate::two_sample::me)
    Me,
    /// [`goodness_of_fit::fssd`](crate::goodness_of_fit::fssd)
    Fssd,
    /// [`goodness_of_fit::ksd`](crate::goodness_of_fit::ksd)
    Ksd,
    /// [`goodness_of_fit::lks`](crate::goodness_of_fit::lks)
    Lks,
    /// [`independence::nfsic`](crate::independence::nfsic)
    Nfsic,
    /// [`independence::fsic`](crate::independence::fsic)
    Fsic,
    /// [`independence::hsic`](crate::independence::hsic)
    Hsic,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 13] = {
        use Method::*;
        [Auto, Logit, Accuracy, Mmd, Energy, Ume, Me, Fssd, Ksd, Lks, Nfsic, Fsic, Hsic]
    };

    /// The method with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|method| method.name() == name)
    }

    /// The short name, as the command takes it.
    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// The full name, for a report.
    pub fn title(self) -> &'static str {
        self.names()[1]
    }

    /// What the statistic is.
    pub fn statistic_name(self) -> &'static str {
        self.names()[2]
    }

    fn names(self) -> [&'static str; 3] {
        match self {
            Self::Auto => ["auto", "Fused two-sample test", "fused evidence"],
            Self::Logit => ["logit", "Classifier logit test", "mean logit difference"],
            Self::Accuracy => ["accuracy", "Classifier accuracy test", "balanced accuracy"],
            Self::Mmd => ["mmd", "Maximum mean discrepancy test", "unbiased MMD^2"],
            Self::Energy => ["energy", "Energy distance test", "energy distance"],
            Self::Ume => ["ume", "Unnormalised mean embedding test", "unbiased UME^2"],
            Self::Me => ["me", "Mean embedding test", "ME statistic"],
            Self::Fssd => ["fssd", "Finite set Stein discrepancy test", "unbiased FSSD^2"],
            Self::Ksd => ["ksd", "Kernel Stein discrepancy test", "unbiased KSD^2"],
            Self::Lks => ["lks", "Linear-time kernel Stein test", "Stein mean"],
            Self::Nfsic => ["nfsic", "Normalised finite set independence test", "NFSIC^2"],
            Self::Fsic => ["fsic", "Finite set independence test", "FSIC^2"],
            Self::Hsic => ["hsic", "Hilbert-Schmidt independence test", "HSIC"],
        }
    }

    /// The question that the method answers.
    pub fn question(self) -> Question {
        match self {
            Self::Fssd | Self::Ksd | Self::Lks => Question::GoodnessOfFit,
            Self::Nfsic | Self::Fsic | Self::Hsic => Question::Independence,
            _ => Question::TwoSample,
        }
    }

    /// The fewest rows that each sample must have.
    pub fn fewest_rows(self) -> usize {
        match self {
            Self::Auto | Self::Logit | Self::Accuracy | Self::Mmd | Self::Energy => 2,
            Self::Ume | Self::Me | Self::Hsic => 4,
            Self::Nfsic | Self::Fsic => 8,
            Self::Fssd | Self::Ksd | Self::Lks => 20,
        }
    }

    /// The most rows in one call.
    pub fn most_rows(self) -> usize {
        match self {
            Self::Mmd | Self::Energy | Self::Ksd => limits::QUADRATIC_ROWS,
            Self::Hsic => limits::HSIC_ROWS,
            _ => limits::ROWS,
        }
    }

    /// How many test locations the method takes by default, if it takes any.
    pub fn default_locations(self) -> Option<usize> {
        match self {
            Self::Ume | Self::Me | Self::Fssd => Some(5),
            Self::Nfsic | Self::Fsic => Some(10),
            _ => None,
        }
    }
}
