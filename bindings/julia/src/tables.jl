# From vectors, matrices and named tuples to the tables of floats that the core takes.

"What a test takes as a sample: one variable, a matrix, or a named tuple of columns."
const Data = Union{AbstractVector,AbstractMatrix,NamedTuple}

"The caller's data, with observations in rows. `positions` are the columns in use, in order."
struct Table
    data::Data
    argument::String
    positions::Vector{Int}
end

"The names (or none), kinds and category labels of the columns that some tables share."
struct Schema
    names::Vector{Symbol}
    kinds::Vector{Symbol}
    levels::Vector{Vector{String}}
end

Base.vcat(a::Schema, b::Schema) = Schema(
    isempty(a.names) || isempty(b.names) || !isdisjoint(a.names, b.names) ? [] : [a.names; b.names],
    [a.kinds; b.kinds],
    [a.levels; b.levels],
)

name_of(schema::Schema, at::Integer) = isempty(schema.names) ? Int(at) : schema.names[at]

function Table(data::Data, argument::String, observations::Symbol)
    observations in (:rows, :columns) || refuse(:observations, "must be :rows or :columns")
    if data isa NamedTuple
        all(Base.Fix2(isa, AbstractVector), data) || refuse(argument, "columns must be vectors")
        allequal(map(length, data)) || refuse(argument, "the columns have different lengths")
        return Table(data, argument, 1:length(data))
    end
    Base.require_one_based_indexing(data)
    flip = data isa AbstractMatrix && observations == :columns
    rows = flip ? PermutedDimsArray(data, (2, 1)) : data
    return Table(rows, argument, 1:size(rows, 2))
end

names_of(table::Table) = table.data isa NamedTuple ? collect(Symbol, keys(table.data)) : Symbol[]

function column_of(table::Table, at::Int)::AbstractVector
    data, position = table.data, table.positions[at]
    return data isa NamedTuple ? data[position] : view(data, :, position)
end

# Empty text is a missing cell, as it is in a file.
is_absent(cell) = cell === missing || cell === nothing || cell === ""

kind_of(::Type{<:Real}) = :numbers
kind_of(::Type{<:Union{Date,DateTime}}) = :dates
kind_of(::Type{<:Union{Dates.Time,Dates.FixedPeriod}}) = :durations
kind_of(::Type{Bool}) = :categories
kind_of(::Type{<:Union{Number,AbstractArray,Tuple,NamedTuple,Dates.AbstractTime}}) = :unusable
kind_of(::Type) = :categories

function kind_of(table::Table, at::Int)::Symbol
    column = column_of(table, at)
    declared = nonmissingtype(eltype(column))
    found = (typeof(cell) for cell in column if !is_absent(cell))
    types = isconcretetype(declared) ? [declared] : unique(found)
    kinds = unique(map(kind_of, types))
    if length(kinds) > 1 || :unusable in kinds
        cause = "holds $(join(types, " and ")); use one of numbers, labels, dates or durations"
        refuse(table.argument, "column $(table.positions[at]) $cause")
    end
    return isempty(kinds) ? :unknown : only(kinds)
end

function kinds_of(table::Table)::Vector{Symbol}
    is_strided(table.data) && return fill(:numbers, length(table.positions))
    return [kind_of(table, at) for at in eachindex(table.positions)]
end

labels_of(column::AbstractVector) = Set{String}(string(c) for c in Set(column) if !is_absent(c))

function Schema(tables::Vector{Table})
    kinds = fill(:unknown, maximum(table -> length(table.positions), tables))
    for table in tables, (at, kind) in enumerate(kinds_of(table))
        kinds[at] == :unknown && (kinds[at] = kind)
    end
    levels = map(eachindex(kinds)) do at
        labels = Set{String}()
        for table in tables
            wanted = kinds[at] == :categories && at <= length(table.positions)
            wanted && union!(labels, labels_of(column_of(table, at)))
        end
        sort!(collect(labels))
    end
    return Schema(names_of(first(tables)), replace!(kinds, :unknown => :numbers), levels)
end

"Puts a table's columns in the order of `names`, if both have names. One column needs no match."
function matched(table::Table, names::Vector{Symbol}; allow_others::Bool=false)
    own = names_of(table)
    (isempty(own) || isempty(names) || length(own) == length(names) == 1) && return table
    faults = (
        "lacks " => setdiff(names, own), "alone has " => allow_others ? [] : setdiff(own, names)
    )
    causes = [verb * join(repr.(found), ", ") for (verb, found) in faults if !isempty(found)]
    cause = "columns are matched by name, but it " * join(causes, " and ")
    isempty(causes) || refuse(table.argument, cause)
    return Table(table.data, table.argument, indexin(names, own))
