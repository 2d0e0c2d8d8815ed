"Answers the `pvalue` that HypothesisTests and other packages share."
module SameDistStatsAPIExt

using SameDist: TestResult
using StatsAPI: StatsAPI

StatsAPI.pvalue(result::TestResult) = result.p_value

end
