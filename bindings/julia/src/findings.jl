# The items of a C result and of its frame, as named tuples.

function column_report(report::CColumnReport, name::Union{Int,Symbol}, samples::Vector{String})
    changed = report.change != 0
    return (;
        name,
        reading=Symbol(unsafe_string(report.reading_text)),
        levels=Int(report.levels),
        missing=Int(report.missing),
        p_value=present(report.p_value),
        kind=changed ? Symbol(unsafe_string(report.change_kind)) : nothing,
        change=changed ? unsafe_string(report.change_text) : nothing,
        strength=present(report.strength),
        distance=present(report.distance),
        group=report.group == NONE ? nothing : samples[report.group + 1],
    )
end

finding(found::Union{CPair,CDirection,CStandout}) = (;
    found.p_value,
    kind=Symbol(unsafe_string(found.change_kind)),
    change=unsafe_string(found.change_text),
)

function pair_report(pair::CPair, schema::Schema)
    columns = map(column -> name_of(schema, column + 1), pair.columns)
    return (; columns, finding(pair)..., strength=present(pair.strength))
end

function direction_report(direction::CDirection, schema::Schema)
    return (; weights=copied(direction.weights, length(schema.kinds)), finding(direction)...)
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
    row=seen.row == NONE ? nothing : Int(seen.row) + 1,
)

function sample_report(sample::CSample)
    count = Int(sample.cells.rows)
    rows = sample.row_numbers == C_NULL ? (1:count) : Vector{Int}(copied(sample.row_numbers, count))
    return (; name=unsafe_string(sample.name), rows)
end

left_out_report(column::CLeftOut) =
    (name=Symbol(unsafe_string(column.name)), reason=unsafe_string(column.reason))

standout_report(standout::CStandout, schema::Schema) =
    (; name=name_of(schema, standout.column + 1), finding(standout)...)

function group_report(group::CGroup, name::String, schema::Schema)
    standouts = copied(group.columns, group.column_count, group.column_size)
    columns = NamedTuple[standout_report(standout, schema) for standout in standouts]
    return (; name, rows=Int(group.rows), group.effective_rows, group.p_value, columns)
end

design_report(design::CDesign) =
    (; pairs=Int(design.pairs), strata=Int(design.strata), design.matched, design.weighted)

# In the order of `samedist_tolerance`, and of `samedist_check`.
const WITHIN = (nothing, true, false)
const CHECKS = (:failed, :passed, :powerless)

"The fields of a `TestResult` that go with its distance, if it has one."
function distance_fields(r::CResult, schema::Schema, samples::Vector{String})
    isnan(r.distance) && return (;)
    return (;
        r.distance,
        r.distance_interval,
        distance_column=name_of(schema, r.distance_column + 1),
        distance_groups=map(group -> samples[group + 1], r.distance_groups),
        tolerance=present(r.tolerance),
        within_tolerance=WITHIN[r.within_tolerance + 1],
        rows_to_decide=present(r.rows_to_decide),
    )
end
