package finance_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/core/tool"
	"loupe/tools/finance"
	"loupe/tools/internal/web/webtest"
	"loupe/tools/sample"
)

const (
	key  = "finnhub-key-123"
	acme = ` {"symbol":"acme"}`
)

func toolkit(t *testing.T, backend string, service http.Handler) tool.Toolkit {
	return webtest.Must(finance.New(finance.Options{All: true, Backend: backend, FinnhubKey: key, Fetch: webtest.Serve(t, service)}))
}

func checkData(t *testing.T, kit tool.Toolkit, backend string, want map[string]string) {
	for call, data := range want {
		webtest.Equal(t, webtest.Call(t, kit, call), `{"backend":"`+backend+`","symbol":"ACME","data":`+data+`}`)
	}
}

// yahooService accepts only the latest crumb that it has issued.
func yahooService(t *testing.T, crumbs *int) http.Handler {
	const host = "GET query2.finance.yahoo.com"
	service := http.NewServeMux()
	service.HandleFunc("fc.yahoo.com/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Set-Cookie"] = []string{"A3=d=x&S=y; Expires=Sat, 1 Jan 2050 00:00:00 GMT; Path=/", "B=2; Secure"}
		w.WriteHeader(http.StatusNotFound)
	})
	service.HandleFunc(host+"/v1/test/getcrumb", func(w http.ResponseWriter, r *http.Request) {
		webtest.Equal(t, r.Header.Get("Cookie"), "A3=d=x&S=y; B=2")
		*crumbs++
		fmt.Fprint(w, "crumb/", *crumbs)
	})
	service.HandleFunc(host+"/v10/finance/quoteSummary/ACME", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("crumb") != fmt.Sprint("crumb/", *crumbs) || r.Header.Get("Cookie") == "" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, `{"quoteSummary":{"error":null,"result":[{"price":{"longName":"Acme","marketCap":2500000000},"assetProfile":{"sector":"Tools"},
			"summaryDetail":{"trailingPE":{"raw":12.5,"fmt":"12.50"},"forwardPE":{},"dividendYield":0.0144},"financialData":{"grossMargins":0.46,"debtToEquity":150},
			"recommendationTrend":{"trend":[{"period":"0m","strongBuy":1,"buy":2,"hold":3,"sell":4,"strongSell":5}]}}]}}`)
	})
	service.HandleFunc(host+"/v8/finance/chart/ACME", func(w http.ResponseWriter, r *http.Request) {
		webtest.Contains(t, "1d/1d 5d/1d 1mo/1h", r.FormValue("range")+"/"+r.FormValue("interval"))
		fmt.Fprint(w, `{"chart":{"error":null,"result":[{"meta":{"currency":"AUD","regularMarketPrice":189.95,"chartPreviousClose":188,"regularMarketTime":1700000000,"gmtoffset":39600},
			"timestamp":[1700002800,1700089200],"indicators":{"quote":[{"open":[188,null],"high":[190,null],"low":[187,null],"close":[189.9499969482422,null],"volume":[123456789,null]}]}}]}}`)
	})
	service.Handle(host+"/ws/fundamentals-timeseries/v1/finance/timeseries/ACME", webtest.Answer(200, `{"timeseries":{"error":null,"result":[{"meta":{}},
		{"annualTotalRevenue":[null,{"asOfDate":"2023-09-30","currencyCode":"AUD","reportedValue":{"raw":900}}]},
		{"annualNetIncome":[{"asOfDate":"2022-09-30","reportedValue":{"raw":-5}},{"asOfDate":"2023-09-30","reportedValue":{"raw":90}}]}]}}`))
	service.Handle(host+"/v1/finance/search", webtest.Answer(200, `{"news":[{"title":"Anvils","link":"https://a.test/","publisher":"Gazette","providerPublishTime":1700000000}]}`))
	return service
}

