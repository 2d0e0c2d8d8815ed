# Times the Julia call against the core. See run.sh.
using Random, SameDist

const CORE = only(ARGS)
const X, Y = randn(Xoshiro(1), 1000, 16), randn(Xoshiro(2), 1000, 16)

function cpu_seconds(call::Function)::Float64
    start = @ccall clock()::Clong
    foreach(_ -> call(), 1:5)
    return ((@ccall clock()::Clong) - start) / 5e6
end

function core()::Float64
    p_value = Ref(0.0)
    @ccall CORE.core_energy(X::Ptr{Float64}, Y::Ptr{Float64}, p_value::Ref{Float64})::Cvoid
    return p_value[]
end

ours()::Float64 = pvalue(two_sample_test(X, Y; method=:energy, seed=0))
middle(values::Vector{Float64})::Float64 = round(sort(values)[end ÷ 2]; digits=3)

@assert core() == ours()
turns = [(cpu_seconds(core), cpu_seconds(ours)) for _ in 1:30]
ratio = middle(last.(turns) ./ first.(turns))
println("Julia: $(middle(1e3 .* last.(turns))) ms, $ratio times the core's")
