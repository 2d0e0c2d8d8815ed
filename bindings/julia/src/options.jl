# From keywords to the C options. The core checks their ranges, and supplies the defaults.

"C options, with everything that they point to, for the length of one call."
mutable struct Lent{Options}
    const options::Options
    const kept::Vector{Any}
    progress::Any
    thrown::Any
end

Lent(options) = Lent(options, [], nothing, nothing)

function keep!(lent::Lent, items::Union{Vector,String})
    push!(lent.kept, items)
    return pointer(items)
end

# In the order of their C enums.
const CHOICES = (
    scale=(:pooled, :none),
    null=(:resampled, :asymptotic),
    kernel=(:auto, :gaussian, :imq),
    instruction_set=(:best, :portable, :neon, :avx2, :avx512),
)
const COUNTS = (:seed, :threads, :memory_limit, :resamples, :epochs, :batch, :run_length)
const NUMBERS = (:alpha, :ridge, :training_share, :learning_rate, :bandwidth, :y_bandwidth)

function choice(name::Symbol, value, choices::Tuple)::UInt32
    at = findfirst(isequal(value), choices)
    return isnothing(at) ? refuse(name, "must be one of " * join(repr.(choices), ", ")) : at - 1
end

function whole(name::Symbol, value, most::Integer=typemax(Int))::UInt64
    valid = value isa Real && isinteger(value) && 0 <= value <= most
    return valid ? value : refuse(name, "must be a whole number from 0 to $most")
end

function wholes(name::Symbol, values)::Vector{UInt32}
    values isa Union{Real,Tuple,AbstractVector} || refuse(name, "must be whole numbers")
    return vec(UInt32[whole(name, value, typemax(UInt32)) for value in values])
end

function set!(lent::Lent, name::Symbol, value)
    options = lent.options
    if name == :progress
        lent.progress = value
    elseif !hasfield(typeof(options), name)
        refuse(name, "there is no such option")
    elseif name in (:bandwidth, :y_bandwidth) && value isa Symbol
        setproperty!(options, Symbol(name, :_rule), choice(name, value, (:auto, :median, :trained)))
    elseif name in NUMBERS
        setproperty!(options, name, value isa Real ? value : refuse(name, "must be a number"))
    elseif name in COUNTS
        setproperty!(options, name, whole(name, value, typemax(fieldtype(typeof(options), name))))
    elseif haskey(CHOICES, name)
        setproperty!(options, name, choice(name, value, CHOICES[name]))
    elseif name in (:refit, :random_locations)
        setproperty!(options, name, choice(name, value, (false, true)))
    elseif name == :block_length && value === :auto
        options.automatic_blocks = true
    elseif name == :block_length
        options.block_length = whole(name, value)
    elseif name == :locations && value isa Number
        options.location_count = whole(name, value)
    elseif name == :locations && value isa AbstractVecOrMat{<:Float} && is_strided(value)
        push!(lent.kept, value)
        options.locations = CMatrix(value)
    elseif name == :hidden
        widths = wholes(name, value)
        options.hidden, options.hidden_count = keep!(lent, widths), length(widths)
    elseif name == :image
        sizes = wholes(name, value)
        valid = length(sizes) in 2:3 && all(>(0), sizes)
        valid || refuse(name, "must be a height, a width and perhaps a number of channels")
        options.image = (sizes[1], sizes[2], get(sizes, 3, 1))
    elseif name == :interleaving
        value isa AbstractVector{Bool} || refuse(name, "must be true or false for each row")
        in_y = Vector{Bool}(value)
        options.interleaving, options.interleaving_count = keep!(lent, in_y), length(in_y)
    elseif name == :clusters
        valid = value isa AbstractVector && !any(is_absent, value)
        valid || refuse(name, "must be a vector with nothing missing")
        # Numbered in sorted order, so that every front end deals the same clusters in the same way.
        labels = eltype(value) <: Real ? value : string.(value)
        ids = collect(UInt64, indexin(labels, sort!(unique(labels))))
        options.clusters, options.cluster_count = keep!(lent, ids), length(ids)
    else
        refuse(name, "there is no such option")
    end
    return nothing
end

function describe!(lent::Lent, schema::Schema)
    c_text(text::String) = '\0' in text ? refuse(:columns, "text holds a NUL") : keep!(lent, text)
    columns = map(eachindex(schema.kinds)) do at
        name = isempty(schema.names) ? C_NULL : c_text(String(get(schema.names, at, "")))
        schema.kinds[at] == :categories || return CColumn(name, C_NULL, 0)
        labels = Ptr{UInt8}[c_text(label) for label in schema.levels[at]]
        return CColumn(name, keep!(lent, labels), length(labels))
    end
    lent.options.columns = keep!(lent, Vector{CColumn}(columns))
    lent.options.column_count = length(columns)
    return nothing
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

"Runs `call(options, error)` with the keywords set. Ctrl-C takes effect at the next report."
function with_options(call::Function, options, schema::Schema, keywords)
    lent = Lent(options)
    for (name, value) in pairs(keywords)
        isnothing(value) || set!(lent, name, value)
    end
    describe!(lent, schema)
    options.progress = @cfunction(hear_progress, Cint, (Ptr{Cvoid}, UInt32, Csize_t, Csize_t))
    options.progress_context = pointer_from_objref(lent)
    return checked() do error
        status = GC.@preserve lent disable_sigint(() -> call(options, error))
        isnothing(lent.thrown) ? status : throw(something(lent.thrown))
    end
end
