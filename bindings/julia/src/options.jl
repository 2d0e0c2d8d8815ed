# From keywords to the C options. They go as text: the core knows their names, types and defaults.

"C options, with everything that they point to, for the length of one call."
mutable struct Lent{Options}
    const options::Options
    const kept::Vector{Any}
    const progress::Any
    thrown::Any
end

const Keywords = Dict{Symbol,Any}

"The keywords that are set. `nothing` asks for the default."
keywords_of(given) = filter!(pair -> !isnothing(last(pair)), Keywords(given))

"Replaces `rng` among the keywords by the seed that it draws, unless there is a seed."
function seed!(keywords::Keywords)
    rng = pop!(keywords, :rng, default_rng())
    rng isa AbstractRNG || refuse(:rng, "must be a random number generator")
    get!(() -> rand(rng, UInt64), keywords, :seed)
    return keywords
end

const List = Union{Tuple,AbstractVector}

as_text(value) = string(value)
as_text(value::Integer) = string(value)
# Whole numbers go in full digits, so that 1e9 is a count.
as_text(value::Real) = string(isinteger(value) ? BigInt(value) : Float64(value))

"Ranges as the core's NAME=LOW:HIGH. They are keyed by column, or are one column's two ends."
function bounds_texts(bounds)::Vector{String}
    bounds isa Pair && return bounds_texts([bounds])
    is_range(bounds) && return bounds_texts([1 => bounds])
    bounds isa Union{NamedTuple,AbstractDict} && return bounds_texts(collect(pairs(bounds)))
    valid = bounds isa List && all(item -> item isa Pair, bounds)
    valid || refuse(:bounds, "must give each column its range, such as (; sigma=(0, Inf))")
    return map(collect(bounds)) do (column, ends)
        is_range(ends) || refuse(:bounds, "\"$column\": must be two numbers, such as (0, Inf)")
        "$column=$(as_text(first(ends))):$(as_text(last(ends)))"
    end
end

is_range(ends) = ends isa List && length(ends) == 2 && all(item -> item isa Real, ends)

"The texts to set. Numbers are joined by commas. A name may hold one, so each is a setting."
function texts_of(name::Symbol, value)::Vector{String}
    name == :bounds && !(value isa AbstractString) && return bounds_texts(value)
    value isa List || return [as_text(value)]
    texts = String[as_text(item) for item in value]
    # Empty text is a list of no numbers, but it is not a list of no names.
    isempty(texts) && name in (:exclude, :categorical, :given) && return texts
    return all(item -> item isa Real, value) ? [join(texts, ',')] : texts
end

# An exception must not pass through the library's frames, so it is held until the call returns.
function hear_progress(context::Ptr{Cvoid}, stage::UInt32, done::Csize_t, total::Csize_t)::Cint
    lent = unsafe_pointer_to_objref(context)::Lent
    isnothing(lent.thrown) || return 1
    try
        reenable_sigint() do
            stages = (:preparing, :training, :resampling)
            isnothing(lent.progress) || lent.progress(stages[stage + 1], Int(done), Int(total))
        end
        return 0
    catch exception
        lent.thrown = Some(exception)
        return 1
    end
end

function Lent(options::Union{COptions,CCalibration}, keywords::Keywords)
    lent = Lent(options, [], get(keywords, :progress, nothing), nothing)
    settings = CSetting[]
    for (name, value) in keywords
        name == :progress && continue
        c_text(text::String) = keep_text!(lent.kept, String(name), text)
        for text in texts_of(name, value)
            push!(settings, CSetting(c_text(String(name)), c_text(text)))
        end
    end
    options.settings, options.setting_count = keep!(lent.kept, settings), length(settings)
    options.progress = @cfunction(hear_progress, Cint, (Ptr{Cvoid}, UInt32, Csize_t, Csize_t))
    options.progress_context = pointer_from_objref(lent)
    return lent
end

"Runs `call(options, error)`. Ctrl-C takes effect at the next report of progress."
function with_options(call::Function, lent::Lent)
    return checked() do error
        status = GC.@preserve lent disable_sigint(() -> call(lent.options, error))
        isnothing(lent.thrown) ? status : throw(something(lent.thrown))
    end
end
