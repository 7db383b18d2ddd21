package finance

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// backend is a service with market data. Having nothing is errNoData or an empty list.
type backend interface {
	quote(ctx context.Context, symbol string) (quote, error)
	facts(ctx context.Context, symbol string, wanted []fact) (map[string]any, error)
	statements(ctx context.Context, symbol string) (statements, error)
	// ratings returns objects with a period and the counts strongBuy to strongSell.
	ratings(ctx context.Context, symbol string) ([]gjson.Result, error)
	news(ctx context.Context, symbol string, count int) ([]story, error)
	// candles returns the oldest first.
	candles(ctx context.Context, symbol, period, interval string) ([]candle, error)
}

// market does the tools' work on top of a backend.
type market struct {
	source     backend
	name, note string
}

type quote struct {
	Price         float64 `json:"price"`
	Currency      string  `json:"currency,omitempty"`
	PreviousClose float64 `json:"previous_close,omitempty"`
	Time          string  `json:"time,omitempty"`
}

func (m market) currentPrice(ctx context.Context, s share) (quote, error) {
	latest, err := m.source.quote(ctx, s.symbol())
	if err == nil && latest.Price == 0 { // how Finnhub answers for an unknown symbol
		err = errNoData
	}
	return latest, err
}

func (m market) factsOf(wanted []fact) func(context.Context, share) (map[string]any, error) {
	return func(ctx context.Context, s share) (map[string]any, error) {
		return m.source.facts(ctx, s.symbol(), wanted)
	}
}

func (m market) incomeStatements(ctx context.Context, s share) (statements, error) {
	return m.source.statements(ctx, s.symbol())
}

type rating struct {
	Period     string `json:"period"`
	StrongBuy  int64  `json:"strong_buy"`
	Buy        int64  `json:"buy"`
	Hold       int64  `json:"hold"`
	Sell       int64  `json:"sell"`
	StrongSell int64  `json:"strong_sell"`
}

func (m market) recommendations(ctx context.Context, s share) ([]rating, error) {
	months, err := m.source.ratings(ctx, s.symbol())
	var ratings []rating
	for _, month := range months {
		count := func(name string) int64 { return month.Get(name).Int() }
		ratings = append(ratings, rating{month.Get("period").Str, count("strongBuy"), count("buy"), count("hold"), count("sell"), count("strongSell")})
	}
	return ratings, err
}

type story struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Source  string `json:"source,omitempty"`
	Time    string `json:"time,omitempty"`
	Summary string `json:"summary,omitempty"`
}

type newsArguments struct {
	share
	Count int `json:"num_stories" jsonschema:"default=3,minimum=1,maximum=50" jsonschema_description:"How many stories to list."`
}

func (m market) companyNews(ctx context.Context, a newsArguments) ([]story, error) {
	stories, err := m.source.news(ctx, a.symbol(), a.Count)
	slices.SortStableFunc(stories, func(a, b story) int { return strings.Compare(b.Time, a.Time) })
	return stories[:min(len(stories), a.Count)], err
}

type candle struct {
	Time   string  `json:"time"`
	Open   float64 `json:"open"`
	High   float64 `json:"high"`
	Low    float64 `json:"low"`
	Close  float64 `json:"close"`
	Volume int64   `json:"volume"`
}

type historyArguments struct {
	share
	Period   string `json:"period" jsonschema:"default=1mo,enum=1d,enum=5d,enum=1mo,enum=3mo,enum=6mo,enum=1y,enum=2y,enum=5y,enum=10y,enum=ytd,enum=max" jsonschema_description:"How far back to go."`
	Interval string `json:"interval" jsonschema:"default=1d,enum=1m,enum=2m,enum=5m,enum=15m,enum=30m,enum=60m,enum=90m,enum=1h,enum=1d,enum=5d,enum=1wk,enum=1mo,enum=3mo" jsonschema_description:"The time that one row covers; m is minutes and mo is months."`
}

func (m market) historicalPrices(ctx context.Context, a historyArguments) ([]candle, error) {
	return m.source.candles(ctx, a.symbol(), a.Period, a.Interval)
}

// candlesOf turns the columns time, open, high, low, close and volume into rows.
// Rows with no close, which mark a halt in trading, are left out.
func candlesOf(columns []gjson.Result, interval string, zone *time.Location) []candle {
	layout := time.DateOnly
	if strings.HasSuffix(interval, "m") || strings.HasSuffix(interval, "h") {
		layout = time.RFC3339
	}
	values := make([][]gjson.Result, len(columns))
	for i, column := range columns {
		values[i] = column.Array()
	}
	var candles []candle
	for row, seconds := range values[0] {
		cell := func(column int) float64 {
			if row >= len(values[column]) {
				return 0
			}
			return tidy(values[column][row].Num)
		}
		if cell(4) != 0 {
			candles = append(candles, candle{time.Unix(seconds.Int(), 0).In(zone).Format(layout), cell(1), cell(2), cell(3), cell(4), int64(cell(5))})
		}
	}
	return candles
}

// tidy drops the noise of binary fractions, as in 189.9499969482422, which would only cost tokens.
func tidy(number float64) float64 {
	if math.Abs(number) >= 1e7 {
		return math.Round(number)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'g', 7, 64), 64) // what was just formatted parses
	return rounded
}

func timestamp(seconds gjson.Result) string {
	if seconds.Int() == 0 {
		return ""
	}
	return time.Unix(seconds.Int(), 0).UTC().Format(time.RFC3339)
}
