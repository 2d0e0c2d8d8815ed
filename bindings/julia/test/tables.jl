names_in(list) = [item.name for item in list]

@testset "periods keep their precision" begin
    a, b = rand(1:300, 40), rand(150:450, 40)
    expected = energy(a, b)
    @test expected.rejected
    for Unit in (Nanosecond, Microsecond, Millisecond, Week)
        @test energy(Unit.(a), Unit.(b)).statistic ≈ expected.statistic rtol = 1e-4
    end
    @test same(energy(Nanosecond.(1000a), Microsecond.(b)), energy(Microsecond.(a), Microsecond.(b)))
    best = two_sample_test(Nanosecond.(a), Nanosecond.(b); method=:ume, locations=[Nanosecond(123)])
    @test only(only(best.locations).point) == Nanosecond(123)
end

@testset "a Time is a time of day" begin
    a, b, noon = rand(0:600, 40), rand(300:900, 40), Time(12)
    x, y = (at=Time(0) .+ Minute.(a), size=randn(40)), (at=Time(0) .+ Minute.(b), size=randn(40))
    result = two_sample_test(x, y; method=:ume, locations=(at=noon, size=0))
    @test result.rejected && isempty(result.left_out)
    # The core keeps locations as Float32.
    at = only(result.locations).point.at
    @test at isa Time && abs(at - noon) < Millisecond(10)
end

@testset "empty text of any type is missing" begin
    words = split(repeat("ant,,bee,", 10) * "ant", ',')
    expected = energy(replace(words, "" => missing), reverse(words))
    @test same(energy(words, reverse(words)), expected)
    @test only(expected.columns).missing == 20
    @test only(energy(Any[words[2]; randn(30)], randn(30)).columns).missing == 1
end

@testset "timestamps and keys are left out, and named" begin
    log(rows) = (
        id=rows, day=Date(2024) .+ Day.(rows), seen=DateTime(2024) .+ Second.(rows), size=randn(100)
    )
    x, y = log(1:100), log(101:200)
    result = energy(x, y)
    @test same(result, energy(x.size, y.size))
    @test names_in(result.left_out) == [:id, :day, :seen] && names_in(result.columns) == [:size]
    @test all(column -> occursin(string(column.name), result.report), result.left_out)
    @test repr("text/plain", result) == chomp(result.report)
    @test names_in(energy(x, y; columns=[:day, "size"]).columns) == [:day, :size]
    witness = two_sample_test(x, y; method=:logit).witness
    @test witness(y) == witness((size=y.size,))
end

@testset "keywords choose and read the columns" begin
    rows(words) = (var"a, b"=randn(60), code=rand(1:3, 60), word=rand(words, 60), list=fill([1], 60))
    x, y = rows(["yes", "no"]), rows(["YES", "NO"])
    @test refuses(() -> energy(x, y), "Vector{Int64}")
    @test names_in(energy(x, y; exclude=("a, b", :list)).columns) == [:code, :word]
    @test only(energy(x, y; columns=:code, categorical=:code).columns).reading == :categorical
    levels(letter_case) = only(energy(x, y; columns=:word, letter_case).columns).levels
    @test (levels(:merge), levels(:keep)) == (2, 4)
    @test refuses(() -> energy(x, y; columns=:cod), "cod")
    @test refuses(() -> energy(x, y; columns=[]), "no column")
    @test same(energy(x.code, y.code; exclude=[]), energy(x.code, y.code))
end

@testset "`by` splits one table" begin
    arm = rand(1:3, 150)
    table = (; size=randn(150) .+ arm, arm)
    split_by(table; options...) = two_sample_test(table; by=:arm, method=:energy, seed=1, options...)
    result = split_by(table; groups=(3, 1))
    third, first = findall(==(3), arm), findall(==(1), arm)
    apart = energy(table.size[third], table.size[first])
    @test result.statistic == apart.statistic
    @test result.samples == [(name="3", rows=third), (name="1", rows=first)]
    @test telling_rows(result) == getindex.([third, first], telling_rows(apart))
    long = (; table.size, arm=arm .+ 2^60)
    @test same(split_by(long; groups=(3, 1) .+ 2^60), result)
    @test length(split_by(table).groups) == 3
    table.size[third[5]] = Inf
    @test refuses(() -> split_by(table; groups=(3, 1)), "table: row $(third[5]), column \"size\"")
end

@testset "clusters come from a vector or a column" begin
    rows(people) = (size=randn(60), person=repeat(people; inner=3))
    x, y = rows(1:20), rows(21:40)
    people = [x.person; y.person]
    expected = energy(x.size, y.size; clusters=people)
    @test expected.null_distribution != energy(x.size, y.size).null_distribution
    @test energy(x, y; clusters=:person).null_distribution == expected.null_distribution
    for clusters in (people .+ 2^60, 1 .+ 1e-9 * people, tuple.(:ward, people .+ 10))
        @test energy(x.size, y.size; clusters).null_distribution == expected.null_distribution
    end
    @test refuses(() -> energy(x.size, y.size; clusters=[missing; people[2:end]]), "clusters")
end

@testset "the mixed table gives the command's report" begin
    data(name) = pkgdir(SameDist, "tests", "data", name)
    header, lines... = split.(readlines(data("mixed.csv")), ',')
    readers = (
        order_id=text -> parse(Int, text),
        placed=text -> DateTime(text, dateformat"y-m-d H:M:S"),
        arm=String,
        site=String,
        wait=text -> Millisecond(Time(text) - Time(0)),
        weight=text -> parse(Float64, text),
        express=text -> parse(Bool, text),
    )
    @test Symbol.(header) == collect(keys(readers))
    column(at) = [isempty(line[at]) ? missing : readers[at](line[at]) for line in lines]
    table = NamedTuple{keys(readers)}(column.(eachindex(header)))
    result = two_sample_test(table; by=:arm, seed=1, instruction_set=:portable)

    # The header is the file's first line.
    as_rows(list) = "rows" * replace(chopprefix(list, "lines"), r"\d+" => n -> parse(Int, n) - 1)
    @test result.report == replace(read(data("mixed.txt"), String), r"lines [\d, ]+" => as_rows)
    @test pvalue(result) == 0.001 && round(result.statistic; digits=2) == 11.23
    @test names_in(result.left_out) == [:order_id, :placed]
    @test [column.missing for column in result.columns] == [13, 9, 10, 0]
    @test all(rows -> occursin("rows " * join(rows, ", "), result.report), telling_rows(result))
end
