"""
Two-sample, goodness-of-fit and independence tests that say where the difference is.

Start with [`two_sample_test`](@ref), [`gof_test`](@ref), [`independence_test`](@ref) or
[`Monitor`](@ref).
"""
module SameDist

using Dates: Dates, Date, DateTime, Nanosecond, Second, Time
using Libdl: dlext
using LinearAlgebra: Adjoint, Transpose
using Random: AbstractRNG, default_rng
using Serialization: Serialization, AbstractSerializer, deserialize, serialize

export two_sample_test, gof_test, independence_test, memory_bound
export TestResult, pvalue, telling_rows, Witness, scores, SameDistError
export GaussianModel, MixtureModel, RBMModel, FittedMixture, CDF
export Monitor, update!, watch!, watch_events!, end_stream!, accept_change!

# The work is done in the library, so what a user waits for here is compilation. Only the loops over
# cells, in columns.jl, gain from being compiled for each type of input.
Base.Experimental.@max_methods 1
Base.Experimental.@optlevel 1

include("../bindings/julia/src/library.jl")
include("../bindings/julia/src/matrices.jl")
include("../bindings/julia/src/columns.jl")
@nospecialize
include("../bindings/julia/src/tables.jl")
include("../bindings/julia/src/schema.jl")
include("../bindings/julia/src/options.jl")
include("../bindings/julia/src/frame.jl")
include("../bindings/julia/src/design.jl")
include("../bindings/julia/src/samples.jl")
include("../bindings/julia/src/witness.jl")
include("../bindings/julia/src/findings.jl")
include("../bindings/julia/src/result.jl")
include("../bindings/julia/src/models.jl")
include("../bindings/julia/src/tests.jl")
include("../bindings/julia/src/monitor.jl")

# HypothesisTests and Distributions export these names too. Where two `using`s clash, Julia passes
# over a binding that is marked as moved, as by `Base.@deprecate_moved`. The extensions then make the
# other package's name serve here as well. Sharing StatsAPI's `pvalue` outright would need a registry.
const MOVED = 2
Base.deprecate(@__MODULE__, :pvalue, MOVED)
Base.deprecate(@__MODULE__, :MixtureModel, MOVED)

end
