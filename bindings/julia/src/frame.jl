# The core's frame: tables with their columns matched, their labels joined and their groups split.

# `samedist_arrangement`
const STACKED, SIDE_BY_SIDE = UInt32(0), UInt32(1)

"A C frame and its lists, whose pointers are good only within `with_frame`."
struct Frame
    c::CFrame
    samples::Vector{CSample}
    left_out::Vector{CLeftOut}
    bounds::Vector{CBounds}
    schema::Schema
end

function Frame(c::CFrame)
    samples = copied(c.samples, c.sample_count, c.sample_size)
    fields = copied(c.fields, c.field_count, c.field_size)
    left_out = copied(c.left_out, c.left_out_count, c.left_out_size)
    return Frame(c, samples, left_out, copied(c.bounds, c.bounds_count), Schema(fields))
end

"The columns that these keywords read as labels."
function identifiers(keywords::Keywords)
    names = Symbol[]
    for keyword in (:by, :clusters, :pairs, :categorical)
        value = get(keywords, keyword, ())
        is_row_data(keyword, value) && continue
        append!(names, Symbol[Symbol(name) for name in (value isa List ? value : (value,))])
    end
    return names
end

function with_frame(body::Function, tables::Vector{Table}, arrangement::UInt32, lent::Lent)
    c = CFrame()
    pointers = Ptr{CTable}[pointer_from_objref(table.c) for table in tables]
    GC.@preserve tables try
        with_options(lent) do options, error
            @ccall LIBRARY.samedist_frame_new(
                pointers::Ptr{Ptr{CTable}}, length(pointers)::Csize_t, arrangement::UInt32,
                options::Ref{COptions}, c::Ref{CFrame}, error::Ref{CError},
            )::Cint
        end
        return body(Frame(c))
    finally
        @ccall LIBRARY.samedist_frame_free(c::Ref{CFrame})::Cvoid
    end
end
