module Tables

const Rows = AbstractVector{<:NamedTuple}

istable(::Any) = false
istable(::Rows) = true

# As in the real package, whatever iterates rows has columns, whether or not it says so.
function columns(rows)
    names = propertynames(first(rows))
    return NamedTuple{names}([getproperty(row, name) for row in rows] for name in names)
end

columnnames(columns) = propertynames(columns)
getcolumn(columns, name::Symbol) = getproperty(columns, name)

end
