"""
Two-sample, goodness-of-fit and independence tests that say where the difference is.

Start with [`two_sample_test`](@ref), [`gof_test`](@ref), [`independence_test`](@ref) or
[`Monitor`](@ref).
"""
module SameDist

using Dates: Dates, Date, DateTime
using Libdl: dlext
using LinearAlgebra: Adjoint, Transpose
using Random: AbstractRNG, default_rng

export two_sample_test, gof_test, independence_test, memory_bound
export TestResult, pvalue, telling_rows, Witness, scores, SameDistError
export GaussianModel, MixtureModel, RBMModel, FittedMixture
export Monitor, update!, watch!

# The work is done in the library, so what a user waits for here is compilation. Only the loops over
# cells, in tables.jl, gain from being compiled for each type of input.
Base.Experimental.@max_methods 1
Base.Experimental.@optlevel 1

include("library.jl")
include("tables.jl")
@nospecialize
include("options.jl")
include("witness.jl")
include("result.jl")
include("models.jl")
include("tests.jl")
include("monitor.jl")

end
