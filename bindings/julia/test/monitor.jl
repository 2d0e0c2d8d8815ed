rows(count) = (a=randn(count), b=randn(count), kind=rand(["p", "q"], count))
part(table, range) = map(column -> column[range], table)
fresh, stream = Monitor(rows(3000); run_length=3000), rows(400)
stream.b[201:end] .+= 3
alarms = watch!(deepcopy(fresh), stream)

@testset "a change raises an alarm that names its column" begin
    alarm = alarms[findfirst(alarm -> alarm.row > 200, alarms)]
    @test alarm.row < 230 && alarm.score > fresh.threshold
    @test :b in [moved.name for moved in alarm.moved]
end

@testset "rows one by one, with a save at row 137, raise the same alarms" begin
    monitor = deepcopy(fresh)
    early = watch!(monitor, part(stream, 1:137))
    monitor = deserialize(IOBuffer(sprint(serialize, monitor)))
    late = [update!(monitor, part(reverse(stream), row)) for row in 138:400]
    @test [early; filter(!isnothing, late)] == alarms
    @test occursin(r"400 rows taken.*changed", repr(monitor))
end

@testset "a refused row leaves the monitor unharmed" begin
    monitor = deepcopy(fresh)
    stream.a[350] = NaN
    @test refuses(() -> watch!(monitor, reverse(stream)), "rows, row 350, column 3")
    @test monitor.rows == 0 && monitor.state == fresh.state
    @test refuses(() -> update!(monitor, stream), "just one")
    @test refuses(() -> Monitor(rows(3000); alpha=0.1), "no such option")
end

@testset "a monitor passes over timestamps, and reads columns as it was told" begin
    log(ticks, n=length(ticks)) =
        (at=DateTime(2024) .+ Second.(ticks), size=randn(n), code=rand(1:3, n))
    monitor = Monitor(log(1:1000); run_length=1000, categorical=:code)
    @test (monitor.schema.names, monitor.schema.kinds) == ([:size, :code], [:numbers, :categories])
    later = log(1001:1100)
    later.code .= 4
    alarm = first(watch!(monitor, later))
    @test [moved.name for moved in alarm.moved] == [:code]
end
