@testset "the default test names the changed column" begin
    x, y = (a=randn(200), b=randn(200)), (a=randn(200), b=randn(200) .+ 1)
    result = two_sample_test(x, y)
    @test occursin(r"the samples differ.*Columns +b .*higher in Y"s, repr("text/plain", result))
    @test repr(result) == "TestResult(:auto, p = 0.001)"
    @test result.effect.auc_interval[1] > 0.5 && result.parts[1].p_value < 0.05
end

@testset "the generator decides the result, whatever the number of threads" begin
    x, y = randn(300, 2), randn(300, 2)
    null(; options...) = two_sample_test(x, y; method=:mmd, options...).null_distribution
    @test null(; rng=Xoshiro(1)) == null(; rng=Xoshiro(1), threads=2) != null(; rng=Xoshiro(2))
    @test (Random.seed!(5); null()) == (Random.seed!(5); null()) != null()
    @test fetch.([Threads.@spawn null(; seed) for seed in 1:4]) == [null(; seed) for seed in 1:4]
end

@testset "a witness is callable, and outlives its result" begin
    x, y = (size=randn(60), kind=rand([:a, :b], 60)), (size=randn(60) .+ 2, kind=rand([:b, :c], 60))
    result = two_sample_test(x, y; method=:logit)
    witness = deserialize(IOBuffer(sprint(serialize, result))).witness
    @test witness(y) ≈ result.row_witness[2] atol = 1e-3
    @test witness((kind=y.kind[2], size=y.size[2], extra=0)) == witness((y.size[2], y.kind[2]))
    @test witness((y.size[2], y.kind[2])) ≈ witness(y)[2] rtol = 1e-4
    @test isfinite(witness((missing, :never_seen)))
    @test refuses(() -> witness((size=1.0,)), "missing: \"kind\"")
    @test telling_rows(result, 1) == [[argmax(witness(x))], [argmin(witness(y))]]

    result = two_sample_test(x.size, y.size; method=:ume)
    @test result.witness(-1) > 0 > result.witness(3)
    @test result.witness.([-1, 3]) ≈ result.witness([-1, 3]) rtol = 1e-4
    @test scores(result.surface, only(result.locations[1].point)) > 5
    @test occursin("more Y here", repr("text/plain", result))
end

@testset "a score function, its matrix and the built-in model agree" begin
    x, mean = randn(200, 2), [1, -1]
    expected = gof_test(x, mean' .- x; seed=1)
    @test expected.rejected
    @test same(gof_test(x, point -> mean - point; seed=1), expected)
    @test same(gof_test(x', mean .- x'; observations=:columns, seed=1), expected)
    @test same(gof_test(x, GaussianModel(mean, [1 0; 0 1]); seed=1), expected)
    one = x[:, 1]
    @test same(gof_test(one, v -> -v / 4; seed=1), gof_test(one, GaussianModel(0, 4); seed=1))
    @test refuses(() -> gof_test(x, sum), "must return 2 numbers")
    @test refuses(() -> gof_test(x, GaussianModel(mean, [0 1; 1 0])), "positive definite")
    @test memory_bound(:mmd, 100, 2) < memory_bound(:mmd, 100, 2; resamples=1e5)
    @test memory_bound(:ume, 100, 2; locations=x[1:2, :]) < memory_bound(:ume, 100, 2; locations=x)
end

@testset "a user's exception, or Ctrl-C, arrives intact" begin
    x, mine = randn(50), DomainError(7, "mine")
    @test_throws mine gof_test(x, _ -> throw(mine))
    @test_throws mine energy(x, x; progress=(_...) -> throw(mine))
    pressed = Ref(false)
    function press(stage, _...)
        (stage == :training && !pressed[]) || return nothing
        pressed[] = true
        @ccall kill(getpid()::Cint, 2::Cint)::Cint
    end
    Base.exit_on_sigint(false)
    long = (method=:logit, epochs=10^6, progress=press)
    @test_throws InterruptException two_sample_test(x, x; long...)
    Base.exit_on_sigint(true)
end

@testset "series, copies and precision are allowed for, and reported" begin
    walk = accumulate((last, step) -> 0.95 * last + step, randn(Xoshiro(1), 600))
    halves = energy(walk[1:300], walk[301:600])
    @test all(<(60), halves.effective_rows) && occursin("worth about", repr("text/plain", halves))

    in_y = rand(Xoshiro(2), Bool, 600)
    dealt(; options...) = two_sample_test(walk[.!in_y], walk[in_y]; method=:energy, seed=1, options...)
    @test dealt(interleaving=in_y).p_value == dealt(block_length=1).p_value

    seen = energy(repeat(randn(Xoshiro(3), 100), 2), round.(randn(Xoshiro(4), 200); digits=4))
    @test [(one.kind, one.column) for one in seen.observations] == [(:repeats, nothing), (:precision, 1)]
    @test occursin(r"to 4\s+decimals", repr("text/plain", seen))
end
