# From vectors, matrices and tables to the core's tables.

"A C table, and all that it points to."
struct Table
    c::CTable
    source::String
    kept::Vector{Any}
end

# The extension for Tables.jl adds a method to each of these, for `Val(:Tables)`.
is_table(::Val, data) = false
named_columns(::Val, data) = nothing

is_table(data) = is_table(Val(:Tables), data)

"A table's columns with their names, or `nothing` if it is no table."
named_columns(data) = named_columns(Val(:Tables), data)
named_columns(data::NamedTuple) =
    Pair{Symbol,Any}[Pair{Symbol,Any}(name, getfield(data, name)) for name in keys(data)]

function CField(kept::Vector{Any}, source::String, name::Maybe{Symbol}, column::Column)
    c_text(text) = isnothing(text) ? C_NULL : keep_text!(kept, source, String(text))
    labels = Ptr{UInt8}[c_text(label) for label in column.labels]
    values = column.kind == :unreadable ? C_NULL : keep!(kept, column.values)
    kind = findfirst(==(column.kind), KINDS) - 1
    unit = c_text(column.types)
    return CField(c_text(name), unit, keep!(kept, labels), length(labels), values, kind)
end

function Table(source::String, names::Vector{Symbol}, columns::Vector{Column}, rows::Int)
    kept = []
    fields = CField[CField(kept, source, get(names, at, nothing), c) for (at, c) in pairs(columns)]
    c = CTable(keep!(kept, source), rows, keep!(kept, fields), length(fields), NO_MATRIX)
    return Table(c, source, kept)
end

function array_table(data::AbstractVecOrMat, source::String, observations::Symbol)
    Base.require_one_based_indexing(data)
    flip = data isa AbstractMatrix && observations == :columns
    rows = flip ? PermutedDimsArray(data, (2, 1)) : data
    if is_strided(rows) && !isempty(rows)
        kept = Any[rows]
        c = CTable(keep!(kept, source), size(rows, 1), C_NULL, 0, CMatrix(rows))
        return Table(c, source, kept)
    end
    columns = Column[Column(view(rows, :, at)) for at in axes(rows, 2)]
    return Table(source, Symbol[], columns, size(rows, 1))
end

function named_table(named::Vector{Pair{Symbol,Any}}, source::String, identifiers::Vector{Symbol})
    names, columns, rows = Symbol[], Column[], 0
    for (name, cells) in named
        cells isa AbstractVector || refuse(source, "column $name is not a vector")
        agrees = isempty(columns) || length(cells) == rows
        agrees || refuse(source, "columns $(names[1]) and $name have different lengths")
        rows = length(cells)::Int
        push!(names, name)
        push!(columns, name in identifiers ? identifying(cells) : Column(cells))
    end
    return Table(source, names, columns, rows)
end

"The caller's `data`. `identifiers` names the columns that only tell its rows apart."
function Table(data, source::String, observations::Symbol, identifiers::Vector{Symbol}=Symbol[])
    observations in (:rows, :columns) || refuse(:observations, "must be :rows or :columns")
    # Some tables are also vectors, of their rows.
    data isa AbstractVecOrMat && !is_table(data) && return array_table(data, source, observations)
    named = named_columns(data)
    cause = "must be a vector, a matrix, a named tuple of columns or, with Tables.jl loaded, a table"
    return isnothing(named) ? refuse(source, cause) : named_table(named, source, identifiers)
end
