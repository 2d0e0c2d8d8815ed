# From one object that holds several samples to a list of them, each with its name.

const Inputs = Vector{Pair{String,Any}}

inputs_of(; named...) = Pair{String,Any}[String(name) => data for (name, data) in named]

function samples_in(data)::Inputs
    samples = if data isa AbstractArray{<:Any,3}
        # Iterations by parameters by chains, as MCMCChains has them.
        Pair{String,Any}["chain $at" => chain for (at, chain) in enumerate(eachslice(data; dims=3))]
    elseif data isa List && !any(item -> item isa Number, data)
        Pair{String,Any}[named_sample(at, item) for (at, item) in enumerate(data)]
    else
        refuse(:samples, "give two samples, a vector of them, an array of draws, or a table and `by`")
    end
    length(samples) < 2 && refuse(:samples, "two are needed, but it holds $(length(samples))")
    return samples
end

named_sample(at::Int, item) = item isa Pair ? string(first(item)) => last(item) : "sample $at" => item
