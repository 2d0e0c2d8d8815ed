# From a Julia vector to the typed column that the core takes, and from its numbers back.

# In the order of `samedist_kind`.
const KINDS = (:numbers, :categories, :dates, :durations, :times_of_day, :unreadable)

"""
A column's cells as numbers: NaN where one is missing, seconds for times, and for categories an index
from 0 into `labels`. An unreadable column has only the names of its `types`.
"""
Base.@kwdef struct Column
    kind::Symbol
    values::Vector{Float64} = Float64[]
    labels::Vector{String} = String[]
    types::Maybe{String} = nothing
end

# Empty text is a missing cell, as it is in a file.
is_absent(::Any) = false
is_absent(::Union{Missing,Nothing}) = true
is_absent(cell::AbstractString) = isempty(cell)

kind_of(::Type{<:Real}) = :numbers
kind_of(::Type{Bool}) = :categories
kind_of(::Type{<:Union{Date,DateTime}}) = :dates
kind_of(::Type{<:Dates.FixedPeriod}) = :durations
kind_of(::Type{Time}) = :times_of_day
kind_of(::Type{<:Union{Number,AbstractArray,Tuple,NamedTuple,Dates.AbstractTime}}) = :unreadable
kind_of(::Type) = :categories

as_number(cell::Real) = Float64(cell)
as_number(cell::Union{Date,DateTime}) = Dates.datetime2unix(DateTime(cell))
as_number(cell::Dates.FixedPeriod) = cell / Second(1)
as_number(cell::Time) = as_number(cell - Time(0))

function types_in(cells::AbstractVector)::Vector{Type}
    declared = nonmissingtype(eltype(cells))
    isconcretetype(declared) && return [declared]
    return unique(typeof(cell) for cell in cells if !is_absent(cell))
end

numbers_of(cells::Vector{Float64}) = cells
numbers_of(cells::AbstractVector) = Float64[is_absent(c) ? NaN : as_number(c) for c in cells]

function labelled(cells::AbstractVector)
    labels, indexes = String[], Dict{eltype(cells),Float64}()
    index_of(cell) = get!(() -> length(push!(labels, string(cell))) - 1, indexes, cell)
    values = Float64[is_absent(cell) ? NaN : index_of(cell) for cell in cells]
    return Column(; kind=:categories, values, labels)
end

function Column(cells::AbstractVector)
    types = types_in(cells)
    kinds = unique(map(kind_of, types))
    if length(kinds) > 1 || :unreadable in kinds
        return Column(; kind=:unreadable, types=join(types, " or "))
    end
    kind = get(kinds, 1, :numbers)
    return kind == :categories ? labelled(cells) : Column(; kind, values=numbers_of(cells))
end

is_too_long(cell) = cell isa Integer && !(-maxintfloat() <= cell <= maxintfloat())

"A column that only tells rows apart, which cells of any type can. As floats, long integers merge."
function identifying(cells::AbstractVector)
    column = Column(cells)
    return column.kind == :unreadable || any(is_too_long, cells) ? labelled(cells) : column
end

function as_period(seconds::Float64)
    nanoseconds = 1e9 * seconds
    fits = abs(nanoseconds) < typemax(Int64)
    return fits ? Nanosecond(round(Int64, nanoseconds)) : Second(round(Int64, seconds))
end

"The value that a number stands for in a column of this kind."
function as_cell(number::Float64, kind::Symbol, labels::Vector{String})
    isnan(number) && return missing
    kind == :categories && return labels[Int(number) + 1]
    kind == :dates && return Dates.unix2datetime(number)
    kind == :durations && return as_period(number)
    kind == :numbers && return number
    # A location may lie past either end of the day, where a `Time` would wrap to the other.
    return Time(0) + clamp(as_period(number), Nanosecond(0), Dates.Day(1) - Nanosecond(1))
end
