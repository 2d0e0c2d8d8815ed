x, y = Float64.(randn(Float32, 40, 2)), Float64.(randn(Float32, 50, 2))
named(table) = (a=table[:, 1], b=table[:, 2])

@testset "layouts of the same numbers agree" begin
    expected = energy(x, y)
    backwards = view(reverse(repeat(x; inner=(2, 1)); dims=1), 80:-2:1, :)
    flipped = permutedims(x)
    for other in (Float32.(x), backwards, flipped', view(x, collect(1:40), :), big.(x), named(x))
        @test same(energy(other, y), expected)
    end
    @test same(energy(flipped, y'; observations=:columns), expected)
    @test same(energy(named(x), reverse(named(y))), expected)
    @test same(energy(1:40, view(y, :, 2)), energy(collect(1.0:40), y[:, 2]))
end

@testset "strided floats are not copied" begin
    wide = randn(Float32, 500, 4000)
    half = view(wide, :, 1:2:4000)
    test() = two_sample_test(wide, half; observations=:columns, method=:logit, epochs=1)
    test()
    @test @allocated(test()) < sizeof(wide) / 4
end

@testset "labels, dates and missing cells" begin
    labels = repeat(["ant", "bée", "cat"], 20)
    @test pvalue(energy(labels, Symbol.(reverse(labels)))) == 1
    @test energy(labels, replace(labels, "cat" => "only in y")).rejected
    @test energy(trues(20), falses(20)).rejected
    a, b, start = rand(1:300, 40), rand(1:300, 40), Date(2024)
    @test pvalue(energy(start .+ Day.(a), DateTime(start) .+ Day.(b))) == pvalue(energy(a, b))
    @test pvalue(energy(Minute.(a), Second.(60b))) == pvalue(energy(a, b))
    @test pvalue(energy(a .+ 1e9, b .+ 1e9)) == pvalue(energy(a, b))

    table(size, tag) =
        (; size, fixed=fill(7, 100), id=tag .* string.(1:100), empty=fill(missing, 100))
    result = two_sample_test(table(randn(100), "x"), table([fill(missing, 30); randn(70)], "y"))
    @test result.rejected && result.columns[1].kind == :missingness
    @test [c.reading for c in result.columns] == [:numeric, :constant, :identifier, :constant]
    @test [c.missing for c in result.columns] == [30, 0, 0, 200]
end

@testset "bad cells are placed as Julia counts" begin
    bad = copy(y)
    bad[3, 2] = Inf
    @test refuses(() -> energy(x, bad), "y: row 3, column 2: the value is infinite")
    @test refuses(() -> energy(named(x), reverse(named(bad))), "y: row 3, column \"b\"")
    error = (@test_throws SameDistError energy(named(x), reverse(named(bad)))).value
    @test (error.kind, error.argument, error.row, error.column) == (:bad_value, "y", 3, 1)
    @test refuses(() -> gof_test(y, bad), "scores, row 3, column 2")
    @test refuses(() -> gof_test([missing; 1:30], -), "sample: row 1, column 1")
end

@testset "bad tables and options are refused" begin
    @test refuses(() -> energy(named(x), (a=y[:, 1], c=y[:, 2])), "only y has \"c\"")
    @test refuses(() -> energy(named(x), [y y]), "x has 2 columns and y has 4")
    @test refuses(() -> energy(zeros(0, 2), y), "there are 0")
    @test refuses(() -> energy((;), (;)), "0 columns")
    @test refuses(() -> energy((a=1:5, b=1:6), y), "different lengths")
    @test refuses(() -> energy(1:9, string.(1:9)), "holds categories, where numbers")
    @test refuses(() -> energy([1, 2, "three"], 1:9), "Int64 or String")
    @test refuses(() -> energy(collect(eachrow(x)), 1:9), "x: column 1: each cell has the type SubArray")
    @test refuses(() -> energy(["a\0", "b"], ["a", "b"]), "NUL")
    @test refuses(() -> energy(["\xff", "b"], ["a", "b"]), "not UTF-8")
    @test refuses(() -> independence_test(x, y), "x has 40 rows and y has 50")
    @test refuses(() -> energy(Set(1:9), 1:9), "x: must be a vector")
    @test refuses(() -> energy(x, y; resample=9), "no such option")
    @test refuses(() -> energy(x, y; resamples=10^12), "resamples: must be from 1 to")
    @test refuses(() -> two_sample_test(x, y; method=:ksd), "not a two-sample method")
    for name in fieldnames(SameDist.COptions), value in Any[-1, NaN, :other, "text", missing, Int[]]
        # One type for all the values, so that the call is compiled once.
        option = NamedTuple{(name,),Tuple{Any}}((value,))
        # An empty list of bounds is none.
        isequal(option, (; bounds=Int[])) && continue
        name == :progress || @test refuses(() -> two_sample_test(x, y; option...), "")
    end
end