end

const Float = Union{Float32,Float64}

# Transposes of strided arrays have strides too, though they are not `StridedArray`s.
is_strided(::Any) = false
is_strided(::StridedVecOrMat{<:Float}) = true
is_strided(data::PermutedDimsArray) = is_strided(parent(data))
is_strided(data::Union{Adjoint{<:Float},Transpose{<:Float}}) = is_strided(parent(data))

"Describes floats where they lie. The caller keeps `cells` alive."
function CMatrix(cells::AbstractVecOrMat{<:Float})
    steps = (strides(cells)..., 0)
    first = Base.unsafe_convert(Ptr{eltype(cells)}, Base.cconvert(Ptr{eltype(cells)}, cells))
    number = eltype(cells) == Float32
    return CMatrix(first, size(cells, 1), size(cells, 2), steps[1], steps[2], number)
end

as_number(cell::Real) = Float64(cell)
as_number(cell::Union{Date,DateTime}) = Dates.datetime2unix(DateTime(cell))
as_number(cell::Dates.Time) = Dates.value(cell) / 1e9
as_number(cell::Dates.FixedPeriod) = Dates.toms(cell) / 1e3

function encode!(cells::AbstractVector, column::AbstractVector, kind::Symbol, levels::Vector)
    # A label that the schema lacks becomes -1, which the core takes as one never seen.
    indexes = Dict(zip(levels, Iterators.countfrom(0.0)))
    for (row, cell) in enumerate(column)
        is_absent(cell) && continue
        cells[row] = kind == :categories ? get(indexes, string(cell), -1.0) : as_number(cell)
    end
end

"The table as floats, copied only if it must be. The core reports a wrong number of columns."
function encoded(table::Table, schema::Schema)::AbstractVecOrMat{<:Float}
    kinds = kinds_of(table)
    for (position, kind, wanted) in zip(table.positions, kinds, schema.kinds)
        cause = "column $position holds $kind, where $wanted are expected"
        kind in (wanted, :unknown) || refuse(table.argument, cause)
    end
    is_strided(table.data) && return table.data
    rows = table.data isa NamedTuple ? maximum(length, table.data; init=0) : size(table.data, 1)
    cells = fill(NaN, rows, length(kinds))
    for (at, (kind, levels)) in enumerate(zip(kinds, schema.levels))
        encode!(view(cells, :, at), column_of(table, at), kind, levels)
    end
    return cells
end

"Whether `data` is one observation of a schema's columns, and not a table of them."
is_point(data::NamedTuple, ::Schema) = !any(cell -> cell isa AbstractVector, data)
is_point(::AbstractVector, schema::Schema) = length(schema.kinds) > 1
is_point(::AbstractMatrix, ::Schema) = false
is_point(::Any, ::Schema) = true

"New observations, or just one, for something that was fitted with `schema`."
function table_like(data, argument::String, schema::Schema, observations::Symbol)
    table = if !is_point(data, schema)
        Table(data, argument, observations)
    elseif data isa NamedTuple
        Table(map(cell -> [cell], data), argument, :rows)
    else
        cells = data isa Union{Tuple,AbstractVector} ? vec(collect(Any, data)) : Any[data]
        Table(reshape(cells, 1, :), argument, :rows)
    end
    return matched(table, schema.names; allow_others=true)
end

"The inverse of encoding one observation."
function decoded(cells::Vector{Float64}, schema::Schema)
    point = map(cells, schema.kinds, schema.levels) do cell, kind, levels
        isnan(cell) && return missing
        kind == :categories && return levels[Int(cell) + 1]
        kind == :durations && return Dates.Microsecond(round(Int, 1e6 * cell))
        return kind == :dates ? Dates.unix2datetime(cell) : cell
    end
    return isempty(schema.names) ? point : (; zip(schema.names, point)...)
end

"Runs `call`, and renumbers the place in its error if a table was reordered or had rows `skipped`."
function with_places(@nospecialize(call::Function), tables::Table...; skipped::Int=0)
    try
        return call()
    catch error
        (error isa SameDistError && !isnothing(error.row)) || rethrow()
        at = findfirst(table -> table.argument == error.argument, tables)
        isnothing(at) && rethrow()
        row, column = error.row + skipped, tables[at].positions[error.column]
        message = replace(error.message, r"row \d+, column \d+" => "row $row, column $column")
        rethrow(SameDistError(message, error.kind, error.argument, row, column))
    end
end
