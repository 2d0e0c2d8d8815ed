"Lets `gof_test` take the distributions of Distributions.jl."
module SameDistDistributionsExt

using Distributions: AbstractMvNormal, Distribution, MixtureModel, Normal
using Distributions: DiscreteUnivariateDistribution, UnivariateDistribution
using Distributions: cdf, components, cov, mean, pdf, probs, var
using SameDist: SameDist, CDF, GaussianModel, refuse

is_normal(distribution) = distribution isa Union{Normal,AbstractMvNormal}

gaussian(normal::Normal) = GaussianModel(mean(normal), var(normal))
gaussian(normal::AbstractMvNormal) = GaussianModel(mean(normal), cov(normal))

SameDist.as_cdf(distribution::UnivariateDistribution) = CDF(value -> cdf(distribution, value))

# Its values need not be whole numbers, so the step at each is its mass.
function SameDist.as_cdf(distribution::DiscreteUnivariateDistribution)
    below(value) = max(cdf(distribution, value) - pdf(distribution, value), 0)
    return CDF(value -> cdf(distribution, value); below)
end

# Normal distributions go by their scores, which every method takes.
function SameDist.built_in(distribution::Distribution)
    is_normal(distribution) && return gaussian(distribution)
    if distribution isa MixtureModel && all(is_normal, components(distribution))
        parts = map(gaussian, components(distribution))
        means = [part.mean for part in parts]
        covariances = [part.covariance for part in parts]
        return SameDist.MixtureModel(probs(distribution), means, covariances)
    end
    distribution isa UnivariateDistribution && return SameDist.as_cdf(distribution)
    # The tests need a density that is smooth everywhere, which a `gradlogpdf` does not promise.
    name = nameof(typeof(distribution))
    return refuse(:model, "$name is not normal; give the gradient of its log density as a function")
end

end
