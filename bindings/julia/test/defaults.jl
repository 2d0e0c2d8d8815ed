# The defaults for fit and independence: choosing them, their models and their findings.

@testset "without a method, the options choose the first that takes them" begin
    x = randn(40, 2)
    @test gof_test(x, -x).method == independence_test(x, x).method == :auto
    @test gof_test(x, -x; locations=x[1:2, :]).method == :fssd
    @test independence_test(x, x; ridge=0.1).method == :nfsic
    @test refuses(() -> gof_test(x, -x; method=:auto, bandwidth=1), "bandwidth: only fssd")

    limit = memory_bound(:auto, 40, 4; test=:independence)
    @test independence_test(x, x; memory_limit=limit) isa TestResult
    @test refuses(() -> independence_test(x, x; memory_limit=limit - 1), "memory_limit")
end

@testset "pairs and directions are named" begin
    a, b, noise = eachcol(randn(400, 3))
    result = independence_test((; a, b), (; c=noise .- 2b); seed=1)
    pair = first(result.pairs)
    @test (pair.columns, pair.kind) == ((:b, :c), :falls)
    @test result.columns[1].strength < 0.3 < 0.6 < pair.strength

    ridge = GaussianModel([0, 0], [1 0.98; 0.98 1])
    across = first(gof_test([a 0.8a + 0.6b], ridge; seed=1).directions)
    @test across.change == "too wide"
    @test prod(across.weights) ≈ -0.5 atol = 0.05
end

@testset "bounds go by name or by place, and a row outside them is named" begin
    x = (mu=randn(200), sigma=5 .+ randexp(200))
    score((mu, sigma)) = sigma < 5 ? error("no mass here") : [-mu, -1]
    test(bounds) = gof_test(x, score; bounds, seed=1)
    named = test((; sigma=(5, Inf)))
    @test pvalue(named) > 0.001
    for bounds in (2 => (5, Inf), Dict("sigma" => [5, Inf]), "sigma=5:")
        @test same(test(bounds), named)
    end

    x.sigma[7] = 4
    seen = only(test((; sigma=(5, Inf))).observations)
    @test (seen.kind, seen.column, seen.row) == (:out_of_range, :sigma, 7)
    @test gof_test(x.sigma, _ -> -1; bounds=(5, Inf)).rejected
    @test refuses(() -> test((; sigma=(Inf, 5))), "bounds: \"sigma\"")
    @test refuses(() -> test((; sigma=5)), "must be two numbers")
    @test refuses(() -> test((; tau=(0, 1))), "no column \"tau\"")
end

@testset "a distribution function is a function, one for each column, or values" begin
    x = (wait=randexp(300), die=rand(1:6, 300))
    exponential(value) = -expm1(-value)
    test(x, model) = gof_test(x, model; seed=1)
    waits = test(x.wait, CDF(exponential))
    @test pvalue(waits) > 0.001
    @test same(test(x.wait, CDF(exponential.(x.wait))), waits)
    @test only(test(2x.wait, CDF(exponential)).columns).change == "too high"

    both = test(x, (die=CDF(k -> k / 6; discrete=true), wait=CDF(exponential)))
    at, below = [exponential.(x.wait) x.die / 6], [exponential.(x.wait) (x.die .- 1) / 6]
    @test pvalue(both) > 0.001
    @test same(test(x, CDF(at; below)), both)

    at[3, 2] = 1.5
    @test refuses(() -> test(x, CDF(at)), "cdf, row 3, column 2")
    @test refuses(() -> test(x, (; die=CDF(exponential))), "nothing for wait")
    @test refuses(() -> test(x, [CDF(exponential)]), "1 entries, but the sample has 2")
    @test_throws DomainError test(x.wait, CDF(value -> log(-value)))
end
