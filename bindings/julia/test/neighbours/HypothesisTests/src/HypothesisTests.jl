module HypothesisTests

using StatsAPI: StatsAPI, pvalue

export pvalue, KnownTest

struct KnownTest
    p_value::Float64
end

StatsAPI.pvalue(test::KnownTest) = test.p_value

end
