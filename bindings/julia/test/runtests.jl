using Dates, Random, SameDist, Serialization, Test

energy(x, y; options...) = two_sample_test(x, y; method=:energy, seed=1, options...)
same(a, b) = (a.statistic, pvalue(a)) == (b.statistic, pvalue(b))

function refuses(call, words)
    try
        call()
    catch error
        return error isa SameDistError && occursin(words, sprint(showerror, error)) || rethrow()
    end
    return false
end

const VECTORS = pkgdir(SameDist, "tests", "vectors", "vectors.txt")
# The neighbours go last, so that all else is tested without the extensions.
const FILES = split("vectors input tables results defaults designs monitor saved neighbours")

@testset "SameDist" begin
    @testset "$name" for name in FILES
        Random.seed!(1)
        include("$name.jl")
    end
    @test isempty(detect_ambiguities(SameDist))
    @test isempty(detect_unbound_args(SameDist))
end
