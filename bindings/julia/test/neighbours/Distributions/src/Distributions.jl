module Distributions

export AbstractMvNormal, Distribution, Exponential, MixtureModel, MvNormal, Normal
export components, cov, mean, probs, var

abstract type Distribution end
abstract type AbstractMvNormal <: Distribution end

struct Exponential <: Distribution end

struct Normal <: Distribution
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

mean(normal::Union{Normal,MvNormal}) = normal.centre
var(normal::Normal) = normal.deviation^2
cov(normal::MvNormal) = normal.covariance
components(mixture::MixtureModel) = mixture.parts
probs(mixture::MixtureModel) = mixture.weights

end
