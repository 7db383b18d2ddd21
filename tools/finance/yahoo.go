package finance

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"loupe/core/fetch"
	"loupe/tools/internal/web"
)

const yahooOrigin = "https://query2.finance.yahoo.com"

// yahoo calls the endpoints behind Yahoo's own site, which has no public API.
type yahoo struct {
	client web.Client
	pass   atomic.Pointer[yahooPass]
}

// yahooPass is what company summaries require: a cookie, and the "crumb" issued for it.
type yahooPass struct{ cookie, crumb string }

func newYahoo(send fetch.Func) *yahoo {
	return &yahoo{client: web.Client{Fetch: send, Service: "Yahoo Finance"}}
}

func (y *yahoo) quote(ctx context.Context, symbol string) (quote, error) {
	chart, err := y.chart(ctx, symbol, "1d", "1d")
	meta := chart.Get("meta")
	return quote{tidy(meta.Get("regularMarketPrice").Num), meta.Get("currency").Str, tidy(meta.Get("chartPreviousClose").Num), timestamp(meta.Get("regularMarketTime"))}, err
}

func (y *yahoo) candles(ctx context.Context, symbol, period, interval string) ([]candle, error) {
	chart, err := y.chart(ctx, symbol, period, interval)
	prices := chart.Get("indicators.quote.0")
	columns := append([]gjson.Result{chart.Get("timestamp")}, gjson.GetMany(prices.Raw, "open", "high", "low", "close", "volume")...)
	// A trading day is named by the date at the exchange, which in Sydney is not the date in UTC.
	return candlesOf(columns, interval, time.FixedZone("", int(chart.Get("meta.gmtoffset").Int()))), err
}

func (y *yahoo) chart(ctx context.Context, symbol, period, interval string) (gjson.Result, error) {
	reply, err := y.get(ctx, "/v8/finance/chart/"+url.PathEscape(symbol), url.Values{"range": {period}, "interval": {interval}}, "")
	return reply.Get("chart.result.0"), err
}

func (y *yahoo) facts(ctx context.Context, symbol string, wanted []fact) (map[string]any, error) {
	summary, err := y.summary(ctx, symbol, "price,assetProfile,summaryDetail,defaultKeyStatistics,financialData")
	found := map[string]any{}
	for _, f := range wanted {
		f.yahoo.copyTo(found, f.name, summary)
	}
	return found, err
}

func (y *yahoo) ratings(ctx context.Context, symbol string) ([]gjson.Result, error) {
	summary, err := y.summary(ctx, symbol, "recommendationTrend")
	return summary.Get("recommendationTrend.trend").Array(), err
}

func (y *yahoo) statements(ctx context.Context, symbol string) (statements, error) {
	var types []string
	for _, line := range incomeLines {
		types = append(types, line.yahoo)
	}
	now := time.Now()
	reply, err := y.get(ctx, "/ws/fundamentals-timeseries/v1/finance/timeseries/"+url.PathEscape(symbol), url.Values{
		"symbol": {symbol}, "type": {strings.Join(types, ",")}, "period1": {unixText(now.AddDate(-5, 0, 0))}, "period2": {unixText(now)},
	}, "")
	found := statements{}
	for _, line := range incomeLines {
		for _, year := range reply.Get("timeseries.result.#." + line.yahoo + "|@flatten").Array() {
			if value := year.Get("reportedValue.raw"); value.Exists() {
				found.add(year.Get("asOfDate").Str, line.name, value.Num)
			}
			if code := year.Get("currencyCode").Str; code != "" {
				found.add(year.Get("asOfDate").Str, "currency", code)
			}
		}
	}
	return found, err
}

func (y *yahoo) news(ctx context.Context, symbol string, count int) ([]story, error) {
	reply, err := y.get(ctx, "/v1/finance/search", url.Values{"q": {symbol}, "quotesCount": {"0"}, "newsCount": {strconv.Itoa(count)}}, "")
	var stories []story
	for _, item := range reply.Get("news").Array() {
		stories = append(stories, story{Title: item.Get("title").Str, URL: item.Get("link").Str, Source: item.Get("publisher").Str, Time: timestamp(item.Get("providerPublishTime"))})
	}
	return stories, err
}

// summary keeps its pass between calls, and renews one that has expired.
func (y *yahoo) summary(ctx context.Context, symbol, modules string) (gjson.Result, error) {
	ask := func(pass *yahooPass) (gjson.Result, error) {
		reply, err := y.get(ctx, "/v10/finance/quoteSummary/"+url.PathEscape(symbol), url.Values{"modules": {modules}, "formatted": {"false"}, "crumb": {pass.crumb}}, pass.cookie)
		return reply.Get("quoteSummary.result.0"), err
	}
	if pass := y.pass.Load(); pass != nil {
		if summary, err := ask(pass); !web.HasStatus(err, 401) {
			return summary, err
		}
	}
	pass, err := y.newPass(ctx)
	if err != nil {
		return gjson.Result{}, err
	}
	y.pass.Store(pass)
	return ask(pass)
}

// cookiePairs finds name=value at the start of each of several Set-Cookie headers joined by commas.
var cookiePairs = regexp.MustCompile(`(?:^|, )([\w-]+=[^;,]*)`)

var errNoCookie = errors.New("Yahoo Finance gives these figures only with a cookie, and none could be had (neither a page nor the relay carries cookies); set the option backend to finnhub")

func (y *yahoo) newPass(ctx context.Context) (*yahooPass, error) {
	reply, err := y.client.Do(ctx, fetch.Request{URL: "https://fc.yahoo.com/", Header: yahooHeader("")})
	if refusal, ok := errors.AsType[*web.StatusError](err); ok && !refusal.RateLimited() {
		reply, err = refusal.Reply, nil // the cookie comes with a 404
	}
	if err != nil {
		return nil, err
	}
	var pairs []string
	for _, match := range cookiePairs.FindAllStringSubmatch(reply.Header["set-cookie"], -1) {
		pairs = append(pairs, match[1])
	}
	if len(pairs) == 0 {
		return nil, errNoCookie
	}
	cookie := strings.Join(pairs, "; ")
	if reply, err = y.client.Do(ctx, fetch.Request{URL: yahooOrigin + "/v1/test/getcrumb", Header: yahooHeader(cookie)}); err != nil {
		return nil, err
	}
	crumb := strings.TrimSpace(string(reply.Body))
	if crumb == "" || strings.ContainsAny(crumb, "< ") { // a consent page, or "Too Many Requests"
		return nil, fmt.Errorf("Yahoo Finance would not start a session: %q", reply.Explanation())
	}
	return &yahooPass{cookie, crumb}, nil
}

func (y *yahoo) get(ctx context.Context, path string, query url.Values, cookie string) (gjson.Result, error) {
	reply, err := y.client.JSON(ctx, fetch.Request{URL: yahooOrigin + path + "?" + query.Encode(), Header: yahooHeader(cookie)})
	if problem := reply.Get("*.error.description"); problem.Exists() {
		err = fmt.Errorf("Yahoo Finance reported an error: %s", problem)
	}
	if web.HasStatus(err, 404) {
		err = errNoData
	}
	return reply, err
}

func yahooHeader(cookie string) map[string]string {
	header := map[string]string{"user-agent": web.UserAgent}
	if cookie != "" {
		header["cookie"] = cookie
	}
	return header
}

func unixText(t time.Time) string { return strconv.FormatInt(t.Unix(), 10) }
