module StatsAPI

function pvalue end

end
