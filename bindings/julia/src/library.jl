# The structs of samedist.h, and the errors of its calls. An item of a list that comes with its
# size may lack the last fields.

const LIBRARY = joinpath(pkgdir(@__MODULE__), "deps", "libsamedist.$dlext")
const NONE = typemax(Csize_t)
const Maybe{T} = Union{Nothing,T}

function __init__()
    isfile(LIBRARY) || error("the samedist library is not built; run Pkg.build(\"SameDist\")")
    found = VersionNumber(unsafe_string(@ccall LIBRARY.samedist_version()::Cstring))
    needed = pkgversion(@__MODULE__)
    if Base.thisminor(found) != Base.thisminor(needed)
        error("SameDist $needed cannot use library $found; run Pkg.build(\"SameDist\")")
    end
end

struct CMatrix
    data::Ptr{Cvoid}
    rows::Csize_t
    columns::Csize_t
    row_stride::Cptrdiff_t
    column_stride::Cptrdiff_t
    number::UInt32
end

const NO_MATRIX = CMatrix(C_NULL, 0, 0, 0, 0, 0)

struct CSetting
    name::Ptr{UInt8}
    value::Ptr{UInt8}
end

struct CField
    name::Ptr{UInt8}
    unit::Ptr{UInt8}
    labels::Ptr{Ptr{UInt8}}
    label_count::Csize_t
    values::Ptr{Float64}
    kind::UInt32
end

mutable struct CTable
    size::Csize_t
    source::Ptr{UInt8}
    rows::Csize_t
    fields::Ptr{CField}
    field_count::Csize_t
    field_size::Csize_t
    cells::CMatrix
    CTable(source, rows, fields, field_count, cells) =
        new(sizeof(CTable), source, rows, fields, field_count, sizeof(CField), cells)
end

struct CSample
    cells::CMatrix
    name::Cstring
    row_numbers::Ptr{Csize_t}
end

struct CLeftOut
    name::Cstring
    reason::Cstring
end

struct CBounds
    column::Csize_t
    low::Float64
    high::Float64
end

Base.@kwdef struct CModel
    size::Csize_t = sizeof(CModel)
    scores::Ptr{CMatrix} = C_NULL
    components::Csize_t = 0
    cdf::Ptr{CMatrix} = C_NULL
    cdf_below::Ptr{CMatrix} = C_NULL
    unbounded::Bool = false
end

mutable struct CFrame
    size::Csize_t
    storage::Ptr{Cvoid}
    samples::Ptr{CSample}
    sample_count::Csize_t
    sample_size::Csize_t
    fields::Ptr{CField}
    field_count::Csize_t
    field_size::Csize_t
    left_out::Ptr{CLeftOut}
    left_out_count::Csize_t
    left_out_size::Csize_t
    bounds::Ptr{CBounds}
    bounds_count::Csize_t
    columns::Ptr{Cvoid}
    CFrame() = new(sizeof(CFrame), C_NULL)
end

mutable struct CError
    first_index::Csize_t
    row::Csize_t
    column::Csize_t
    argument::NTuple{32,UInt8}
    message::NTuple{256,UInt8}
    CError() = new(1)
end

mutable struct COptions
    size::Csize_t
    threads::Csize_t
    seed::UInt64
    alpha::Float64
    memory_limit::UInt64
    resamples::Csize_t
    columns::Ptr{Cvoid}
    column_count::Csize_t
    clusters::Ptr{UInt64}
    cluster_count::Csize_t
    block_length::Csize_t
    automatic_blocks::UInt32
    scale::UInt32
    null::UInt32
    kernel::UInt32
    bandwidth_rule::UInt32
    y_bandwidth_rule::UInt32
    bandwidth::Float64
    y_bandwidth::Float64
    ridge::Float64
    training_share::Float64
    locations::CMatrix
    location_count::Csize_t
    random_locations::UInt32
    refit::UInt32
    hidden::Ptr{UInt32}
    hidden_count::Csize_t
    epochs::Csize_t
    batch::Csize_t
    learning_rate::Float64
    image::NTuple{3,Csize_t}
    instruction_set::UInt32
    progress_context::Ptr{Cvoid}
    progress::Ptr{Cvoid}
    interleaving::Ptr{Bool}
    interleaving_count::Csize_t
    settings::Ptr{CSetting}
    setting_count::Csize_t
    bounds::Ptr{CBounds}
    bounds_count::Csize_t
    pairs::Ptr{UInt64}
    pair_count::Csize_t
    weights::Ptr{Float64}
    weight_count::Csize_t
    given::CMatrix
    given_columns::Ptr{Cvoid}
    given_column_count::Csize_t
    function COptions()
        options = new()
        @ccall LIBRARY.samedist_options_init(options::Ref{COptions}, sizeof(options)::Csize_t)::Cint
        return options
    end
end

mutable struct CCalibration
    size::Csize_t
    run_length::Csize_t
    seed::UInt64
    memory_limit::UInt64
    threads::Csize_t
    columns::Ptr{Cvoid}
    column_count::Csize_t
    progress_context::Ptr{Cvoid}
    progress::Ptr{Cvoid}
    settings::Ptr{CSetting}
    setting_count::Csize_t
    function CCalibration()
        options = new()
        @ccall LIBRARY.samedist_calibration_init(
            options::Ref{CCalibration}, sizeof(options)::Csize_t
        )::Cint
        return options
    end
end

struct CColumnReport
    reading::UInt32
    change::UInt32
    p_value::Float64
    levels::Csize_t
    missing::Csize_t
    reading_text::Cstring
    change_kind::Cstring
    change_text::Cstring
    name::Cstring
    strength::Float64
    distance::Float64
    group::Csize_t
