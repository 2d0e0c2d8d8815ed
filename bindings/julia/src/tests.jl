# The three tests.

"""
    two_sample_test(x, y; method=:auto, options...) -> TestResult
    two_sample_test(samples; method=:auto, options...) -> TestResult
    two_sample_test(table; by, groups, method=:auto, options...) -> TestResult

Do two or more samples share a distribution? The other methods are `:mmd` and `:energy` and, for two
samples, `:logit`, `:accuracy`, `:ume` and `:me`.

A sample is a vector, a matrix, a named tuple of columns or any Tables.jl table. Named columns are
matched by name. Columns hold numbers, labels, dates, periods or times of day, and may have `missing`
cells. Strided arrays and views of `Float64` or `Float32` are read where they lie.

`samples` is a vector of samples or of `name => sample` pairs, or an array of draws with a sample for
each chain: iterations × parameters × chains. The column `by` splits one table into samples, and
`groups` gives the labels of those to compare, in order.

# Designs
`clusters`, `pairs`, `given` and `weights` each name a column, or have an entry for each observation:
sample after sample or, with `by`, in the table's order.

- `clusters`: observations with the same label are one patient, device or other unit
- `pairs`: those with the same label are a pair, or a matched set. `paired=true` pairs them by place
- `given`: compare only among those that are alike in this. It may be several names, a matrix or a table
- `weights`: what each counts for. A sample without the named column has equal weights
- `tolerance`: decide whether the distance between the samples is below this, from 0 to 1

# Choosing columns
Named columns of timestamps or keys are left out, and listed in the result's `left_out`. The first
three keywords take a name or a list of names.

- `columns`: use just these, whatever they hold
- `exclude`: leave these out
- `categorical`: read these numbers as labels
- `letter_case`: whether to `:merge` or `:keep` labels that differ only in it

# Options of every test
One that the method would ignore is an error, and `nothing` means the default. Without a `method`, the
test is the first that takes all the options given.

- `observations`: whether a matrix has an observation in each of its `:rows` (default) or `:columns`
- `rng`, which draws the seed, or `seed` itself
- `alpha`, `resamples`, `threads`, and `memory_limit` in bytes
- `scale`: `:pooled` or `:none`
- `null`: `:resampled` or `:asymptotic`
- `block_length`: by default, memory and repeats in the rows are noticed and allowed for. 1 says that
  they are independent, `:auto` that they are a series, and a larger number how much it remembers
- `interleaving`: for two samples from one table, whether each of their rows went to `y`, in its order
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
two_sample_test((size=randn(400), arm=rand(["old", "new"], 400)); by=:arm)
two_sample_test(randn(1000, 3, 4); tolerance=0.2)
```
"""
function two_sample_test(x, y; options...)
    return run_test(inputs_of(; x, y), STACKED, nothing, keywords_of(options))
end

function two_sample_test(data; options...)
    keywords = keywords_of(options)
    is_split = haskey(keywords, :by)
    inputs = is_split ? inputs_of(; table=with_row_data!(keywords, data)) : samples_in(data)
    return run_test(inputs, STACKED, nothing, keywords)
end

"""
    independence_test(x, y; method=:auto, options...) -> TestResult

Are two variables independent? Observation `i` of `x` goes with observation `i` of `y`. The default
names the `columns` and `pairs` that depend, each with its strength and form. The other methods are
`:nfsic`, `:fsic` and `:hsic`. Inputs and options are those of [`two_sample_test`](@ref), with
`clusters`, `given` and `weights` among the designs.
"""
function independence_test(x, y; options...)
    return run_test(inputs_of(; x, y), SIDE_BY_SIDE, nothing, keywords_of(options))
end

"""
    gof_test(x, model; method=:auto, options...) -> TestResult

Does a sample fit a model? The default names the `columns`, `pairs` and `directions` that misfit, and
says how. The other methods are `:fssd`, `:ksd` and `:lks`. Options are those of
[`two_sample_test`](@ref), and `bounds`.

`model` is a function from one observation to the gradient of the log density there, those gradients
in the shape of `x`, a [`GaussianModel`](@ref), a [`MixtureModel`](@ref) or an [`RBMModel`](@ref).
It may also be a distribution function, as a [`CDF`](@ref), or one for each column. With
Distributions.jl it may be any univariate distribution, one for each column, an `MvNormal` or a
mixture of those.
It follows the columns in use: less any that are left out, and in the order of `columns` if given.
None of these may have been fitted to `x`; a [`FittedMixture`](@ref) allows for its own fit.

`bounds` says where a model with gradients ends, as in `(; sigma=(0, Inf))` or `[2 => (0, 1)]`. An
observation outside them is misfit, and the function is not called there.

# Examples
```julia
using Random
gof_test(randn(500, 2), point -> -point)
gof_test(randexp(500), value -> -1; bounds=(0, Inf))
gof_test(randexp(500), CDF(value -> -expm1(-value)))
```
"""
function gof_test(x, model; options...)
    isnothing(model) && refuse(:model, "there is none")
    return run_test(inputs_of(; sample=x), STACKED, built_in(model), keywords_of(options))
