// Package finance is a toolkit for share prices and company figures, from Yahoo
// Finance or Finnhub. Results have one form for both, and name the backend.
package finance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"loupe/core/fetch"
	"loupe/core/tool"
	"loupe/tools/sample"
)

// The backends. Yahoo refuses calls from a page, and Finnhub needs a key.
const (
	Yahoo   = "yahoo"
	Finnhub = "finnhub"
)

// Options configure the toolkit. Start from [DefaultOptions].
type Options struct {
	EnableStockPrice             bool   `json:"enable_stock_price" jsonschema_description:"Offer get_current_stock_price."`
	EnableCompanyInfo            bool   `json:"enable_company_info" jsonschema_description:"Offer get_company_info."`
	EnableStockFundamentals      bool   `json:"enable_stock_fundamentals" jsonschema_description:"Offer get_stock_fundamentals."`
	EnableIncomeStatements       bool   `json:"enable_income_statements" jsonschema_description:"Offer get_income_statements."`
	EnableKeyFinancialRatios     bool   `json:"enable_key_financial_ratios" jsonschema_description:"Offer get_key_financial_ratios."`
	EnableAnalystRecommendations bool   `json:"enable_analyst_recommendations" jsonschema_description:"Offer get_analyst_recommendations."`
	EnableCompanyNews            bool   `json:"enable_company_news" jsonschema_description:"Offer get_company_news."`
	EnableTechnicalIndicators    bool   `json:"enable_technical_indicators" jsonschema_description:"Offer get_technical_indicators."`
	EnableHistoricalPrices       bool   `json:"enable_historical_prices" jsonschema_description:"Offer get_historical_stock_prices."`
	All                          bool   `json:"all" jsonschema_description:"Offer every tool."`
	Backend                      string `json:"backend" jsonschema_description:"yahoo (needs the relay in a page), finnhub (needs a key) or auto."`
	Session                      any    `json:"session" jsonschema_description:"Not supported: leave it empty."`

	// DefaultBackend is used if Backend is empty or "auto". Empty means [Yahoo].
	DefaultBackend string `json:"-"`
	// Fetch is fetch.Default if nil.
	Fetch fetch.Func `json:"-"`
	// FinnhubKey is for the backend [Finnhub].
	FinnhubKey string `json:"-"`
	// Sample answers from invented data whatever the backend, and sends nothing.
	Sample bool `json:"-"`
}

// DefaultOptions offer only get_current_stock_price.
func DefaultOptions() Options { return Options{EnableStockPrice: true} }

// New returns the toolkit YFinanceTools.
func New(options Options) (tool.Toolkit, error) {
	m, err := options.market()
	if err != nil {
		return tool.Toolkit{}, err
	}
	kit := tool.Toolkit{Name: "YFinanceTools"}
	for _, t := range []struct {
		enabled           bool
		name, description string
		function          any
	}{
		{options.EnableStockPrice, "get_current_stock_price", "Get the latest price of a share, and the previous close.", reporting(m, m.currentPrice)},
		{options.EnableCompanyInfo, "get_company_info", "Describe a listed company: its business, home, size and website.", reporting(m, m.factsOf(profile))},
		{options.EnableStockFundamentals, "get_stock_fundamentals", "Get a share's headline figures: market value, P/E, earnings, dividend yield and 52-week range.", reporting(m, m.factsOf(fundamentals))},
		{options.EnableIncomeStatements, "get_income_statements", "Get a company's revenue, costs and profit for its latest financial years.", reporting(m, m.incomeStatements)},
		{options.EnableKeyFinancialRatios, "get_key_financial_ratios", "Get a company's ratios of valuation, profitability, debt and growth.", reporting(m, m.factsOf(ratios))},
		{options.EnableAnalystRecommendations, "get_analyst_recommendations", "Count the analysts who rate a share buy, hold or sell, month by month.", reporting(m, m.recommendations)},
		{options.EnableCompanyNews, "get_company_news", "List recent news about a company, newest first.", reporting(m, m.companyNews)},
		{options.EnableTechnicalIndicators, "get_technical_indicators", "Work out moving averages, RSI and MACD from a share's daily closing prices.", reporting(m, m.technicalIndicators)},
		{options.EnableHistoricalPrices, "get_historical_stock_prices", "List a share's past open, high, low and close prices and volume, oldest first.", reporting(m, m.historicalPrices)},
	} {
		if t.enabled || options.All {
			kit.Tools = append(kit.Tools, tool.Must(tool.New(t.name, t.description, t.function)))
		}
	}
	return kit, nil
}

func (o Options) market() (market, error) {
	if o.Session != nil && o.Session != "" {
		return market{}, errors.New("the option session is not supported: it is an object of a Python library")
	}
	if o.Sample {
		return market{sampleBackend(), "sample", sample.Notice}, nil
	}
	name := o.Backend
	if name == "" || name == "auto" {
		name = cmp.Or(o.DefaultBackend, Yahoo)
	}
	switch name {
	case Yahoo:
		source := newYahoo(o.Fetch)
		return market{source: source, name: source.client.Service}, nil
	case Finnhub:
		source := newFinnhub(o.Fetch, o.FinnhubKey)
		return market{source: source, name: source.client.Service}, nil
	}
	return market{}, fmt.Errorf("backend is %q, and must be yahoo, finnhub or auto", name)
}

// report is the result of every tool.
type report struct {
	Backend string `json:"backend"`
	Note    string `json:"note,omitempty"`
	Symbol  string `json:"symbol"`
	Data    any    `json:"data"`
}

// errNoData stands for every way in which a backend says that it has nothing.
var errNoData = errors.New("no data")

// reporting makes a tool's function of a lookup, and labels what it returns: a struct, or a list or map that is not empty.
func reporting[A interface{ symbol() string }, T any](m market, lookUp func(context.Context, A) (T, error)) func(context.Context, A) (report, error) {
	return func(ctx context.Context, arguments A) (report, error) {
		symbol := arguments.symbol()
		if symbol == "" {
			return report{}, errors.New("the symbol is empty")
		}
		data, err := lookUp(ctx, arguments)
		if found := reflect.ValueOf(data); errors.Is(err, errNoData) || err == nil && found.Kind() != reflect.Struct && found.Len() == 0 {
			err = fmt.Errorf("%s has no such data for %q; check that it is a ticker symbol, not a company's name", m.name, symbol)
		}
		return report{m.name, m.note, symbol, data}, err
	}
}

type share struct {
	Symbol string `json:"symbol" jsonschema_description:"The ticker symbol, such as AAPL."`
}

func (s share) symbol() string { return strings.ToUpper(strings.TrimSpace(s.Symbol)) }
