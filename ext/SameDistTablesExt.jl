"Lets any Tables.jl table stand where a named tuple of columns can."
module SameDistTablesExt

using SameDist: SameDist
using Tables: Tables

# A table's column need only have a length and indexes.
as_vector(column::AbstractVector) = column
as_vector(column) = [column[row] for row in 1:length(column)]

SameDist.is_table(::Val{:Tables}, data) = Tables.istable(data)

function SameDist.named_columns(::Val{:Tables}, data)
    columns = Tables.columns(data)
    names = map(Symbol, collect(Tables.columnnames(columns)))
    return Pair{Symbol,Any}[name => as_vector(Tables.getcolumn(columns, name)) for name in names]
end

end
