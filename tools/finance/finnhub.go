package finance

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"loupe/core/fetch"
	"loupe/tools/internal/web"
	"loupe/tools/sample"
)

type finnhub struct {
	client    web.Client
	base, key string
}

func newFinnhub(send fetch.Func, key string) finnhub {
	return finnhub{web.Client{Fetch: send, Service: "Finnhub", Secrets: []string{key}}, "https://finnhub.io/api/v1", key}
}

// sampleBackend reads the sample data, which is in Finnhub's format.
func sampleBackend() finnhub {
	return finnhub{web.Client{Fetch: sample.Fetch, Service: "the sample data"}, sample.Origin, "unused"}
}

func (f finnhub) quote(ctx context.Context, symbol string) (quote, error) {
	reply, err := f.get(ctx, "/quote", url.Values{"symbol": {symbol}})
	return quote{Price: reply.Get("c").Num, PreviousClose: reply.Get("pc").Num, Time: timestamp(reply.Get("t"))}, err
}

// facts asks only the endpoints that hold something wanted, since calls are rationed.
func (f finnhub) facts(ctx context.Context, symbol string, wanted []fact) (map[string]any, error) {
	found := map[string]any{}
	for _, part := range []struct {
		prefix, path, root string
		query              url.Values
	}{
		{"profile.", "/stock/profile2", "@this", url.Values{"symbol": {symbol}}},
		{"metric.", "/stock/metric", "metric", url.Values{"symbol": {symbol}, "metric": {"all"}}},
	} {
		if !slices.ContainsFunc(wanted, func(w fact) bool { return strings.HasPrefix(w.finnhub.path, part.prefix) }) {
			continue
		}
		reply, err := f.get(ctx, part.path, part.query)
		if err != nil {
			return nil, err
		}
		for _, w := range wanted {
			if path, ok := strings.CutPrefix(w.finnhub.path, part.prefix); ok {
				field{path, w.finnhub.scale}.copyTo(found, w.name, reply.Get(part.root))
			}
		}
	}
	return found, nil
}

func (f finnhub) ratings(ctx context.Context, symbol string) ([]gjson.Result, error) {
	reply, err := f.get(ctx, "/stock/recommendation", url.Values{"symbol": {symbol}})
	return reply.Get("#(period)#").Array(), err
}

func (f finnhub) statements(ctx context.Context, symbol string) (statements, error) {
	reply, err := f.get(ctx, "/stock/financials-reported", url.Values{"symbol": {symbol}, "freq": {"annual"}})
	filings := reply.Get("data").Array() // newest first
	found := statements{}
	for _, filing := range filings[:min(len(filings), 5)] {
		filed := map[string]float64{}
		for _, entry := range filing.Get("report.ic").Array() {
			if value := entry.Get("value"); value.Type == gjson.Number {
				concept := entry.Get("concept").Str
				filed[concept[strings.LastIndexAny(concept, "_:")+1:]] = value.Num // without the prefix us-gaap
			}
		}
		yearEnd, _, _ := strings.Cut(filing.Get("endDate").Str, " ")
		for _, line := range incomeLines {
			for _, concept := range line.concepts {
				if value, ok := filed[concept]; ok {
					found.add(yearEnd, line.name, value)
					break
				}
			}
		}
	}
	return found, err
}

func (f finnhub) news(ctx context.Context, symbol string, _ int) ([]story, error) {
	now := time.Now().UTC()
	reply, err := f.get(ctx, "/company-news", url.Values{"symbol": {symbol}, "from": {now.AddDate(0, -1, 0).Format(time.DateOnly)}, "to": {now.Format(time.DateOnly)}})
	var stories []story
	for _, item := range reply.Get("#(headline)#").Array() {
		stories = append(stories, story{item.Get("headline").Str, item.Get("url").Str, item.Get("source").Str, timestamp(item.Get("datetime")), item.Get("summary").Str})
	}
	return stories, err
}

var (
	finnhubResolutions = map[string]string{"1m": "1", "5m": "5", "15m": "15", "30m": "30", "60m": "60", "1h": "60", "1d": "D", "1wk": "W", "1mo": "M"}
	periodDays         = map[string]int{"1d": 1, "5d": 7, "1mo": 31, "3mo": 92, "6mo": 183, "1y": 365, "2y": 730, "5y": 1826, "10y": 3652, "max": 18262}
)

func (f finnhub) candles(ctx context.Context, symbol, period, interval string) ([]candle, error) {
	resolution, ok := finnhubResolutions[interval]
	if !ok {
		return nil, fmt.Errorf("%s has no interval %s: use 1m, 5m, 15m, 30m, 1h, 1d, 1wk or 1mo", f.client.Service, interval)
	}
	now := time.Now().UTC()
	days := periodDays[period]
	if period == "ytd" {
		days = now.YearDay()
	}
	reply, err := f.get(ctx, "/stock/candle", url.Values{"symbol": {symbol}, "resolution": {resolution}, "from": {unixText(now.AddDate(0, 0, -days))}, "to": {unixText(now)}})
	return candlesOf(gjson.GetMany(reply.Raw, "t", "o", "h", "l", "c", "v"), interval, time.UTC), err
}

// get puts the key in the URL and sends no header: Finnhub does not answer a CORS preflight.
func (f finnhub) get(ctx context.Context, path string, query url.Values) (gjson.Result, error) {
	if f.key == "" {
		return gjson.Result{}, errors.New("Finnhub needs a key: supply the secret FINNHUB_API_KEY")
	}
	query.Set("token", f.key)
	reply, err := f.client.JSON(ctx, fetch.Request{URL: f.base + path + "?" + query.Encode()})
	if problem := reply.Get("error"); problem.Exists() {
		err = fmt.Errorf("Finnhub reported an error: %s", problem)
	}
	if web.HasStatus(err, 403) {
		err = fmt.Errorf("%w (price history and markets outside the US need a paid plan)", err)
	}
	return reply, err
}
