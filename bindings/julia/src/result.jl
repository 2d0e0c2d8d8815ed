const Maybe{T} = Union{Nothing,T}

"""
    TestResult

What a test found. Fields that a method has no use for are `nothing` or empty.

- `method`, `title`, `statistic`, `statistic_name`, `p_value`, `alpha`, `rejected`, `verdict`
- `threshold`, which the statistic must pass, and the `null_distribution`
- `p_floor`, the smallest p-value that was possible, and whether it is `at_floor`
- `effect`: a classifier's `auc`, its `auc_interval`, and a lower bound on the `total_variation`
- `columns`: each one's `name`, `reading`, `levels`, `missing`, `p_value`, `kind` and `change`
- `locations`, best first: each one's `point`, `witness`, `score`, `meaning` and `column`
- `parts` of the default test: each one's `name`, `p_value` and `description`
- `row_witness` and `row_tested`: a vector for each sample. See also [`telling_rows`](@ref)
- `witness` and `surface`: each a [`Witness`](@ref)
- `bandwidths`, `biased_statistic`, `block_length`, `loss_by_epoch`
- `effective_rows`: the independent rows that each sample is worth
- `observations` of repeats and precision: each one's `kind`, `column` and `text`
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
    effective_rows::Vector{Float64}
    observations::Vector{NamedTuple}
    notes::Vector{String}
    bandwidths::Vector{Float64}
    biased_statistic::Maybe{Float64}
    block_length::Maybe{Int}
    loss_by_epoch::Vector{Float64}
    instruction_set::String
    seed::UInt64
end

function column_report(report::CColumnReport, name::Union{Int,Symbol})
    changed = report.change != 0
    return (;
        name,
        reading=Symbol(unsafe_string(report.reading_text)),
        levels=Int(report.levels),
        missing=Int(report.missing),
        p_value=present(report.p_value),
        kind=changed ? Symbol(unsafe_string(report.change_kind)) : nothing,
        change=changed ? unsafe_string(report.change_text) : nothing,
    )
end

function location_report(location::CLocation, schema::Schema)
    return (;
        point=decoded(copied(location.point, length(schema.kinds)), schema),
        location.witness,
        location.score,
        meaning=unsafe_string(location.meaning_text),
        column=location.column == NONE ? nothing : name_of(schema, location.column + 1),
    )
end

part_report(part::CPart) = (
    name=unsafe_string(part.name),
    p_value=present(part.p_value),
    description=unsafe_string(part.description),
)

observation_report(seen::CObservation, schema::Schema) = (
    kind=Symbol(unsafe_string(seen.kind)),
    column=seen.column == NONE ? nothing : name_of(schema, seen.column + 1),
    text=unsafe_string(seen.text),
)

function TestResult(r::CResult, schema::Schema, observations::Symbol, seed::UInt64)
    starts = zip((0, r.rows[1]), r.rows)
    by_sample(first::Ptr{T}) where {T} =
        [copied(first + at * sizeof(T), n) for (at, n) in starts if n > 0]
    columns = enumerate(copied(r.columns, r.column_count))
    seen = copied(r.observations, r.observation_count)
    return TestResult(;
        r.statistic, r.p_value, r.alpha, r.rejected, r.threshold, r.p_floor, r.at_floor, seed,
        method=Symbol(unsafe_string(r.method_name)),
        title=unsafe_string(r.title),
        statistic_name=unsafe_string(r.statistic_name),
        verdict=unsafe_string(r.verdict),
        null_distribution=copied(r.null_distribution, r.null_count),
        effect=isnan(r.auc) ? nothing : (; r.auc, r.auc_interval, r.total_variation),
        columns=[column_report(report, name_of(schema, at)) for (at, report) in columns],
        locations=[location_report(l, schema) for l in copied(r.locations, r.location_count)],
        parts=part_report.(copied(r.parts, r.part_count)),
        row_witness=by_sample(r.row_witness),
        row_tested=by_sample(r.row_tested),
        witness=saved_witness(r.witness, schema, observations),
        surface=saved_witness(r.surface, schema, observations),
        effective_rows=[worth for worth in r.effective_rows if worth > 0],
        observations=[observation_report(one, schema) for one in seen],
        notes=[unsafe_string(note.text) for note in copied(r.notes, r.note_count)],
        bandwidths=filter(!isnan, [r.bandwidth, r.y_bandwidth]),
        biased_statistic=present(r.biased_statistic),
        block_length=present(r.block_length),
        loss_by_epoch=copied(r.loss_by_epoch, r.epoch_count),
        instruction_set=unsafe_string(r.instruction_set),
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
"""
function telling_rows(result::TestResult, count::Integer=5)
    return map(enumerate(result.row_witness)) do (sample, values)
        first(sortperm(values; rev=sample == 1), count)
    end
end

short(number::Float64) = round(number; sigdigits=3)
short(cell) = cell

Base.show(io::IO, r::TestResult) = print(io, "TestResult(:$(r.method), p = $(short(r.p_value)))")

function Base.show(io::IO, ::MIME"text/plain", r::TestResult)
    line(parts...) = print(io, "\n  ", parts...)
    name(column) = column isa Int ? "column $column" : escape_string(string(column))
    function listed(describe, label, items)
        more = length(items) > 10 ? "; and $(length(items) - 10) more" : ""
        isempty(items) || line(label, join(map(describe, first(items, 10)), "; "), more)
    end
    print(io, r.title, ": ", r.verdict, " at level ", r.alpha)
    line("p = ", short(r.p_value), r.at_floor ? ", the smallest possible here" : "")
    line(r.statistic_name, " = ", short(r.statistic), ", threshold ", short(r.threshold))
    isnothing(r.effect) || line("AUC = ", short(r.effect.auc), " ", short.(r.effect.auc_interval))
    changed = sort!(filter(c -> !isnothing(c.change), r.columns); by=c -> c.p_value)
    left_out = filter(c -> c.reading in (:constant, :identifier), r.columns)
    incomplete = filter(c -> c.missing > 0, r.columns)
    listed(c -> "$(name(c.name)), $(c.change)", "changed: ", changed)
    listed(c -> "$(name(c.name)) ($(c.reading))", "left out: ", left_out)
    listed(c -> "$(name(c.name)), $(c.missing)", "missing cells: ", incomplete)
    for best in first(r.locations, 1)
        about = isnothing(best.column) ? "" : " " * name(best.column)
        point = sprint(show, map(short, best.point); context=:limit => true)
        line("best location: ", point, ", ", best.meaning, about)
    end
    if sum(r.effective_rows) < sum(length, r.row_tested)
        line("worth about ", join(round.(Int, r.effective_rows), " and "), " independent rows")
    end
    for text in unique(seen.text for seen in r.observations)
        line(text)
        about = filter(seen -> seen.text == text && !isnothing(seen.column), r.observations)
        listed(seen -> name(seen.column), "  columns: ", about)
    end
    foreach(line, r.notes)
end
