"""
    TestResult

What a test found. Fields that a method has no use for are `nothing` or empty.

- `method`, `title`, `statistic`, `statistic_name`, `p_value`, `alpha`, `rejected`, `verdict`
- `threshold`, which the statistic must pass, and the `null_distribution`
- `p_floor`, the smallest p-value that was possible, and whether it is `at_floor`
- `effect`: a classifier's `auc`, its `auc_interval`, and a lower bound on the `total_variation`
- `columns`: each one's `name`, `reading`, `levels`, `missing`, `p_value`, `kind`, `change`, `strength`,
  `distance`, and the `group` that stands out most in it
- `groups`: each one's `name`, `rows`, `effective_rows`, adjusted `p_value` against the rest, and the
  `columns` in which it stands out, each with a `name`, `p_value`, `kind` and `change`
- `design`: the number of `pairs` and `strata`, and whether rows were `matched` or `weighted`
- `distance`, its `distance_interval`, and the `distance_column` and `distance_groups` that have it
- `tolerance` and `within_tolerance`: `true`, `false`, or `nothing` if undecided, with about how many
  `rows_to_decide`
- `check`, for a test suite: `:passed`, `:failed`, or `:powerless` if the test could not have rejected
- `pairs` that depend or misfit, strongest first: each one's two `columns`, `p_value`, `kind`, `change`
  and `strength`
- `directions` that misfit: each one's `weights` for the columns, `p_value`, `kind` and `change`
- `locations`, best first: each one's `point`, `witness`, `score`, `meaning` and `column`
- `parts` of the default test: each one's `name`, `p_value` and `description`
- `row_witness`, `row_tested` and `row_weights`: a vector for each sample. See also [`telling_rows`](@ref)
- `witness` and `surface`: each a [`Witness`](@ref)
- `bandwidths`, `biased_statistic`, `block_length`, `loss_by_epoch`
- `effective_rows`: the independent rows that each sample is worth
- `observations` of repeats, precision and bounds: each one's `kind`, `column`, `text` and `row`
- `samples`: each one's `name`, and the `rows` of the caller's table that it took
- `left_out`: the `name` of each timestamp or key that was set aside, and the `reason`
- `report`, the text that displaying the result prints
- `notes` for the reader, and the `seed` and `instruction_set` that were used
"""
Base.@kwdef struct TestResult
    method::Symbol
    title::String
    statistic::Float64
    statistic_name::String
    p_value::Float64
    alpha::Float64
    rejected::Bool
    verdict::String
    threshold::Float64
    null_distribution::Vector{Float64}
    p_floor::Float64
    at_floor::Bool
    effect::Maybe{NamedTuple}
    columns::Vector{NamedTuple}
    locations::Vector{NamedTuple}
    parts::Vector{NamedTuple}
    row_witness::Vector{Vector{Float64}}
    row_tested::Vector{Vector{Bool}}
    witness::Maybe{Witness}
    surface::Maybe{Witness}
    notes::Vector{String}
    bandwidths::Vector{Float64}
    biased_statistic::Maybe{Float64}
    block_length::Maybe{Int}
    loss_by_epoch::Vector{Float64}
    instruction_set::String
    seed::UInt64
    # A new field goes last and has a default, which results that were saved without it take.
    effective_rows::Vector{Float64} = Float64[]
    observations::Vector{NamedTuple} = NamedTuple[]
    samples::Vector{NamedTuple} = NamedTuple[]
    left_out::Vector{NamedTuple} = NamedTuple[]
    report::String = "$title: $verdict at level $alpha, with p = $(short(p_value))"
    pairs::Vector{NamedTuple} = NamedTuple[]
    directions::Vector{NamedTuple} = NamedTuple[]
    groups::Vector{NamedTuple} = NamedTuple[]
    design::Maybe{NamedTuple} = nothing
    row_weights::Vector{Vector{Float64}} = Vector{Float64}[]
    distance::Maybe{Float64} = nothing
    distance_interval::Maybe{NTuple{2,Float64}} = nothing
    distance_column::Union{Nothing,Int,Symbol} = nothing
    distance_groups::Maybe{NTuple{2,String}} = nothing
    tolerance::Maybe{Float64} = nothing
    within_tolerance::Maybe{Bool} = nothing
    rows_to_decide::Maybe{Float64} = nothing
    check::Maybe{Symbol} = nothing
end

# Julia saves a struct's fields without their number, so the number goes first.
function Serialization.serialize(stream::AbstractSerializer, result::TestResult)
    Serialization.serialize_type(stream, TestResult)
    serialize(stream, fieldcount(TestResult))
    return foreach(name -> serialize(stream, getfield(result, name)), fieldnames(TestResult))
end