end

"Takes `locations` from the keywords if they are points, and not a count."
given_locations!(keywords::Keywords) =
    get(keywords, :locations, 0) isa Number ? nothing : pop!(keywords, :locations)

"Tests a frame, and runs `body` on the C result."
function with_result(body::Function, frame::Frame, method, model, lent::Lent)
    name = isnothing(method) ? C_NULL : keep_text!(lent.kept, "method", string(method))
    result = CResult()
    try
        with_options(lent) do options, error
            @ccall LIBRARY.samedist_frame_test(
                frame.c::Ref{CFrame}, name::Ptr{UInt8}, model::Ptr{CModel},
                options::Ref{COptions}, result::Ref{CResult}, error::Ref{CError},
            )::Cint
        end
        return body(result)
    finally
        @ccall LIBRARY.samedist_result_free(result::Ref{CResult})::Cvoid
    end
end

"Tests the `inputs`. There is a `model` only for goodness of fit."
function run_test(inputs::Inputs, arrangement::UInt32, model, keywords::Keywords)
    observations = pop!(keywords, :observations, :rows)
    method = pop!(keywords, :method, nothing)
    points = given_locations!(keywords)
    names = identifiers(seed!(keywords))
    tables = Table[Table(data, source, observations, names) for (source, data) in inputs]

    function test(frame::Frame, lent::Lent)
        (; schema) = frame
        conformed, c_model = Conformed[], C_NULL
        if !isnothing(model)
            append!(conformed, model_tables(frame, model, last(only(inputs)), observations))
            c_model = Ref(c_model!(lent.kept, model, conformed))
        end
        if !isnothing(points)
            push!(conformed, Conformed(table_like(points, "locations", schema, observations), schema))
            lent.options.locations = last(conformed).cells
        end
        return with_places(conformed) do
            with_result(frame, method, c_model, lent) do result
                TestResult(result, frame, observations, parse(UInt64, as_text(keywords[:seed])))
            end
        end
    end
    return with_test_options(keywords, observations) do lent
        with_frame(frame -> test(frame, lent), tables, arrangement, lent)
    end
end

function method_number(method::Symbol, ::Nothing)::UInt32
    number = Ref{UInt32}()
    checked() do error
        @ccall LIBRARY.samedist_method_from_name(
            method::Cstring, number::Ref{UInt32}, error::Ref{CError}
        )::Cint
    end
    return number[]
end

function method_number(method::Symbol, test)::UInt32
    # In the order of `samedist_question`.
    question = findfirst(==(test), (:two_sample, :gof, :independence))
    isnothing(question) && refuse(:test, "must be :two_sample, :gof or :independence")
    number = Ref{UInt32}()
    checked() do error
        @ccall LIBRARY.samedist_choose_method(
            (question - 1)::UInt32, method::Cstring, C_NULL::Ptr{Cvoid}, number::Ref{UInt32},
            error::Ref{CError},
        )::Cint
    end
    return number[]
end

"""
    memory_bound(method, rows, columns; test, options...)

The most bytes that a test allocates. `rows` counts all samples, and `columns` both variables of an
independence test. Count a column of labels once for each, and one with missing cells once more.
`:auto` is that of two samples, unless `test` is `:gof` or `:independence`.
"""
function memory_bound(method::Symbol, rows::Integer, columns::Integer; test=nothing, options...)
    number, bytes = method_number(method, test), Ref{UInt64}()
    rows, columns = whole(:rows, rows), whole(:columns, columns)
    keywords = keywords_of(options)
    points = given_locations!(keywords)
    with_test_options(keywords, :rows) do lent
        if !isnothing(points)
            is_strided(points) || refuse(:locations, "must be a count or a matrix of floats")
            push!(lent.kept, points)
            lent.options.locations = CMatrix(points)
        end
        with_options(lent) do options, error
            @ccall LIBRARY.samedist_memory_bound(
                number::UInt32, rows::Csize_t, columns::Csize_t, options::Ref{COptions},
                bytes::Ref{UInt64}, error::Ref{CError},
            )::Cint
        end
    end
    return Int(min(bytes[], typemax(Int)))
end
