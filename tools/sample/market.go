package sample

import (
	"fmt"
	"hash/crc32"
	"math"
	"net/url"
	"slices"
	"strconv"
	"time"
)

// company is made up from a symbol, so that any symbol in a lesson has figures,
// and two symbols have different ones to compare.
type company struct {
	symbol string
	// size is from 20 to 219. The price and the accounts grow with it.
	size float64
}

const millionsOfShares = 100

func market(path string, query url.Values) (answer any, found bool) {
	symbol := query.Get("symbol")
	c := company{symbol, float64(20 + crc32.ChecksumIEEE([]byte(symbol))%200)}
	switch path {
	case "/quote":
		return object{"c": c.price(0), "pc": c.price(1), "t": today.Unix()}, true
	case "/stock/profile2":
		return object{
			"name": c.name(), "currency": "USD", "exchange": "Sample Exchange", "finnhubIndustry": "Widgets",
			"country": "Exampleland", "weburl": Origin, "marketCapitalization": c.price(0) * millionsOfShares,
		}, true
	case "/stock/metric":
		return object{"metric": c.metrics()}, true
	case "/stock/financials-reported":
		return object{"data": []object{c.report(1), c.report(2), c.report(3)}}, true
	case "/stock/recommendation":
		return []object{c.ratings(0), c.ratings(1), c.ratings(2)}, true
	case "/company-news":
		return c.news(), true
	case "/stock/candle":
		return c.candles(query), true
	}
	return nil, false
}

func (c company) name() string { return "Sample Company " + c.symbol }

func cents(amount float64) float64 { return math.Round(amount*100) / 100 }

// price is a slow rise with a wave on it.
func (c company) price(daysAgo float64) float64 {
	return cents(c.size * math.Exp(-daysAgo/2000) * (1 + 0.04*math.Sin(c.size+daysAgo/6)))
}

func (c company) earningsPerShare() float64 { return cents(math.Sqrt(c.size) / 2) }

func (c company) metrics() object {
	var year []float64
	for day := range 365 {
		year = append(year, c.price(float64(day)))
	}
	earnings := c.earningsPerShare()
	return object{
		"epsTTM": earnings, "peTTM": cents(c.price(0) / earnings), "psTTM": cents(c.price(0) / earnings / 5), "pbQuarterly": cents(c.size / 40),
		"52WeekHigh": slices.Max(year), "52WeekLow": slices.Min(year), "beta": cents(0.7 + c.size/250), "dividendYieldIndicatedAnnual": cents(100 / c.size),
		"grossMarginTTM": 50, "operatingMarginTTM": 25, "netProfitMarginTTM": 20, "roeTTM": 18, "roaTTM": 9,
		"currentRatioQuarterly": 1.5, "totalDebt/totalEquityQuarterly": 0.4, "revenueGrowthTTMYoy": 10,
	}
}

func (c company) report(yearsAgo int) object {
	earnings := cents(c.earningsPerShare() / math.Pow(1.1, float64(yearsAgo-1)))
	revenue := math.Round(earnings * millionsOfShares * 1e6 * 5)
	line := func(concept string, value float64) object { return object{"concept": concept, "value": value} }
	return object{"endDate": fmt.Sprintf("%d-12-31", today.Year()-yearsAgo), "sample": Notice, "report": object{"ic": []object{
		line("Revenues", revenue), line("GrossProfit", revenue/2), line("OperatingIncomeLoss", revenue/4),
		line("NetIncomeLoss", revenue/5), line("EarningsPerShareDiluted", earnings),
	}}}
}

func (c company) ratings(monthsAgo int) object {
	month := time.Date(today.Year(), today.Month()-time.Month(monthsAgo), 1, 0, 0, 0, 0, time.UTC)
	return object{
		"period": month.Format(time.DateOnly), "sample": Notice,
		"strongBuy": int(c.size) % 7, "buy": 12 - monthsAgo, "hold": 6 + monthsAgo, "sell": int(c.size) % 4, "strongSell": 1,
	}
}

func (c company) news() []object {
	var items []object
	for i, event := range []string{"reports higher widget sales", "opens a factory in Exampleton", "recalls a batch of squeaky widgets", "raises its dividend"} {
		items = append(items, object{
			"headline": "[Sample] " + c.name() + " " + event, "source": "The Sample Gazette", "sample": Notice,
			"url": fmt.Sprintf("%s/company-news/%d", Origin, i+1), "datetime": today.AddDate(0, 0, -i).Unix(),
		})
	}
	return items
}

// candles cover as long a time as was asked for, up to ten years, but end on the sample's own today.
func (c company) candles(query url.Values) object {
	number := func(name string) float64 {
		value, _ := strconv.ParseFloat(query.Get(name), 64) // 0 if it is none
		return value
	}
	const secondsPerDay = 24 * 3600
	step, named := map[string]float64{"D": 1, "W": 7, "M": 30}[query.Get("resolution")]
	if !named {
		step = max(1, number("resolution")) * 60 / secondsPerDay
	}
	days := min((number("to")-number("from"))/secondsPerDay, 3650)
	columns := map[string][]float64{}
	for i := min(int(days/step), 4000) - 1; i >= 0; i-- {
		daysAgo := float64(i) * step
		opening, closing := c.price(daysAgo+step), c.price(daysAgo)
		for name, value := range map[string]float64{
			"t": float64(today.Unix()) - math.Round(daysAgo*secondsPerDay), "o": opening, "c": closing,
			"h": cents(max(opening, closing) * 1.005), "l": cents(min(opening, closing) * 0.995), "v": math.Round(closing * step * 9000),
		} {
			columns[name] = append(columns[name], value)
		}
	}
	answer := object{"s": "ok"}
	for name, values := range columns {
		answer[name] = values
	}
	return answer
}