function Serialization.deserialize(stream::AbstractSerializer, ::Type{TestResult})
    head = deserialize(stream)
    # The form of 0.1.0 starts with `method` instead, and ends with `seed`.
    values, count = head isa Int ? ([], head) : (Any[head], Base.fieldindex(TestResult, :seed))
    while length(values) < count
        push!(values, deserialize(stream))
    end
    return TestResult(; Dict(zip(fieldnames(TestResult), values))...)
end

function report_of(result::CResult, frame::Frame)
    text = Ref{Cstring}()
    checked() do error
        @ccall LIBRARY.samedist_result_report(
            result::Ref{CResult}, frame.c::Ref{CFrame}, text::Ref{Cstring}, error::Ref{CError}
        )::Cint
    end
    return unsafe_string(text[])
end

function TestResult(r::CResult, frame::Frame, observations::Symbol, seed::UInt64)
    (; schema) = frame
    names = String[unsafe_string(sample.name) for sample in frame.samples]
    groups = copied(r.groups, r.group_count, r.group_size)
    # The result's own two counts lump the later groups together.
    sizes = isempty(groups) ? filter(>(0), [r.rows...]) : [group.rows for group in groups]
    worths = isempty(groups) ? [r.effective_rows...] : [group.effective_rows for group in groups]
    starts = zip(cumsum(sizes) - sizes, sizes)
    by_sample(first::Ptr{T}) where {T} =
        Vector{T}[copied(first + at * sizeof(T), n) for (at, n) in starts if first != C_NULL]
    columns = enumerate(copied(r.columns, r.column_count, r.column_size))
    locations = copied(r.locations, r.location_count, r.location_size)
    pairs = copied(r.pairs, r.pair_count, r.pair_size)
    directions = copied(r.directions, r.direction_count, r.direction_size)
    notes = copied(r.notes, r.note_count, r.note_size)
    seen = copied(r.observations, r.observation_count, r.observation_size)
    return TestResult(;
        r.statistic, r.p_value, r.alpha, r.rejected, r.threshold, r.p_floor, r.at_floor, seed,
        method=Symbol(unsafe_string(r.method_name)),
        title=unsafe_string(r.title),
        statistic_name=unsafe_string(r.statistic_name),
        verdict=unsafe_string(r.verdict),
        null_distribution=copied(r.null_distribution, r.null_count),
        effect=isnan(r.auc) ? nothing : (; r.auc, r.auc_interval, r.total_variation),
        columns=[column_report(report, name_of(schema, at), names) for (at, report) in columns],
        pairs=[pair_report(pair, schema) for pair in pairs],
        directions=[direction_report(direction, schema) for direction in directions],
        locations=[location_report(l, schema) for l in locations],
        parts=part_report.(copied(r.parts, r.part_count, r.part_size)),
        row_witness=by_sample(r.row_witness),
        row_tested=by_sample(r.row_tested),
        row_weights=by_sample(r.row_weights),
        witness=saved_witness(r.witness, schema, observations),
        surface=saved_witness(r.surface, schema, observations),
        effective_rows=first(worths, length(sizes)),
        observations=[observation_report(one, schema) for one in seen],
        notes=[unsafe_string(note.text) for note in notes],
        bandwidths=filter(!isnan, [r.bandwidth, r.y_bandwidth]),
        biased_statistic=present(r.biased_statistic),
        block_length=present(r.block_length),
        loss_by_epoch=copied(r.loss_by_epoch, r.epoch_count),
        instruction_set=unsafe_string(r.instruction_set),
        samples=sample_report.(frame.samples),
        left_out=left_out_report.(frame.left_out),
        report=report_of(r, frame),
        groups=[group_report(group, name, schema) for (group, name) in zip(groups, names)],
        design=design_report(r.design),
        check=CHECKS[r.check + 1],
        distance_fields(r, schema, names)...,
    )
end

"""
    pvalue(result)

The test's p-value, which is above 0 and at most 1.
"""
pvalue(result::TestResult) = result.p_value

"""
    telling_rows(result, count=5)

For each sample, the indexes of the observations that carry the most evidence, most telling first.
With `by`, they are rows of the one table.
"""
function telling_rows(result::TestResult, count::Integer=5)
    isempty(result.row_witness) && refuse(:result, "a test of more than two groups has no witness")
    return map(enumerate(result.row_witness)) do (sample, values)
        order = first(sortperm(values; rev=sample == 1), count)
        isempty(result.samples) ? order : result.samples[sample].rows[order]
    end
end

short(number::Float64) = round(number; sigdigits=3)

Base.show(io::IO, r::TestResult) = print(io, "TestResult(:$(r.method), p = $(short(r.p_value)))")
Base.show(io::IO, ::MIME"text/plain", r::TestResult) = print(io, chomp(r.report))
