copy_of(value) = deserialize(IOBuffer(sprint(serialize, value)))

@testset "a result is saved whole" begin
    table = (size=randn(80), day=Date(2024) .+ Day.(1:80), arm=rand([:a, :b], 80))
    result = two_sample_test(table; by=:arm, method=:energy)
    back, after = copy_of((result, "what follows"))
    plain = setdiff(fieldnames(TestResult), (:witness, :surface))
    @test all(name -> isequal(getfield(back, name), getfield(result, name)), plain)
    @test after == "what follows"
end

# SameDist 0.1.0 saved this file on Julia 1.12, whose format an earlier Julia cannot read. Its tables
# hold numbers, labels, dates, periods and times of day.
VERSION >= v"1.12" && @testset "what 0.1.0 saved opens, and gives the same answers" begin
    (; result, fields, points, heights, monitor, stream, alarms) =
        deserialize(joinpath(@__DIR__, "saved-by-0.1.0.jls"))
    @test all(name -> isequal(getfield(result, name), fields[name]), keys(fields))
    @test occursin("the samples differ at level 0.05, with p = 0.01", repr("text/plain", result))
    @test isempty(result.groups) && isnothing(result.distance) && isnothing(result.check)
    @test length.(telling_rows(result, 2)) == [2, 2]
    @test result.witness(points) ≈ heights rtol = 1e-4
    raised = watch!(monitor, stream)
    @test [alarm.row for alarm in raised] == [alarm.row for alarm in alarms] == [21]
    @test only(raised).score ≈ only(alarms).score rtol = 1e-4
    @test repr("text/plain", monitor) == repr(monitor)
    @test refuses(() -> accept_change!(monitor), "calibrate again")
end
