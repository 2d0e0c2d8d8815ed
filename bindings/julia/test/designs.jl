# Groups, pairs, given columns, weights and a tolerance.

@testset "a vector, an array and a table give one test of many groups" begin
    draws = randn(80, 2, 4)
    draws[:, 2, 3] .+= 2
    result = two_sample_test(draws; seed=1)
    odd = argmin(group -> group.p_value, result.groups)
    @test (odd.name, odd.rows) == ("chain 3", 80)
    @test (odd.columns[1].name, odd.columns[1].kind) == (2, :location)
    @test result.columns[2].group == "chain 3" && result.distance_column == 2
    @test "chain 3" in result.distance_groups
    @test length(result.effective_rows) == 4
    @test result.effective_rows == [group.effective_rows for group in result.groups]
    @test isempty(result.row_witness) && isnothing(result.witness)
    @test refuses(() -> telling_rows(result), "no witness")

    chains = [draws[:, :, chain] for chain in 1:4]
    @test same(two_sample_test(chains; seed=1), result)
    named = two_sample_test([:n, :e, :s, :w] .=> chains; seed=1)
    @test [group.name for group in named.groups] == ["n", "e", "s", "w"]
    table = (a=vec(draws[:, 1, :]), b=vec(draws[:, 2, :]), chain=repeat(1:4; inner=80))
    @test two_sample_test(table; by=:chain, seed=1).distance == result.distance

    @test refuses(() -> two_sample_test(table), "a table and `by`")
    @test refuses(() -> two_sample_test(table.a), "a table and `by`")
    @test refuses(() -> two_sample_test(chains[1:1]), "it holds 1")
    draws[5, 1, 4] = Inf
    @test refuses(() -> two_sample_test(draws), "chain 4: row 5, column 1")
end

@testset "Student's sleep data differ once they are paired" begin
    first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
    second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    table = (extra=[first; reverse(second)], drug=repeat(1:2; inner=10))
    patient = [1:10; 10:-1:1]
    @test !two_sample_test(first, second; seed=1).rejected
    for result in (
        two_sample_test(first, second; paired=true, seed=1),
        two_sample_test(first, reverse(second); pairs=patient, seed=1),
        two_sample_test(table; by=:drug, pairs=patient, seed=1),
        two_sample_test((; table..., patient); by=:drug, pairs=:patient, seed=1),
    )
        @test result.rejected && result.design.pairs == 10 && length(result.columns) == 1
    end
end

@testset "given columns and weights come as names or as data, and follow their rows" begin
    # Wages follow education alone, and more of the later rows have a degree.
    year = rand(1:2, 400)
    degree = rand(400) .< [0.25, 0.75][year]
    wage, weight = randn(400) + 3degree, ifelse.(degree .== (year .== 2), 1, 3)
    education, order = ifelse.(degree, "degree", "school"), sortperm(year)
    x, y = wage[year .== 1], wage[year .== 2]
    options = (alpha=0.001, block_length=1, seed=1)
    apart(; design...) = energy(x, y; options..., design...)
    split_by(table; design...) =
        two_sample_test(table; by=:year, groups=(1, 2), method=:energy, options..., design...)
    @test apart().rejected

    expected = apart(given=education[order])
    @test length.(expected.row_weights) == length.([x, y])
    for result in (
        expected,
        apart(given=(; education=education[order])),
        split_by((; wage, year, education); given=:education),
        split_by((; wage, year, education); given=(; education)),
        split_by((; wage, year); given=education),
    )
        @test !result.rejected && result.design.strata == 2
        @test result.row_weights ≈ expected.row_weights && length(result.columns) == 1
    end

    expected = apart(weights=weight[order])
    for result in (
        split_by((; wage, year, weight); weights=:weight), split_by((; wage, year); weights=weight)
    )
        @test !result.rejected && result.design.weighted && result.statistic ≈ expected.statistic
    end

    @test independence_test(wage, year; alpha=0.001).rejected
    @test !independence_test(wage, year; alpha=0.001, given=education).rejected
    @test !independence_test(wage, year; alpha=0.001, weights=weight).rejected

    @test refuses(() -> apart(weights=[1; missing; weight[3:end]]), "weights, row 2")
    @test refuses(() -> apart(weights=Float64[]), "weights: must have an entry for each row")
    @test refuses(() -> apart(weights=education), "weights: must be numbers")
    @test refuses(() -> split_by((; wage, year); given=degree[2:end]), "given: must have an entry")
end

@testset "a tolerance has three answers" begin
    x, y = shuffle(1:200), shuffle(81:280)
    plain = two_sample_test(x, y)
    @test plain.distance ≈ 0.4 && only(plain.columns).distance == plain.distance
    @test plain.distance_interval[1] < 0.4 < plain.distance_interval[2]
    @test isnothing(plain.tolerance) && isnothing(independence_test(x, y).distance)
    results = [two_sample_test(x, y; tolerance) for tolerance in (0.8, 0.1, 0.42)]
    @test [result.within_tolerance for result in results] == [true, false, nothing]
    @test [result.check for result in results] == [:passed, :failed, :failed]
    @test results[3].rows_to_decide > 400
    @test two_sample_test(x[1:3], y[1:3]; alpha=0.001).check == :powerless
    @test refuses(() -> two_sample_test(x, y; tolerance=0), "tolerance")
end
