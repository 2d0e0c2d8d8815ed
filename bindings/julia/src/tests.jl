# The three tests.

"""
    two_sample_test(x, y; method=:auto, options...) -> TestResult

Do two samples share a distribution? The other methods are `:logit`, `:accuracy`, `:mmd`, `:energy`,
`:ume` and `:me`.

A sample is a vector, a matrix, or a named tuple of columns, which are matched by name. Columns hold
numbers, labels, dates or durations, and may have `missing` cells. Strided arrays and views of
`Float64` or `Float32` are read where they lie.

# Options of every test
One that the method would ignore is an error, and `nothing` means the default.

- `observations`: whether a matrix has an observation in each of its `:rows` (default) or `:columns`
- `rng`, which draws the seed, or `seed` itself
- `alpha`, `resamples`, `threads`, and `memory_limit` in bytes
- `scale`: `:pooled` or `:none`
- `null`: `:resampled` or `:asymptotic`
- `block_length`: by default, memory and repeats in the rows are noticed and allowed for. 1 says that
  they are independent, `:auto` that they are a series, and a larger number how much it remembers
- `interleaving`: for two samples from one table, whether each of their rows went to `y`, in its order
- `clusters`: a label for each observation (those of `x`, then those of `y`, with two samples)
- `bandwidth` and, for independence, `y_bandwidth`: a number, `:median` or `:trained`
- `kernel`: `:gaussian` or `:imq`, for `:ksd` and `:lks`
- `locations`: how many to learn (or to draw, with `random_locations=true`), or a table of them
- `ridge` and `training_share`
- `hidden`, `epochs`, `batch`, `learning_rate`, `refit` and `image=(height, width[, channels])`, for
  the classifier. An image's numbers go line by line, with each pixel's channels together
- `instruction_set`: at most `:portable`, `:neon`, `:avx2` or `:avx512`
- `progress`: called with `(stage, done, total)`. It cancels the test by throwing

# Examples
```julia
two_sample_test((a=randn(200), b=rand(200)), (a=randn(300) .+ 0.5, b=rand(300)))
```
"""
function two_sample_test(
    x::Data, y::Data; method::Symbol=:auto, observations::Symbol=:rows, options...
)
    first = Table(x, "x", observations)
    tables = [first, matched(Table(y, "y", observations), names_of(first))]
    schema = Schema(tables)
    cells = map(table -> encoded(table, schema), tables)
    return run_test(:two_sample, method, tables, cells, schema, observations, options)
end

"""
    independence_test(x, y; method=:nfsic, options...) -> TestResult

Are two variables independent? Observation `i` of `x` goes with observation `i` of `y`. The other
methods are `:fsic` and `:hsic`. Inputs and options are those of [`two_sample_test`](@ref).
"""
function independence_test(
    x::Data, y::Data; method::Symbol=:nfsic, observations::Symbol=:rows, options...
)
    tables = [Table(x, "x", observations), Table(y, "y", observations)]
    schemas = [Schema([table]) for table in tables]
    cells, schema = map(encoded, tables, schemas), vcat(schemas...)
    return run_test(:independence, method, tables, cells, schema, observations, options)
end

"""
    gof_test(x, model; method=:fssd, options...) -> TestResult

Does a sample fit a model? The other methods are `:ksd` and `:lks`. Options are those of
[`two_sample_test`](@ref).

`model` is a function from one observation to the gradient of the log density there, those gradients
in the shape of `x`, a [`GaussianModel`](@ref), a [`MixtureModel`](@ref) or an [`RBMModel`](@ref).
None of these may have been fitted to `x`; a [`FittedMixture`](@ref) allows for its own fit.

# Examples
```julia
gof_test(randn(500, 2), point -> -point)
```
"""
function gof_test(x::Data, model; method::Symbol=:fssd, observations::Symbol=:rows, options...)
    sample = Table(x, "sample", observations)
    schema = Schema([sample])
    cells = encoded(sample, schema)
    if model isa FittedMixture
        inputs = Any[cells, whole(:components, model.components)]
        return run_test(:fitted_mixture, method, [sample], inputs, schema, observations, options)
    end
    scores = scores_at(cells, built_in(model), sample, observations)
    numbers = Schema([], fill(:numbers, length(scores.positions)), [[] for _ in scores.positions])
    inputs = Any[cells, encoded(scores, numbers)]
    tables = [sample, scores]
    return run_test(:goodness_of_fit, method, tables, inputs, schema, observations, options)
end

function method_number(method::Symbol)::UInt32
    number = Ref{UInt32}()
    checked() do error
        @ccall LIBRARY.samedist_method_from_name(
            method::Cstring, number::Ref{UInt32}, error::Ref{CError}
        )::Cint
    end
    return number[]
end

for (question, Second) in (
    :two_sample => CMatrix, :independence => CMatrix, :goodness_of_fit => CMatrix,
    :fitted_mixture => Csize_t,
)
    @eval function ask(::Val{$(QuoteNode(question))}, method, x, y, options, result, error)
        return ccall(
            ($(QuoteNode(Symbol(:samedist_, question))), LIBRARY), Cint,
            (UInt32, CMatrix, $Second, Ref{COptions}, Ref{CResult}, Ref{CError}),
            method, CMatrix(x), $Second(y), options, result, error,
        )
    end
end

"Replaces `rng` among the keywords by the seed that it draws, unless there is a seed."
function seed!(keywords::Dict{Symbol,Any})
    rng = pop!(keywords, :rng, default_rng())
    rng isa AbstractRNG || refuse(:rng, "must be a random number generator")
    isnothing(get(keywords, :seed, nothing)) && (keywords[:seed] = rand(rng, UInt64))
    return keywords
end

function run_test(
    question::Symbol, method::Symbol, tables::Vector{Table}, inputs::Vector, schema::Schema,
    observations::Symbol, given::AbstractDict,
)
    keywords = Dict{Symbol,Any}(given)
    if get(keywords, :locations, nothing) isa Union{Data,Tuple}
        push!(tables, table_like(keywords[:locations], "locations", schema, observations))
        keywords[:locations] = encoded(last(tables), schema)
    end
    number, options, result = method_number(method), COptions(), CResult()
    try
        with_places(tables...) do
            with_options(options, schema, seed!(keywords)) do options, error
                GC.@preserve inputs ask(Val(question), number, inputs..., options, result, error)
            end
        end
        return TestResult(result, schema, observations, options.seed)
    finally
        @ccall LIBRARY.samedist_result_free(result::Ref{CResult})::Cvoid
    end
end

"""
    memory_bound(method, rows, columns; options...)

The most bytes that a test allocates. `rows` counts both samples, and `columns` both variables of an
independence test. Count a column of labels once for each, and one with missing cells once more.
"""
function memory_bound(method::Symbol, rows::Integer, columns::Integer; options...)
    number, bytes = method_number(method), Ref{UInt64}()
    rows, columns = whole(:rows, rows), whole(:columns, columns)
    with_options(COptions(), Schema([], [], []), options) do options, error
        @ccall LIBRARY.samedist_memory_bound(
            number::UInt32, rows::Csize_t, columns::Csize_t, options::Ref{COptions},
            bytes::Ref{UInt64}, error::Ref{CError},
        )::Cint
    end
    return Int(min(bytes[], typemax(Int)))
end
