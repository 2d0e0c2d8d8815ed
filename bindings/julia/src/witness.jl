"""
    Witness

A function that says where the difference lies, in the data's own units. Call it with one
observation (a number, tuple, vector or named tuple) to get a number, or with a table of them to get
a vector. Matrices are read as the test read them, unless `observations` says otherwise.

`write(file, witness)` saves it in the form that C, Rust and the command read.
"""
struct Witness <: Function
    bytes::Vector{UInt8}
    schema::Schema
    observations::Symbol
end

Base.write(io::IO, witness::Witness) = write(io, witness.bytes)
Base.show(io::IO, witness::Witness) = print(io, "Witness($(length(witness.schema.kinds)) columns)")
Base.show(io::IO, ::MIME"text/plain", witness::Witness) = show(io, witness)

function saved_witness(handle::Ptr{Cvoid}, schema::Schema, observations::Symbol)
    handle == C_NULL && return nothing
    size = Ref{Csize_t}(0)
    save(bytes) = checked() do error
        @ccall LIBRARY.samedist_witness_save(
            handle::Ptr{Cvoid}, bytes::Ptr{Cvoid}, size[]::Csize_t, size::Ref{Csize_t},
            error::Ref{CError},
        )::Cint
    end
    save(C_NULL)
    bytes = Vector{UInt8}(undef, size[])
    save(bytes)
    return Witness(bytes, schema, observations)
end

function heights(witness::Witness, points, observations::Symbol)
    given = Conformed(table_like(points, "points", witness.schema, observations), witness.schema)
    cells, bytes = given.cells, witness.bytes
    values, scores = zeros(cells.rows), zeros(cells.rows)
    handle = Ref(C_NULL)
    try
        checked() do error
            @ccall LIBRARY.samedist_witness_load(
                bytes::Ptr{Cvoid}, length(bytes)::Csize_t, handle::Ref{Ptr{Cvoid}},
                error::Ref{CError},
            )::Cint
        end
        with_places([given]) do
            checked() do error
                @ccall LIBRARY.samedist_witness_evaluate(
                    handle[]::Ptr{Cvoid}, cells::CMatrix, values::Ptr{Float64},
                    scores::Ptr{Float64}, error::Ref{CError},
                )::Cint
            end
        end
    finally
        @ccall LIBRARY.samedist_witness_free(handle[]::Ptr{Cvoid})::Cvoid
    end
    return is_point(points, witness.schema) ? only.((values, scores)) : (values, scores)
end

(witness::Witness)(points; observations::Symbol=witness.observations) =
    first(heights(witness, points, observations))

"""
    scores(result.surface, points)

The score that a test location would have at each point: far above 1 where something differs.
"""
scores(surface::Witness, points; observations::Symbol=surface.observations) =
    last(heights(surface, points, observations))
