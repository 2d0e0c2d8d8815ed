"Lets `gof_test` take the normal distributions of Distributions.jl, and mixtures of them."
module SameDistDistributionsExt

using Distributions: AbstractMvNormal, Distribution, MixtureModel, Normal
using Distributions: components, cov, mean, probs, var
using SameDist: SameDist, GaussianModel, refuse

gaussian(normal::Normal) = GaussianModel(mean(normal), var(normal))
gaussian(normal::AbstractMvNormal) = GaussianModel(mean(normal), cov(normal))

# The tests need a density that is smooth everywhere, which a `gradlogpdf` does not promise.
function gaussian(other::Distribution)
    name = nameof(typeof(other))
    return refuse(:model, "$name is not normal; give the gradient of its log density as a function")
end

SameDist.built_in(distribution::Distribution) = gaussian(distribution)

function SameDist.built_in(mixture::MixtureModel)
    parts = map(gaussian, components(mixture))
    means = [part.mean for part in parts]
    covariances = [part.covariance for part in parts]
    return SameDist.MixtureModel(probs(mixture), means, covariances)
end

end
