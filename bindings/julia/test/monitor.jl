rows(count) = (a=randn(count), b=randn(count), kind=rand(["p", "q"], count))
part(table, range) = map(column -> column[range], table)
fresh, stream = Monitor(rows(3000); run_length=10^6), rows(400)
stream.b[201:end] .+= 10
alarms = watch!(deepcopy(fresh), stream)
accounts(alarm) = [(moved.name, moved.movement, moved.new) for moved in alarm.moved]

@testset "a change raises an alarm that names its column" begin
    alarm = only(alarms)
    @test alarm.row == 205 && alarm.score > fresh.threshold
    @test accounts(alarm) == [(:b, "higher", true)]
end

@testset "a dead column raises a further alarm, and both columns recover" begin
    monitor = deepcopy(fresh)
    watch!(monitor, stream)
    dead = [update!(monitor, (; part(stream, row)..., a=missing)) for row in 201:300]
    @test accounts(only(filter(!isnothing, dead))) == [(:a, "dead", true), (:b, "higher", false)]
    back = watch_events!(monitor, rows(800))
    @test issetequal([recovery.name for recovery in back.recoveries], [:a, :b])
    @test all(recovery -> recovery.row > 500, back.recoveries)
    @test isempty(back.alarms) && !monitor.changed
end

@testset "an accepted change is the new normal" begin
    monitor = deepcopy(fresh)
    watch!(monitor, part(stream, 1:250))
    @test !accept_change!(monitor).changed
    @test isempty(watch!(monitor, part(stream, 251:400)))
    @test accounts(only(watch!(monitor, rows(20)))) == [(:b, "lower", true)]
end

@testset "only the end of a stream raises an alarm that is waiting" begin
    monitor = deepcopy(fresh)
    @test isempty(watch!(monitor, part(stream, 1:202)))
    @test end_stream!(monitor).row == 202 && monitor.changed
    @test isnothing(end_stream!(monitor))
end

@testset "a monitor shows what it learned from the rows that it kept" begin
    wave = round.(Int16, 1000 * sinpi.((1:1500) / 75) + 50 * randn(1500))
    @test occursin(r"wave: .*a cycle of 1(49|50)", repr("text/plain", Monitor((; wave))))
    @test !occursin("cycle", repr("text/plain", Monitor((; wave); kept_rows=100)))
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
    stream.a[350] = Inf
    @test refuses(() -> watch!(monitor, reverse(stream)), "rows, row 350, column 3")
    @test monitor.rows == 0 && monitor.state == fresh.state
    @test refuses(() -> update!(monitor, stream), "just one")
    @test refuses(() -> Monitor(rows(3000); alpha=0.1), "no such option")
end

@testset "a monitor passes over timestamps, and reads columns as it was told" begin
    log(ticks, n=length(ticks)) =
        (at=DateTime(2024) .+ Second.(ticks), size=randn(n), code=rand(1:3, n))
    monitor = Monitor(log(1:1000); run_length=10^6, categorical=:code)
    @test (monitor.schema.names, monitor.schema.kinds) == ([:size, :code], [:numbers, :categories])
    later = log(1001:1100)
    later.code .= 4
    alarm = first(watch!(monitor, later))
    @test [moved.name for moved in alarm.moved] == [:code]
end
