# The vectors that every front end shares. The file's first lines describe it.

blocks = [split.(split(strip(block), '\n')) for block in split(read(VECTORS, String), "\n\n")]
tables = Dict(
    block[1][2] => stack(row -> parse.(Float64, row), block[2:end]; dims=1) for
    block in blocks if block[1][1] == "table"
)

function argument(word)
    parsed = (tryparse(type, word) for type in (Int, Float64, Bool))
    return something(get(tables, word, nothing), parsed..., Symbol(word))
end

function model(lines)
    parameters(key) = (tables[name] for name in lines[key])
    if haskey(lines, "gaussian")
        mean, covariance = parameters("gaussian")
        return GaussianModel(vec(mean), covariance)
    elseif haskey(lines, "mixture")
        weights, means, stacked = parameters("mixture")
        ranges = Iterators.partition(axes(stacked, 1), size(means, 2))
        covariances = [stacked[rows, :] for rows in ranges]
        return MixtureModel(vec(weights), eachrow(means), covariances)
    elseif haskey(lines, "rbm")
        weights, visible, hidden = parameters("rbm")
        return RBMModel(weights, vec(visible), vec(hidden))
    elseif haskey(lines, "cdf")
        return CDF(only(parameters("cdf")); below=only(parameters("cdf_below")))
    elseif haskey(lines, "fitted_mixture")
        return FittedMixture(argument(only(lines["fitted_mixture"])))
    end
    return only(parameters("scores"))
end

function with_labels(table, words)
    cells, column = Matrix{Any}(table), parse(Int, words[1]) + 1
    cells[:, column] = [isnan(at) ? missing : words[Int(at) + 2] for at in table[:, column]]
    return cells
end

const MODELS = split("scores cdf cdf_below gaussian mixture rbm fitted_mixture")
const INPUTS = [split("case expect refuse levels paired x y"); MODELS]

@testset "$(block[1][2])" for block in filter(block -> block[1][1] == "case", blocks)
    lines = Dict(line[1] => line[2:end] for line in block)
    options = Dict{Symbol,Any}(:seed => 0)
    for (key, words) in lines
        key in INPUTS && continue
        value = length(words) == 1 ? argument(only(words)) : argument.(words)
        key == "bounds" && (value = value[1] + 1 => value[2:3])
        options[Symbol(key)] = key == "clusters" ? vec(value) : value
    end
    paired = haskey(lines, "paired")
    x = tables[only(lines["x"])]
    y = haskey(lines, "y") ? tables[only(lines["y"])] : model(lines)
    if haskey(lines, "levels")
        x, y = with_labels(x, lines["levels"]), paired ? y : with_labels(y, lines["levels"])
    end
    test = paired ? independence_test : haskey(lines, "y") ? two_sample_test : gof_test
    if haskey(lines, "refuse")
        @test refuses(() -> test(x, y; options...), only(lines["refuse"]) * ": ")
        continue
    end
    result = test(x, y; options...)
    for (_, field, tolerance, values...) in filter(line -> line[1] == "expect", block)
        found = if field == "tested_rows"
            sum(sum, result.row_tested)
        elseif field == "witness"
            something(result.witness, result.surface)(paired ? [x[1, :]; y[1, :]] : x[1, :])
        elseif field == "location"
            result.locations[1].point
        elseif field == "column_p_values"
            [column.p_value for column in result.columns]
        else
            getfield(result, Symbol(field))
        end
        @test length(found) == length(values)
        @test all(isapprox.(found, parse.(Float64, values); atol=parse(Float64, tolerance)))
    end
end