func TestYahoo(t *testing.T) {
	var crumbs int
	kit := toolkit(t, "", yahooService(t, &crumbs))
	const prices = `,"open":188,"high":190,"low":187,"close":189.95,"volume":123456789}]`
	checkData(t, kit, "Yahoo Finance", map[string]string{
		"get_current_stock_price" + acme:     `{"price":189.95,"currency":"AUD","previous_close":188,"time":"2023-11-14T22:13:20Z"}`,
		"get_company_info" + acme:            `{"market_cap":2500000000,"name":"Acme","sector":"Tools"}`,
		"get_stock_fundamentals" + acme:      `{"dividend_yield_percent":1.44,"market_cap":2500000000,"name":"Acme","pe_ratio":12.5,"sector":"Tools"}`,
		"get_key_financial_ratios" + acme:    `{"debt_to_equity":1.5,"gross_margin_percent":46,"pe_ratio":12.5}`,
		"get_income_statements" + acme:       `{"2022-09-30":{"net_income":-5},"2023-09-30":{"currency":"AUD","net_income":90,"revenue":900}}`,
		"get_analyst_recommendations" + acme: `[{"period":"0m","strong_buy":1,"buy":2,"hold":3,"sell":4,"strong_sell":5}]`,
		"get_company_news" + acme:            `[{"title":"Anvils","url":"https://a.test/","source":"Gazette","time":"2023-11-14T22:13:20Z"}]`,

		`get_historical_stock_prices {"symbol":"ACME","period":"5d"}`:   `[{"time":"2023-11-15"` + prices,
		`get_historical_stock_prices {"symbol":"ACME","interval":"1h"}`: `[{"time":"2023-11-15T10:00:00+11:00"` + prices,
		`get_technical_indicators {"symbol":"ACME","period":"5d"}`:      `{"change_percent":0,"close":189.95,"days":1,"from":"2023-11-15","to":"2023-11-15"}`,
	})
	if crumbs != 1 {
		t.Errorf("%d crumbs were fetched, where one serves every call", crumbs)
	}
	crumbs++ // the one in hand expires
	webtest.Contains(t, webtest.Call(t, kit, "get_company_info"+acme), `"name":"Acme"`)
}

func TestFinnhub(t *testing.T) {
	replies := map[string]string{
		"quote":                `{"c":189.95,"pc":188,"t":1700000000}`,
		"stock/profile2":       `{"name":"Acme","marketCapitalization":2500.5,"ipo":"1980-12-12"}`,
		"stock/metric":         `{"metric":{"peTTM":12.5,"beta":null,"52WeekHigh":199,"grossMarginTTM":46,"totalDebt/totalEquityQuarterly":1.5}}`,
		"stock/recommendation": `[{"period":"2023-11-01","strongBuy":1,"buy":2,"hold":3,"sell":4,"strongSell":5}]`,
		"stock/candle":         `{"s":"ok","t":[1700000000],"o":[1],"h":[4],"l":[0.5],"c":[2],"v":[10]}`,
		"company-news":         `[{"headline":"Old","datetime":1600000000},{"headline":"New","url":"https://a.test/","datetime":1700000000,"summary":"s"}]`,
		"stock/financials-reported": `{"data":[{"endDate":"2023-09-30 00:00:00","report":{"ic":[{"concept":"us-gaap_SalesRevenueNet","value":800},
			{"concept":"us-gaap_Revenues","value":900},{"concept":"us-gaap:NetIncomeLoss","value":90},{"concept":"GrossProfit","value":"N/A"}]}}]}`,
	}
	kit := toolkit(t, finance.Finnhub, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		webtest.Equal(t, r.Host+" "+r.FormValue("symbol")+" "+r.FormValue("token"), "finnhub.io ACME "+key)
		for name := range r.Header { // any but the transport's own would cause a CORS preflight
			webtest.Contains(t, "User-Agent Accept-Encoding", name)
		}
		fmt.Fprint(w, replies[strings.TrimPrefix(r.URL.Path, "/api/v1/")])
	}))
	checkData(t, kit, "Finnhub", map[string]string{
		"get_current_stock_price" + acme:     `{"price":189.95,"previous_close":188,"time":"2023-11-14T22:13:20Z"}`,
		"get_company_info" + acme:            `{"listed_since":"1980-12-12","market_cap":2500500000,"name":"Acme"}`,
		"get_stock_fundamentals" + acme:      `{"52_week_high":199,"market_cap":2500500000,"name":"Acme","pe_ratio":12.5}`,
		"get_key_financial_ratios" + acme:    `{"debt_to_equity":1.5,"gross_margin_percent":46,"pe_ratio":12.5}`,
		"get_income_statements" + acme:       `{"2023-09-30":{"net_income":90,"revenue":900}}`,
		"get_analyst_recommendations" + acme: `[{"period":"2023-11-01","strong_buy":1,"buy":2,"hold":3,"sell":4,"strong_sell":5}]`,
		"get_historical_stock_prices" + acme: `[{"time":"2023-11-14","open":1,"high":4,"low":0.5,"close":2,"volume":10}]`,

		`get_company_news {"symbol":"ACME","num_stories":1}`: `[{"title":"New","url":"https://a.test/","time":"2023-11-14T22:13:20Z","summary":"s"}]`,
	})
}

