# The monitor. Julia holds its model and its state as bytes, with no pointers, so that it can be
# copied and serialised. Each call opens them afresh.

mutable struct CSaved
    bytes::Ptr{UInt8}
    length::Csize_t
    storage::Ptr{Cvoid}
end

mutable struct CMonitorModel
    columns::Csize_t
    state_size::Csize_t
    saved_state_size::Csize_t
    run_length::UInt64
    threshold::Float64
    slot::NTuple{32,UInt64}
    CMonitorModel() = new()
end

mutable struct CMonitor
    rows::UInt64
    score::Float32
    alarm::Bool
    changed::Bool
    slot::NTuple{32,UInt64}
    CMonitor() = new()
end

struct CMoved
    column::Csize_t
    text::Cstring
    movement::UInt32
    size::Float32
end

"""
    Monitor(reference; run_length, observations, rng, seed, threads, memory_limit, progress)

Watches a stream for a change. `reference` holds observations of the stream at its normal, in the
order in which they came, and `run_length` is the mean number between false alarms. Timestamps and
keys are left out; `columns`, `exclude`, `categorical` and `letter_case` are as in
[`two_sample_test`](@ref).

Feed it with [`update!`](@ref) or [`watch!`](@ref). It has the fields `rows` (taken so far),
`score`, `threshold`, `changed`, and `model`: the bytes that firmware and the command read.
"""
mutable struct Monitor
    const model::Vector{UInt8}
    const schema::Schema
    const observations::Symbol
    state::Vector{UInt8}
    rows::Int
    score::Float64
    threshold::Float64
    changed::Bool
end

"The `row` of the stream that raised an alarm, its `score`, and the columns that had `moved`."
const Alarm = @NamedTuple{row::Int, score::Float64, moved::Vector{NamedTuple}}

function calibrated(frame::Frame, keywords::Keywords)
    lent, saved = Lent(CCalibration(), keywords), CSaved(C_NULL, 0, C_NULL)
    try
        with_options(lent) do options, error
            @ccall LIBRARY.samedist_frame_calibrate(
                frame.c::Ref{CFrame}, options::Ref{CCalibration}, saved::Ref{CSaved},
                error::Ref{CError},
            )::Cint
        end
        return copied(saved.bytes, saved.length)
    finally
        @ccall LIBRARY.samedist_saved_free(saved::Ref{CSaved})::Cvoid
    end
end

function Monitor(reference; observations::Symbol=:rows, options...)
    keywords = seed!(keywords_of(options))
    table = Table(reference, "reference", observations, identifiers(keywords))
    model, schema = with_frame([table], STACKED, Lent(COptions(), keywords)) do frame
        calibrated(frame, keywords), frame.schema
    end
    monitor = Monitor(model, schema, observations, [], 0, 0, 0, false)
    with_running(Returns(nothing), monitor)
    return monitor
end

"Runs `body` on the C monitor, and keeps its new state only if nothing is thrown."
function with_running(body::Function, monitor::Monitor)
    bytes, state, model, running = monitor.model, monitor.state, CMonitorModel(), CMonitor()
    checked() do error
        @ccall LIBRARY.samedist_monitor_model_open(
            model::Ref{CMonitorModel}, bytes::Ptr{Cvoid}, length(bytes)::Csize_t, error::Ref{CError}
        )::Cint
    end
    room, saved = zeros(Float32, model.state_size ÷ 4), zeros(UInt8, model.saved_state_size)
    GC.@preserve bytes room begin
        checked() do error
            @ccall LIBRARY.samedist_monitor_start(
                running::Ref{CMonitor}, model::Ref{CMonitorModel}, room::Ptr{Float32},
                sizeof(room)::Csize_t, error::Ref{CError},
            )::Cint
        end
        isempty(state) || checked() do error
            @ccall LIBRARY.samedist_monitor_restore(
                running::Ref{CMonitor}, state::Ptr{Cvoid}, length(state)::Csize_t,
                error::Ref{CError},
            )::Cint
        end
        body(running)
        checked() do error
            @ccall LIBRARY.samedist_monitor_save(
                running::Ref{CMonitor}, saved::Ptr{Cvoid}, length(saved)::Csize_t,
                error::Ref{CError},
            )::Cint
        end
    end
    monitor.state, monitor.rows, monitor.score = saved, running.rows, running.score
    monitor.threshold, monitor.changed = model.threshold, running.changed
    return nothing
end

function last_alarm(running::CMonitor, schema::Schema)::Alarm
    moved, count = Vector{CMoved}(undef, length(schema.kinds)), Ref{Csize_t}()
    checked() do error
        @ccall LIBRARY.samedist_monitor_moved(
            running::Ref{CMonitor}, moved::Ptr{CMoved}, length(moved)::Csize_t, count::Ref{Csize_t},
            error::Ref{CError},
        )::Cint
    end
    described = map(first(moved, count[])) do one
        (name=name_of(schema, one.column + 1), movement=unsafe_string(one.text), size=one.size)
    end
    return Alarm((running.rows, running.score, described))
end

"""
    watch!(monitor, observations) -> alarms

Takes a table of observations in order. Each alarm has the stream's `row`, the `score`, and the
columns that had `moved`. If any observation is refused, the monitor takes none of them.
"""
function watch!(monitor::Monitor, data; observations::Symbol=monitor.observations)
    given = Conformed(table_like(data, "rows", monitor.schema, observations), monitor.schema)
    alarms, taken = Alarm[], Ref{Csize_t}()
    with_running(monitor) do running
        done = 0
        while done < given.cells.rows
            rest = without_rows(given.cells, done)
            with_places([given]; skipped=done) do
                checked() do error
                    @ccall LIBRARY.samedist_monitor_until_alarm(
                        running::Ref{CMonitor}, rest::CMatrix, C_NULL::Ptr{Float64},
                        taken::Ref{Csize_t}, error::Ref{CError},
                    )::Cint
                end
            end
            done += Int(taken[])
            running.alarm && push!(alarms, last_alarm(running, monitor.schema))
        end
    end
    return alarms
end

"""
    update!(monitor, observation) -> alarm or nothing

Takes one observation: a number, tuple, vector or named tuple. [`watch!`](@ref) is faster for many.
"""
function update!(monitor::Monitor, observation)
    is_list = observation isa AbstractVector && !is_table(observation)
    one = is_list ? Tuple(observation) : observation
    is_point(one, monitor.schema) || refuse(:observation, "must be just one; watch! takes many")
    return get(watch!(monitor, one), 1, nothing)
end

function Base.show(io::IO, monitor::Monitor)
    print(io, "Monitor($(length(monitor.schema.kinds)) columns, $(monitor.rows) rows taken, ")
    print(io, "score $(short(monitor.score)) of $(short(monitor.threshold))")
    return print(io, monitor.changed ? ", changed)" : ")")
end
