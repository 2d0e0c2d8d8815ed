"Lets `gof_test` take the distributions of Distributions.jl."
module SameDistDistributionsExt

using Distributions: AbstractMvNormal, Distribution, MixtureModel, Normal, UnivariateDistribution
using Distributions: cdf, components, cov, mean, probs, var
using SameDist: SameDist, CDF, GaussianModel, refuse

is_normal(distribution) = distribution isa Union{Normal,AbstractMvNormal}

gaussian(normal::Normal) = GaussianModel(mean(normal), var(normal))
gaussian(normal::AbstractMvNormal) = GaussianModel(mean(normal), cov(normal))

# A step may lie anywhere, and a censored distribution has steps too, so look just below each value.
function SameDist.as_cdf(distribution::UnivariateDistribution)
    at(value) = cdf(distribution, value)
    return CDF(at; below=value -> min(at(prevfloat(value)), at(value)))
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