end

struct CStandout
    p_value::Float64
    column::Csize_t
    change_kind::Cstring
    change_text::Cstring
end

struct CGroup
    effective_rows::Float64
    p_value::Float64
    rows::Csize_t
    columns::Ptr{CStandout}
    column_count::Csize_t
    column_size::Csize_t
end

struct CDesign
    pairs::Csize_t
    strata::Csize_t
    matched::Bool
    weighted::Bool
end

struct CPair
    columns::NTuple{2,Csize_t}
    p_value::Float64
    strength::Float64
    change_kind::Cstring
    change_text::Cstring
end

struct CDirection
    p_value::Float64
    weights::Ptr{Float64}
    change_kind::Cstring
    change_text::Cstring
end

struct CLocation
    witness::Float64
    score::Float64
    point::Ptr{Float64}
    column::Csize_t
    meaning_text::Cstring
    meaning::UInt32
end

struct CPart
    p_value::Float64
    name::Cstring
    description::Cstring
end

struct CNote
    text::Cstring
    kind::UInt32
end

struct CObservation
    kind::Cstring
    column::Csize_t
    text::Cstring
    row::Csize_t
end

mutable struct CResult
    size::Csize_t
    storage::Ptr{Cvoid}
    p_value::Float64
    statistic::Float64
    threshold::Float64
    p_floor::Float64
    alpha::Float64
    biased_statistic::Float64
    bandwidth::Float64
    y_bandwidth::Float64
    auc::Float64
    auc_interval::NTuple{2,Float64}
    total_variation::Float64
    method::UInt32
    rejected::Bool
    at_floor::Bool
    verdict::Cstring
    method_name::Cstring
    title::Cstring
    statistic_name::Cstring
    instruction_set::Cstring
    rows::NTuple{2,Csize_t}
    block_length::Csize_t
    null_distribution::Ptr{Float64}
    null_count::Csize_t
    row_witness::Ptr{Float64}
    row_tested::Ptr{Bool}
    witness::Ptr{Cvoid}
    surface::Ptr{Cvoid}
    locations::Ptr{CLocation}
    location_count::Csize_t
    loss_by_epoch::Ptr{Float64}
    epoch_count::Csize_t
    columns::Ptr{CColumnReport}
    column_count::Csize_t
    parts::Ptr{CPart}
    part_count::Csize_t
    notes::Ptr{CNote}
    note_count::Csize_t
    effective_rows::NTuple{2,Float64}
    observations::Ptr{CObservation}
    observation_count::Csize_t
    location_size::Csize_t
    column_size::Csize_t
    part_size::Csize_t
    note_size::Csize_t
    observation_size::Csize_t
    pairs::Ptr{CPair}
    pair_count::Csize_t
    pair_size::Csize_t
    directions::Ptr{CDirection}
    direction_count::Csize_t
    direction_size::Csize_t
    distance::Float64
    distance_interval::NTuple{2,Float64}
    tolerance::Float64
    rows_to_decide::Float64
    within_tolerance::UInt32
    check::UInt32
    distance_column::Csize_t
    distance_groups::NTuple{2,Csize_t}
    design::CDesign
    row_weights::Ptr{Float64}
    groups::Ptr{CGroup}
    group_count::Csize_t
    group_size::Csize_t
    CResult() = new(sizeof(CResult), C_NULL)
end

const STATUSES = (
    :bad_argument, :bad_shape, :bad_value, :too_few_rows, :past_limit, :out_of_memory, :numerical,
    :cancelled, :truncated, :corrupt, :misaligned, :newer_version, :buffer_too_small, :mismatch,
    :internal,
)

"""
    SameDistError

Bad input, or a job that could not be done. It has a `message`, a `kind` such as `:bad_value` or
`:too_few_rows`, and the `argument`, `row` and `column` at fault, where there is one. Here a row is
always an observation, and a column a variable.
"""
struct SameDistError <: Exception
    message::String
    kind::Symbol
    argument::String
    row::Union{Nothing,Int}
    column::Union{Nothing,Int}
end

Base.showerror(io::IO, error::SameDistError) = print(io, "SameDistError: ", error.message)

function refuse(argument::Union{Symbol,String}, cause::String)
    throw(SameDistError("$argument: $cause", :bad_argument, string(argument), nothing, nothing))
end

present(count::Csize_t) = count == NONE ? nothing : Int(count)
present(number::Float64) = isnan(number) ? nothing : number
text(bytes::NTuple{N,UInt8}) where {N} = String(collect(Iterators.takewhile(!iszero, bytes)))

"Runs `call(error)`, and throws if the status that it returns is a failure."
function checked(@nospecialize(call::Function))
    error = CError()
    status = call(error)
    status == 0 && return nothing
    kind, place = get(STATUSES, status, :internal), present.((error.row, error.column))
    throw(SameDistError(text(error.message), kind, text(error.argument), place...))
end

copied(first::Ptr{T}, count::Integer) where {T} =
    first == C_NULL ? T[] : copy(unsafe_wrap(Array, first, count))

"A list whose items lie `stride` bytes apart, since a later library may add fields to them."
copied(first::Ptr{T}, count::Integer, stride::Integer) where {T} =
    T[unsafe_load(first + (at - 1) * stride) for at in 1:count]

"A pointer to `items`, which is good for as long as `kept` lives."
function keep!(kept::Vector{Any}, items::Union{Vector,String})
    push!(kept, items)
    return pointer(items)
end

keep_text!(kept::Vector{Any}, argument::String, text::String) =
    '\0' in text ? refuse(argument, "text holds a NUL") : keep!(kept, text)