func TestIndicators(t *testing.T) {
	indicators := func(closes []string) gjson.Result {
		list := strings.Join(closes, ",")
		times := strings.Repeat(",1700000000", len(closes))[1:]
		kit := toolkit(t, finance.Finnhub, webtest.Answer(200, `{"t":[`+times+`],"c":[`+list+`]}`))
		return gjson.Get(webtest.Call(t, kit, "get_technical_indicators"+acme), "data")
	}
	// On a straight line, an average of n days lags by (n-1)/2, so MACD is 12.5 - 5.5.
	var line []string
	for day := range 60 {
		line = append(line, fmt.Sprint(day+1))
	}
	webtest.Equal(t, indicators(line).Get("[sma_20,sma_50,sma_200,rsi_14,macd,macd_signal,change_percent]").Raw, "[50.5,35.5,100,7,7,5900]")

	// Fourteen days average a gain of 1 and a loss of 1/2. A fall of 6.5 makes both 13/14.
	zigzag := strings.Fields("10 12 11 13 12 14 13 15 14 16 15 17 16 18 17 10.5")
	webtest.Equal(t, indicators(zigzag[:15]).Get("rsi_14").Raw, "66.66667")
	webtest.Equal(t, indicators(zigzag).Get("rsi_14").Raw, "50")
}

func TestAnEmptyReplyIsAnErrorInEveryTool(t *testing.T) {
	for backend, service := range map[string]http.HandlerFunc{
		finance.Finnhub: webtest.Answer(200, "{}"),
		finance.Yahoo: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Set-Cookie", "A3=x")
			fmt.Fprint(w, "{}")
		},
	} {
		kit := toolkit(t, backend, service)
		for _, each := range kit.Tools {
			webtest.Contains(t, webtest.Call(t, kit, each.Name+acme), "Error: ", `has no such data for "ACME"`)
		}
	}
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		backend, tool string
		status        int
		body, want    string
	}{
		{finance.Yahoo, "get_current_stock_price", 404, `{"chart":{"error":{"description":"No data found"}}}`, `Yahoo Finance has no such data for "ACME"`},
		{finance.Yahoo, "get_current_stock_price", 200, `{"chart":{"error":{"description":"Bad range"}}}`, "Yahoo Finance reported an error: Bad range"},
		{finance.Yahoo, "get_company_info", 429, "", "Yahoo Finance has hit its rate limit"},
		{finance.Yahoo, "get_company_info", 404, "", "set the option backend to finnhub"},
		{finance.Finnhub, "get_current_stock_price", 200, `{"c":0,"d":null,"pc":0,"t":0}`, `Finnhub has no such data for "ACME"`},
		{finance.Finnhub, "get_company_news", 200, `{"error":"Bad key ` + key + `"}`, "Finnhub reported an error: Bad key [secret]"},
		{finance.Finnhub, "get_historical_stock_prices", 403, `{"error":"No access"}`, "No access (price history"},
	} {
		webtest.Contains(t, webtest.Call(t, toolkit(t, c.backend, webtest.Answer(c.status, c.body)), c.tool+acme), "Error: ", c.want)
	}
}

func TestOptions(t *testing.T) {
	options := finance.DefaultOptions()
	options.EnableCompanyNews, options.DefaultBackend, options.Fetch = true, finance.Finnhub, webtest.Offline(t)
	kit := webtest.Must(finance.New(options))
	webtest.Equal(t, webtest.Names(kit.Tools), "get_current_stock_price get_company_news")
	webtest.Contains(t, webtest.Call(t, kit, "get_company_news"+acme), "Error: Finnhub needs a key", "FINNHUB_API_KEY")
	for name, refused := range map[string]finance.Options{"session": {Session: map[string]any{}}, "backend": {Backend: "other"}} {
		_, err := finance.New(refused)
		webtest.Contains(t, fmt.Sprint(err), name)
	}
}

func TestSampleServesAndMarksAllNineTools(t *testing.T) {
	kit := webtest.Must(finance.New(finance.Options{All: true, Sample: true, Fetch: webtest.Offline(t)}))
	if len(kit.Tools) != 9 {
		t.Errorf("got %s", webtest.Names(kit.Tools))
	}
	for _, each := range kit.Tools {
		webtest.Contains(t, webtest.Call(t, kit, each.Name+acme), `{"backend":"sample","note":"`+sample.Notice+`","symbol":"ACME","data":`)
	}
	price := gjson.Get(webtest.Call(t, kit, "get_current_stock_price"+acme), "data.price").Raw
	webtest.Contains(t, webtest.Call(t, kit, "get_technical_indicators"+acme), `"close":`+price+",", "sma_50")
}
