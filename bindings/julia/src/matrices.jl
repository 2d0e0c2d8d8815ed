# Floats that the core reads where they lie.

const Float = Union{Float32,Float64}

# Transposes of strided arrays have strides too, though they are not `StridedArray`s.
is_strided(::Any) = false
is_strided(::StridedVecOrMat{<:Float}) = true
is_strided(data::PermutedDimsArray{<:Any,2}) = is_strided(parent(data))
is_strided(data::Union{Adjoint{<:Float},Transpose{<:Float}}) = is_strided(parent(data))

"Describes floats where they lie. The caller keeps `cells` alive."
function CMatrix(cells::AbstractVecOrMat{<:Float})
    steps = (strides(cells)..., 0)
    first = Base.unsafe_convert(Ptr{eltype(cells)}, Base.cconvert(Ptr{eltype(cells)}, cells))
    number = eltype(cells) == Float32
    return CMatrix(first, size(cells, 1), size(cells, 2), steps[1], steps[2], number)
end

number_type(matrix::CMatrix) = matrix.number == 0 ? Float64 : Float32

function without_rows(m::CMatrix, count::Int)
    first = m.data + count * m.row_stride * sizeof(number_type(m))
    return CMatrix(first, m.rows - count, m.columns, m.row_stride, m.column_stride, m.number)
end

function row_of(matrix::CMatrix, row::Int)::Vector{Float64}
    first = Ptr{number_type(matrix)}(without_rows(matrix, row - 1).data)
    return copied(first, matrix.columns, matrix.column_stride * sizeof(eltype(first)))
end
