# The ways to give gof_test a model.

"""
    GaussianModel(mean, covariance)

A normal distribution, for [`gof_test`](@ref).
"""
struct GaussianModel
    mean::Vector{Float64}
    covariance::Matrix{Float64}
end

GaussianModel(mean::Real, variance::Real) = GaussianModel([mean], [variance;;])

"""
    MixtureModel(weights, means, covariances)

A mixture of normal distributions, from vectors of weights, mean vectors and matrices.

After `using Distributions` the bare name is that package's, whose mixtures of normals
[`gof_test`](@ref) also takes. This one is then `SameDist.MixtureModel`.
"""
struct MixtureModel
    weights::Vector{Float64}
    means::Vector{Vector{Float64}}
    covariances::Vector{Matrix{Float64}}
end

"""
    RBMModel(weights, visible_bias, hidden_bias)

A Gaussian-Bernoulli restricted Boltzmann machine with hidden units of ±1. `weights` has a row for
each visible unit.
"""
struct RBMModel
    weights::Matrix{Float64}
    visible_bias::Vector{Float64}
    hidden_bias::Vector{Float64}
end

"""
    FittedMixture(components)

A mixture of normal distributions that [`gof_test`](@ref) fits to the sample. The p-value allows for
the fitting.
"""
struct FittedMixture
    components::Int
end

const BuiltInModel = Union{GaussianModel,MixtureModel,RBMModel}

"The built-in model that another package's stands for. An extension adds the methods."
built_in(model) = model

function write_scores(scores::Matrix{Float64}, x::CMatrix, model::GaussianModel, error::CError)
    return GC.@preserve model @ccall LIBRARY.samedist_gaussian_scores(
        x::CMatrix, CMatrix(model.mean)::CMatrix, CMatrix(model.covariance)::CMatrix,
        scores::Ptr{Float64}, error::Ref{CError},
    )::Cint
end

function write_scores(scores::Matrix{Float64}, x::CMatrix, model::MixtureModel, error::CError)
    isempty(model.means) && refuse(:means, "there are none")
    means, covariances = stack(model.means; dims=1), vcat(model.covariances...)
    return GC.@preserve model means covariances @ccall LIBRARY.samedist_mixture_scores(
        x::CMatrix, CMatrix(model.weights)::CMatrix, CMatrix(means)::CMatrix,
        CMatrix(covariances)::CMatrix, scores::Ptr{Float64}, error::Ref{CError},
    )::Cint
end

function write_scores(scores::Matrix{Float64}, x::CMatrix, model::RBMModel, error::CError)
    return GC.@preserve model @ccall LIBRARY.samedist_rbm_scores(
        x::CMatrix, CMatrix(model.weights)::CMatrix, CMatrix(model.visible_bias)::CMatrix,
        CMatrix(model.hidden_bias)::CMatrix, scores::Ptr{Float64}, error::Ref{CError},
    )::Cint
end

function computed_scores(cells::CMatrix, model::BuiltInModel, ::Bool)
    scores = zeros(cells.columns, cells.rows)
    checked(error -> write_scores(scores, cells, model, error))
    return scores'
end

function computed_scores(cells::CMatrix, score, takes_number::Bool)
    scores = fill(NaN, cells.rows, cells.columns)
    for row in axes(scores, 1)
        point = row_of(cells, row)
        # The core reports a missing or infinite cell better than the function would.
        all(isfinite, point) || continue
        value = score(takes_number ? only(point) : point)
        valid = value isa Union{Real,Tuple,AbstractArray} && length(value) == length(point)
        valid || refuse(:score, "must return $(length(point)) numbers, but did not for row $row")
        scores[row, :] = vec(collect(value))
    end
    return scores
end

"The model's score at each row of the `frame` that was made of `sample`."
function scores_at(frame::Frame, model, sample, observations::Symbol)
    table = if model isa Union{AbstractVecOrMat,NamedTuple} || is_table(model)
        Table(model, "scores", observations)
    else
        takes_number = sample isa AbstractVector && !is_table(sample)
        Table(computed_scores(first(frame.samples).cells, model, takes_number), "scores", :rows)
    end
    (; names, kinds) = frame.schema
    return Conformed(table, Schema(names, fill(:numbers, length(kinds)), [String[] for _ in kinds]))
end
