package finance

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// fact is one figure about a company, and where each backend has it.
type fact struct {
	name           string
	yahoo, finnhub field
}

// field is a path in a backend's reply, empty if it has none. A scale other than
// 0 brings a number to the fact's unit.
type field struct {
	path  string
	scale float64
}

func at(path string) field { return field{path: path} }

var (
	companyName = fact{"name", at("price.longName"), at("profile.name")}
	currency    = fact{"currency", at("price.currency"), at("profile.currency")}
	industry    = fact{"industry", at("assetProfile.industry"), at("profile.finnhubIndustry")}
	sector      = fact{name: "sector", yahoo: at("assetProfile.sector")}
	marketCap   = fact{"market_cap", at("price.marketCap"), field{"profile.marketCapitalization", 1e6}}
	priceToEarn = fact{"pe_ratio", at("summaryDetail.trailingPE"), at("metric.peTTM")}
	forwardPE   = fact{"forward_pe_ratio", at("summaryDetail.forwardPE"), at("metric.forwardPE")}
	priceToBook = fact{"pb_ratio", at("defaultKeyStatistics.priceToBook"), at("metric.pbQuarterly")}

	profile = []fact{
		companyName, currency, industry, sector, marketCap,
		{"exchange", at("price.exchangeName"), at("profile.exchange")},
		{"country", at("assetProfile.country"), at("profile.country")},
		{"website", at("assetProfile.website"), at("profile.weburl")},
		{name: "city", yahoo: at("assetProfile.city")},
		{name: "employees", yahoo: at("assetProfile.fullTimeEmployees")},
		{name: "summary", yahoo: at("assetProfile.longBusinessSummary")},
		{name: "listed_since", finnhub: at("profile.ipo")},
	}
	fundamentals = []fact{
		companyName, currency, industry, sector, marketCap, priceToEarn, forwardPE, priceToBook,
		{"eps", at("defaultKeyStatistics.trailingEps"), at("metric.epsTTM")},
		{"dividend_yield_percent", field{"summaryDetail.dividendYield", 100}, at("metric.dividendYieldIndicatedAnnual")},
		{"beta", at("summaryDetail.beta"), at("metric.beta")},
		{"52_week_high", at("summaryDetail.fiftyTwoWeekHigh"), at("metric.52WeekHigh")},
		{"52_week_low", at("summaryDetail.fiftyTwoWeekLow"), at("metric.52WeekLow")},
	}
	ratios = []fact{
		priceToEarn, forwardPE, priceToBook,
		{"ps_ratio", at("summaryDetail.priceToSalesTrailing12Months"), at("metric.psTTM")},
		{"current_ratio", at("financialData.currentRatio"), at("metric.currentRatioQuarterly")},
		{"debt_to_equity", field{"financialData.debtToEquity", 0.01}, at("metric.totalDebt/totalEquityQuarterly")},
		{"gross_margin_percent", field{"financialData.grossMargins", 100}, at("metric.grossMarginTTM")},
		{"operating_margin_percent", field{"financialData.operatingMargins", 100}, at("metric.operatingMarginTTM")},
		{"net_margin_percent", field{"financialData.profitMargins", 100}, at("metric.netProfitMarginTTM")},
		{"return_on_equity_percent", field{"financialData.returnOnEquity", 100}, at("metric.roeTTM")},
		{"return_on_assets_percent", field{"financialData.returnOnAssets", 100}, at("metric.roaTTM")},
		{"revenue_growth_percent", field{"financialData.revenueGrowth", 100}, at("metric.revenueGrowthTTMYoy")},
	}
)

// copyTo adds the field's value to found, unless the reply lacks it: a missing figure is not 0.
func (f field) copyTo(found map[string]any, name string, reply gjson.Result) {
	value := reply.Get(f.path)
	if value.IsObject() { // Yahoo may pair a number with its display form
		value = value.Get("raw")
	}
	switch {
	case value.Type == gjson.Number:
		found[name] = tidy(value.Num * cmp.Or(f.scale, 1))
	case value.Str != "":
		found[name] = value.Str
	}
}

// statements hold the lines of income statements, by the last day of the financial year.
type statements map[string]map[string]any

func (s statements) add(yearEnd, line string, value any) {
	if s[yearEnd] == nil {
		s[yearEnd] = map[string]any{}
	}
	s[yearEnd][line] = value
}

// incomeLines give Yahoo's name for each line, and the US GAAP concepts under which companies file it, best first.
var incomeLines = []struct {
	name, yahoo string
	concepts    []string
}{
	{"revenue", "annualTotalRevenue", []string{"Revenues", "RevenueFromContractWithCustomerExcludingAssessedTax", "SalesRevenueNet"}},
	{"cost_of_revenue", "annualCostOfRevenue", []string{"CostOfRevenue", "CostOfGoodsAndServicesSold"}},
	{"gross_profit", "annualGrossProfit", []string{"GrossProfit"}},
	{"research_and_development", "annualResearchAndDevelopment", []string{"ResearchAndDevelopmentExpense"}},
	{"operating_income", "annualOperatingIncome", []string{"OperatingIncomeLoss"}},
	{"income_tax", "annualTaxProvision", []string{"IncomeTaxExpenseBenefit"}},
	{"net_income", "annualNetIncome", []string{"NetIncomeLoss", "ProfitLoss"}},
	{"diluted_eps", "annualDilutedEPS", []string{"EarningsPerShareDiluted"}},
}
