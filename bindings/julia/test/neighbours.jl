push!(LOAD_PATH, joinpath(@__DIR__, "neighbours"))

# Modules of their own, since this one has already used SameDist's names.
module Before
using SameDist, Distributions, HypothesisTests
end
module After
using HypothesisTests, Distributions, SameDist
end
module Alone
using SameDist
end

@testset "shared names are the neighbour's, in any order of `using`" begin
    result = energy(randn(30), randn(30))
    for user in (Before, After)
        @test Core.eval(user, :(pvalue($result))) == result.p_value
        @test Core.eval(user, :(pvalue(KnownTest(0.25)))) == 0.25
        @test Core.eval(user, :MixtureModel) === Before.Distributions.MixtureModel
    end
    @test Core.eval(Alone, :(pvalue($result))) == result.p_value
    @test Core.eval(Alone, :MixtureModel) === SameDist.MixtureModel
end

@testset "normal distributions and their mixtures are models" begin
    (; Dirichlet, MvNormal, Normal) = Distributions = Before.Distributions
    agree(x, theirs, ours) = same(gof_test(x, theirs; seed=1), gof_test(x, ours; seed=1))
    one, two = randn(100), randn(100, 2)
    weights, means, covariances = [0.3, 0.7], [[0, 1], [1, 0]], [[1 0; 0 2], [2 1; 1 2]]
    normals = map(MvNormal, means, covariances)
    @test agree(one, Normal(1, 2), GaussianModel(1, 4))
    @test agree(two, normals[2], GaussianModel(means[2], covariances[2]))
    mixture = Distributions.MixtureModel(normals, weights)
    @test agree(two, mixture, MixtureModel(weights, means, covariances))
    @test refuses(() -> gof_test(two, Dirichlet()), "Dirichlet is not normal")
end

@testset "other univariate distributions go by their distribution functions" begin
    (; Bernoulli, Exponential) = Before.Distributions
    waits, heads = randexp(300), rand(0:1, 300)
    coin = CDF(k -> (k + 1) / 2; discrete=true)
    @test same(gof_test(heads, Bernoulli(); seed=1), gof_test(heads, coin; seed=1))
    @test pvalue(gof_test([waits heads], [Exponential(), Bernoulli()]; seed=1)) > 0.001
    @test gof_test(2waits, Exponential(); seed=1).rejected
end

using Tables: Tables

"A table that is neither an array nor a named tuple, with columns that are not vectors."
struct Sheet
    columns::NamedTuple
end

Tables.istable(::Sheet) = true
Tables.columns(sheet::Sheet) = map(Tuple, sheet.columns)

@testset "any Tables.jl table is taken" begin
    columns(count) = (size=randn(count), kind=rand(["a", "b"], count))
    as_rows(table) = [(; size, kind) for (size, kind) in zip(table...)]
    x, y = columns(30), columns(30)
    expected = two_sample_test(x, y; method=:logit, seed=1)
    for other in (Sheet(y), as_rows(y), (row for row in as_rows(y)))
        @test same(two_sample_test(x, other; method=:logit, seed=1), expected)
        @test expected.witness(other) == expected.witness(y)
    end
    sample, gradients = (; x.size), (size=-x.size,)
    @test same(gof_test(Sheet(sample), Sheet(gradients); seed=1), gof_test(x.size, -; seed=1))
    monitor = Monitor(as_rows(columns(600)); run_length=200)
    watch!(monitor, Sheet(y))
    @test monitor.rows == 30
    @test refuses(() -> update!(monitor, as_rows(y)), "just one")
end
