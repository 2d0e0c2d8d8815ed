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
    recovered::Bool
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
    Monitor(reference; run_length, kept_rows, observations, rng, seed, threads, memory_limit, progress)

Watches a stream for a change. `reference` holds observations of the stream at its normal, in the
order in which they came, and `run_length` is the mean number between false alarms. At most
`kept_rows` of them give the cycles and relations, and the rest set the limits. Timestamps and keys
are left out; `columns`, `exclude`, `categorical` and `letter_case` are as in
[`two_sample_test`](@ref). `display` shows what was learned of each column.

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

"The `row` of the stream at which the column of this `name` was back to normal."
const Recovery = @NamedTuple{row::Int, name::Union{Symbol,Int}}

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

"The C model, which points into `bytes`."
function opened(bytes::Vector{UInt8})
    model = CMonitorModel()
    checked() do error
        @ccall LIBRARY.samedist_monitor_model_open(
            model::Ref{CMonitorModel}, bytes::Ptr{Cvoid}, length(bytes)::Csize_t, error::Ref{CError}
        )::Cint
    end
    return model
end

"Gives what `body` makes of the C monitor, and keeps its new state only if nothing is thrown."
function with_running(body::Function, monitor::Monitor)
    bytes, state, running = monitor.model, monitor.state, CMonitor()
    model = opened(bytes)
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
        outcome = body(running)
        checked() do error
            @ccall LIBRARY.samedist_monitor_save(
                running::Ref{CMonitor}, saved::Ptr{Cvoid}, length(saved)::Csize_t,
                error::Ref{CError},
            )::Cint
        end
    end
    monitor.state, monitor.rows, monitor.score = saved, running.rows, running.score
    monitor.threshold, monitor.changed = model.threshold, running.changed
    return outcome
end

"The items that `call(items, capacity, count, error)` lists, of which a column has at most one."
function listed(call::Function, Item::Type, schema::Schema)
    items, count = Vector{Item}(undef, length(schema.kinds)), Ref{Csize_t}()
    checked(error -> call(items, length(items), count, error))
    return first(items, count[])
end

function last_alarm(running::CMonitor, schema::Schema)::Alarm
    moved = listed(CMoved, schema) do items, capacity, count, error
        @ccall LIBRARY.samedist_monitor_moved(
            running::Ref{CMonitor}, items::Ptr{CMoved}, capacity::Csize_t, count::Ref{Csize_t},
            error::Ref{CError},
        )::Cint
    end
    newly = listed(CMoved, schema) do items, capacity, count, error
        @ccall LIBRARY.samedist_monitor_newly_moved(
            running::Ref{CMonitor}, items::Ptr{CMoved}, capacity::Csize_t, count::Ref{Csize_t},
            error::Ref{CError},
        )::Cint
    end
    new_columns = Set(one.column for one in newly)
    described = map(moved) do one
        name, movement = name_of(schema, one.column + 1), unsafe_string(one.text)
        (; name, movement, size=one.size, new=one.column in new_columns)
    end
    return Alarm((running.rows, running.score, described))
end

function last_recoveries(running::CMonitor, schema::Schema)
    columns = listed(Csize_t, schema) do items, capacity, count, error
        @ccall LIBRARY.samedist_monitor_recovered(
            running::Ref{CMonitor}, items::Ptr{Csize_t}, capacity::Csize_t, count::Ref{Csize_t},
            error::Ref{CError},
        )::Cint
    end
    return [Recovery((running.rows, name_of(schema, column + 1))) for column in columns]
end

"""
    watch!(monitor, observations) -> alarms

Takes a table of observations in order, in which any cell may be `missing` or `NaN`. Each alarm has
the stream's `row`, the `score`, and the columns that have `moved` and not yet recovered. Each of
those has a `name`, a `movement` and a `size`, and is `new` if it raised this alarm. If any
observation is refused, the monitor takes none of them.
"""
watch!(monitor::Monitor, data; observations::Symbol=monitor.observations) =
    watch_events!(monitor, data; observations).alarms

"""
    watch_events!(monitor, observations) -> (; alarms, recoveries)

As [`watch!`](@ref), for a table or one observation, but it also gives the recoveries. Each has the
stream's `row`, and the `name` of a column that is back to normal.
"""
function watch_events!(monitor::Monitor, data; observations::Symbol=monitor.observations)
    given = Conformed(table_like(data, "rows", monitor.schema, observations), monitor.schema)
    alarms, recoveries, taken = Alarm[], Recovery[], Ref{Csize_t}()
    with_running(monitor) do running
        done = 0
        while done < given.cells.rows
            rest = without_rows(given.cells, done)
            with_places([given]; skipped=done) do
                checked() do error
                    @ccall LIBRARY.samedist_monitor_until_event(
                        running::Ref{CMonitor}, rest::CMatrix, C_NULL::Ptr{Float64},
                        taken::Ref{Csize_t}, error::Ref{CError},
                    )::Cint
                end
            end
            done += Int(taken[])
            running.alarm && push!(alarms, last_alarm(running, monitor.schema))
            running.recovered && append!(recoveries, last_recoveries(running, monitor.schema))
        end
    end
    return (; alarms, recoveries)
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

"""
    end_stream!(monitor) -> alarm or nothing

Call this where a stream ends for good. An alarm waits four observations to see what kind of change
it is; if one is waiting, this gives it.
"""
function end_stream!(monitor::Monitor)
    return with_running(monitor) do running
        checked() do error
            @ccall LIBRARY.samedist_monitor_finish(running::Ref{CMonitor}, error::Ref{CError})::Cint
        end
        running.alarm ? last_alarm(running, monitor.schema) : nothing
    end
end

"""
    accept_change!(monitor) -> monitor

Takes the present state of every changed column as its new normal. Its level and its noise are
learned from the observations that follow, and a return to the old normal raises an alarm.
"""
function accept_change!(monitor::Monitor)
    with_running(monitor) do running
        checked() do error
            @ccall LIBRARY.samedist_monitor_accept(running::Ref{CMonitor}, error::Ref{CError})::Cint
        end
    end
    return monitor
end

"What was learned of each column, as lines of text."
function description(monitor::Monitor)
    bytes, needed = monitor.model, Ref{Csize_t}()
    model = opened(bytes)
    describe(text, capacity) = checked() do error
        GC.@preserve bytes @ccall LIBRARY.samedist_monitor_model_describe(
            model::Ref{CMonitorModel}, text::Ptr{UInt8}, capacity::Csize_t, needed::Ref{Csize_t},
            error::Ref{CError},
        )::Cint
    end
    describe(C_NULL, 0)
    written = Vector{UInt8}(undef, needed[])
    describe(written, length(written))
    return String(written[1:(end - 1)])
end

function Base.show(io::IO, ::MIME"text/plain", monitor::Monitor)
    show(io, monitor)
    for line in eachsplit(description(monitor), '\n'; keepempty=false)
        print(io, "\n  ", line)
    end
end

function Base.show(io::IO, monitor::Monitor)
    print(io, "Monitor($(length(monitor.schema.kinds)) columns, $(monitor.rows) rows taken, ")
    print(io, "score $(short(monitor.score)) of $(short(monitor.threshold))")
    return print(io, monitor.changed ? ", changed)" : ")")
end
