# The options that have an entry for each row, where they come as data and not as columns' names.

const ROW_OPTIONS = (:clusters, :pairs, :given, :weights)

is_name(value) = value isa Union{Symbol,AbstractString}

"Several names are those of columns unless one repeats, as labels to hold fixed must."
function is_row_data(keyword::Symbol, value)::Bool
    keyword == :given || return keyword in ROW_OPTIONS && value isa AbstractVector
    value isa AbstractVector{<:Real} && return true
    value isa AbstractVector && return !(all(is_name, value) && allunique(value))
    return !(is_name(value) || value isa Union{Integer,Tuple})
end

"Takes those that are data from the keywords."
function row_data!(keywords::Keywords)
    data = Keywords()
    for keyword in ROW_OPTIONS
        is_row_data(keyword, get(keywords, keyword, ())) || continue
        data[keyword] = pop!(keywords, keyword)
        # The core would take an empty list for none.
        is_empty = data[keyword] isa AbstractArray && isempty(data[keyword])
        is_empty && refuse(keyword, "must have an entry for each row")
    end
    return data
end

"A number for each row's label."
function label_numbers(labels::AbstractVector, source::String)
    table = Table(source, Symbol[], [identifying(labels)], length(labels))
    numbers = zeros(UInt64, length(labels))
    checked() do error
        GC.@preserve table @ccall LIBRARY.samedist_clusters(
            table.c::Ref{CTable}, numbers::Ptr{UInt64}, error::Ref{CError}
        )::Cint
    end
    return numbers
end

function weight_numbers(weights::AbstractVector)
    column = Column(weights)
    return column.kind == :numbers ? column.values : refuse(:weights, "must be numbers")
end

"Runs `body` on the options of a test, with those that are data in their C form."
function with_test_options(body::Function, keywords::Keywords, observations::Symbol)
    keywords = copy(keywords)
    data, in_y = row_data!(keywords), pop!(keywords, :interleaving, nothing)
    lent = Lent(COptions(), keywords)
    (; options, kept) = lent
    list(items::Vector) = (keep!(kept, items), length(items))
    if haskey(data, :clusters)
        options.clusters, options.cluster_count = list(label_numbers(data[:clusters], "clusters"))
    end
    if haskey(data, :pairs)
        options.pairs, options.pair_count = list(label_numbers(data[:pairs], "pairs"))
    end
    if haskey(data, :weights)
        options.weights, options.weight_count = list(weight_numbers(data[:weights]))
    end
    if !isnothing(in_y)
        in_y isa AbstractVector{Bool} || refuse(:interleaving, "must be true or false for each row")
        options.interleaving, options.interleaving_count = list(Vector(in_y))
    end
    haskey(data, :given) || return body(lent)
    return with_whole_frame(data[:given], "given", observations) do given
        options.given = only(given.samples).cells
        options.given_columns, options.given_column_count = given.c.columns, given.c.field_count
        body(lent)
    end
end

"Runs `body` on a frame of all the columns of `data`, even its timestamps and keys."
function with_whole_frame(body::Function, data, source::String, observations::Symbol)
    table, named = Table(data, source, observations), named_columns(data)
    width = max(table.c.field_count, table.c.cells.columns)
    columns = isnothing(named) ? (1:Int(width)) : first.(named)
    return with_frame(body, [table], STACKED, Lent(COptions(), Keywords(:columns => columns)))
end

"""
The table with the keywords' data as more columns, which the keywords then name. So they follow its
rows when `by` splits it.
"""
function with_row_data!(keywords::Keywords, table)
    for (keyword, data) in row_data!(keywords)
        own, added = named_columns(table), as_columns(keyword, data)
        isnothing(own) && refuse(keyword, "with `by`, data need a table whose columns have names")
        rows = unique(length(last(column)) for column in [first(own, 1); added])
        length(rows) == 1 || refuse(keyword, "must have an entry for each row")
        table = (; own..., added...)
        keywords[keyword] = Tuple(first.(added))
    end
    return table
end

function as_columns(keyword::Symbol, data)::Vector{Pair{Symbol,Any}}
    named = named_columns(data)
    isnothing(named) || return named
    data isa AbstractVecOrMat || refuse(keyword, "must be names, a vector, a matrix or a table")
    name = keyword == :given ? "the covariate" : "the $keyword"
    data isa AbstractVector && return [Symbol(name) => data]
    return [Symbol("$name $at") => column for (at, column) in enumerate(eachcol(data))]
end
