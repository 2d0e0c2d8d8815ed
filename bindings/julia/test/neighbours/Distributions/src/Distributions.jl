module Distributions

export AbstractMvNormal, Distribution, Exponential, MixtureModel, MvNormal, Normal
export Bernoulli, Dirichlet, UnivariateDistribution
export cdf, components, cov, mean, probs, var

abstract type Distribution end
abstract type UnivariateDistribution <: Distribution end
abstract type AbstractMvNormal <: Distribution end

struct Dirichlet <: Distribution end
struct Exponential <: UnivariateDistribution end
struct Bernoulli <: UnivariateDistribution end

struct Normal <: UnivariateDistribution
    centre::Float64
    deviation::Float64
end

struct MvNormal <: AbstractMvNormal
    centre::Vector{Float64}
    covariance::Matrix{Float64}
end

struct MixtureModel{Part<:Distribution} <: Distribution
    parts::Vector{Part}
    weights::Vector{Float64}
end

cdf(::Exponential, value::Real) = -expm1(-max(value, 0))
cdf(::Bernoulli, value::Real) = ((value >= 0) + (value >= 1)) / 2
mean(normal::Union{Normal,MvNormal}) = normal.centre
var(normal::Normal) = normal.deviation^2
cov(normal::MvNormal) = normal.covariance
components(mixture::MixtureModel) = mixture.parts
probs(mixture::MixtureModel) = mixture.weights

end
