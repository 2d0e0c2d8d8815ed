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

"""
    CDF(at; below, discrete=false)

A model for [`gof_test`](@ref) that is given by its distribution function. `at` is a function from a
value to P(X ≤ value), or those probabilities in the shape of the sample. A model with discrete values
also needs P(X < value): give `below` in the same way, or `discrete=true` for a function on the whole
numbers.

One function serves every column. For one each, give `gof_test` a vector or a named tuple of `CDF`s.
"""
struct CDF
    at::Any
    below::Any
end

function CDF(at; below=nothing, discrete::Bool=false)
    discrete || return CDF(at, below)
    isnothing(below) || refuse(:discrete, "cannot be given with below")
    is_values(at) && refuse(:discrete, "needs a function; with values, give below")
    return CDF(value -> at(floor(value)), value -> at(ceil(value) - 1))
end

is_values(model) = model isa Union{AbstractVecOrMat,NamedTuple} || is_table(model)

const BuiltInModel = Union{GaussianModel,MixtureModel,RBMModel}

"The built-in model that another package's stands for. An extension adds the methods."
built_in(model) = model

"The `CDF` that a column's model stands for, or `nothing`. An extension adds methods."
as_cdf(model) = model isa CDF ? model : nothing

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

function computed_scores(frame::Frame, model::BuiltInModel, ::Bool)
    (; cells) = first(frame.samples)
    scores = zeros(cells.columns, cells.rows)
    checked(error -> write_scores(scores, cells, model, error))
    return scores'
end

function computed_scores(frame::Frame, score, takes_number::Bool)
    (; cells) = first(frame.samples)
    scores = fill(NaN, cells.rows, cells.columns)
    for row in axes(scores, 1)
        point = row_of(cells, row)
        # The core reports a missing or infinite cell better than the function would.
        all(isfinite, point) || continue
        all(b -> b.low <= point[b.column + 1] <= b.high, frame.bounds) || continue
        value = score(takes_number ? only(point) : point)
        valid = value isa Union{Real,Tuple,AbstractArray} && length(value) == length(point)
        valid || refuse(:score, "must return $(length(point)) numbers, but did not for row $row")
        scores[row, :] = vec(collect(value))
    end
    return scores
end

"A `CDF` for each of the frame's columns, from a list of them or from one for all."
function column_cdfs(schema::Schema, models)::Vector{CDF}
    count = length(schema.kinds)
    models isa CDF && return fill(models, count)
    if models isa NamedTuple && !isempty(schema.names)
        absent = setdiff(schema.names, keys(models))
        isempty(absent) || refuse(:model, "it has nothing for $(join(absent, ", "))")
        models = models[schema.names]
    end
    found = length(models)
    found == count || refuse(:model, "it has $found entries, but the sample has $count columns")
    return CDF[as_cdf(model) for model in models]
end

"Each column's function at each of its cells."
function computed_probabilities(cells::CMatrix, functions::Vector, source::Symbol)
    any(is_values, functions) && refuse(source, "give functions for all columns, or values for all")
    probabilities = fill(NaN, cells.rows, cells.columns)
    for row in axes(probabilities, 1), (column, value) in enumerate(row_of(cells, row))
        isfinite(value) || continue
        probability = functions[column](value)
        probability isa Real || refuse(source, "must return a number, but did not for row $row")
        probabilities[row, column] = probability
    end
    return probabilities
end

function cdf_tables(frame::Frame, model, observations::Symbol)::Vector{Table}
    if model isa CDF && is_values(model.at)
        sources = ("cdf" => model.at, "cdf_below" => model.below)
        return [Table(given, name, observations) for (name, given) in sources if !isnothing(given)]
    end
    cdfs, (; cells) = column_cdfs(frame.schema, model), first(frame.samples)
    table(source, functions) =
        Table(computed_probabilities(cells, functions, source), String(source), :rows)
    at = table(:cdf, [cdf.at for cdf in cdfs])
    all(cdf -> isnothing(cdf.below), cdfs) && return [at]
    return [at, table(:cdf_below, [something(cdf.below, cdf.at) for cdf in cdfs])]
end

is_cdfs(model) = model isa Union{List,NamedTuple} && all(item -> !isnothing(as_cdf(item)), model)

"What the core needs of a model at each cell of the `frame` that was made of `sample`."
function model_tables(frame::Frame, model, sample, observations::Symbol)::Vector{Conformed}
    tables = if model isa FittedMixture
        Table[]
    elseif model isa CDF || is_cdfs(model) && !isempty(model)
        cdf_tables(frame, model, observations)
    elseif is_values(model)
        [Table(model, "scores", observations)]
    else
        takes_number = sample isa AbstractVector && !is_table(sample)
        [Table(computed_scores(frame, model, takes_number), "scores", :rows)]
    end
    (; names, kinds) = frame.schema
    numbers = Schema(names, fill(:numbers, length(kinds)), [String[] for _ in kinds])
    return Conformed[Conformed(table, numbers) for table in tables]
end

"The C form of a model with these `tables`, whose sources name its fields."
function c_model!(kept::Vector{Any}, model, tables::Vector{Conformed})
    model isa FittedMixture && return CModel(; components=whole(:components, model.components))
    fields = (Symbol(table.source) => keep!(kept, [table.cells]) for table in tables)
    return CModel(; unbounded=model isa BuiltInModel, fields...)
end

function whole(name::Symbol, value::Integer)::Csize_t
    return 0 <= value <= typemax(Int) ? value : refuse(name, "must be from 0 to $(typemax(Int))")
end
