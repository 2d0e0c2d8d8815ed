# The columns that a test or a monitor used, and new rows for them.

"The names (or none), kinds and category labels of a frame's columns. Saved witnesses hold one."
struct Schema
    names::Vector{Symbol}
    kinds::Vector{Symbol}
    levels::Vector{Vector{String}}
end

function Schema(fields::Vector{CField})
    names = Symbol[Symbol(unsafe_string(field.name)) for field in fields if field.name != C_NULL]
    # The two variables of an independence test may share a name, or only one may have names.
    usable = length(names) == length(fields) && allunique(names)
    kinds = Symbol[KINDS[field.kind + 1] for field in fields]
    levels = [String[unsafe_string(l) for l in copied(f.labels, f.label_count)] for f in fields]
    return Schema(usable ? names : Symbol[], kinds, levels)
end

name_of(schema::Schema, at::Integer) = isempty(schema.names) ? Int(at) : schema.names[at]

"One observation, from the core's numbers for it."
function decoded(numbers::Vector{Float64}, schema::Schema)
    point = map(as_cell, numbers, schema.kinds, schema.levels)
    return isempty(schema.names) ? point : (; zip(schema.names, point)...)
end

"Whether `data` is one observation of a schema's columns, and not a table of them."
function is_point(data, schema::Schema)::Bool
    data isa NamedTuple && return !any(cell -> cell isa AbstractVector, data)
    (data isa Union{AbstractMatrix,Base.Generator} || is_table(data)) && return false
    return !(data isa AbstractVector) || length(schema.kinds) > 1
end

"New observations, or just one, for something that was fitted with `schema`."
function table_like(data, source::String, schema::Schema, observations::Symbol)
    categories = Symbol[n for (n, kind) in zip(schema.names, schema.kinds) if kind == :categories]
    is_point(data, schema) || return Table(data, source, observations, categories)
    data isa NamedTuple && return Table(map(cell -> [cell], data), source, :rows, categories)
    cells = data isa Union{Tuple,AbstractVector} ? vec(collect(Any, data)) : Any[data]
    return Table(reshape(cells, 1, :), source, :rows)
end

"A table's `cells` in a schema's order, the `positions` that its columns had, and the cells' `owner`."
struct Conformed
    cells::CMatrix
    positions::Vector{Csize_t}
    source::String
    owner::Any
end

function Conformed(table::Table, schema::Schema)
    (; cells, rows) = table.c
    if cells.data != C_NULL && all(==(:numbers), schema.kinds)
        return Conformed(cells, 0:(cells.columns - 1), table.source, table)
    end
    kept, count = [], length(schema.kinds)
    fields = map(1:count) do at
        column = Column(; kind=schema.kinds[at], labels=schema.levels[at])
        CField(kept, table.source, get(schema.names, at, nothing), column)
    end
    numbers, positions = Matrix{Float64}(undef, count, rows), zeros(Csize_t, count)
    checked() do error
        GC.@preserve table kept @ccall LIBRARY.samedist_table_conform(
            table.c::Ref{CTable}, fields::Ptr{CField}, count::Csize_t, sizeof(CField)::Csize_t,
            numbers::Ptr{Float64}, positions::Ptr{Csize_t}, error::Ref{CError},
        )::Cint
    end
    return Conformed(CMatrix(numbers'), positions, table.source, numbers)
end

"Runs `call` on conformed rows, past some `skipped`, and places its error in the caller's table."
function with_places(call::Function, given::Vector{Conformed}; skipped::Int=0)
    try
        return GC.@preserve given call()
    catch error
        (error isa SameDistError && !isnothing(error.row) && !isnothing(error.column)) || rethrow()
        at = findfirst(rows -> rows.source == error.argument, given)
        isnothing(at) && rethrow()
        row, column = error.row + skipped, Int(given[at].positions[error.column]) + 1
        message = replace(error.message, r"row \d+, column \d+" => "row $row, column $column")
        rethrow(SameDistError(message, error.kind, error.argument, row, column))
    end
end
