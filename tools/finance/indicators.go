package finance

import "context"

type indicatorArguments struct {
	share
	Period string `json:"period" jsonschema:"default=3mo,enum=1d,enum=5d,enum=1mo,enum=3mo,enum=6mo,enum=1y,enum=2y,enum=5y,enum=10y,enum=ytd,enum=max" jsonschema_description:"How much history to use. An indicator that needs more days is left out."`
}

// technicalIndicators are as of the last day of the period.
func (m market) technicalIndicators(ctx context.Context, a indicatorArguments) (map[string]any, error) {
	days, err := m.source.candles(ctx, a.symbol(), a.Period, "1d")
	if err != nil || len(days) == 0 {
		return nil, err
	}
	closes := make([]float64, len(days))
	for i, day := range days {
		closes[i] = day.Close
	}
	found := map[string]any{
		"from": days[0].Time, "to": days[len(days)-1].Time, "days": len(days),
		"close": last(closes), "change_percent": tidy((last(closes)/closes[0] - 1) * 100),
	}
	macd := difference(exponentialAverages(closes, 12), exponentialAverages(closes, 26))
	for name, series := range map[string][]float64{
		"sma_20": simpleAverages(closes, 20), "sma_50": simpleAverages(closes, 50), "sma_200": simpleAverages(closes, 200),
		"rsi_14": relativeStrengths(closes, 14), "macd": macd, "macd_signal": exponentialAverages(macd, 9),
	} {
		if len(series) > 0 {
			found[name] = tidy(last(series))
		}
	}
	return found, nil
}

// Each series below ends on the last day of its input, and is empty if that is too short.

func simpleAverages(values []float64, window int) []float64 {
	var averages []float64
	for end := window; end <= len(values); end++ {
		averages = append(averages, mean(values[end-window:end]))
	}
	return averages
}

func exponentialAverages(values []float64, window int) []float64 {
	return smoothed(values, window, 2/float64(window+1))
}

// smoothed starts from the mean of the first window, and gives each later value the weight.
func smoothed(values []float64, window int, weight float64) []float64 {
	if len(values) < window {
		return nil
	}
	averages := []float64{mean(values[:window])}
	for _, value := range values[window:] {
		averages = append(averages, last(averages)+weight*(value-last(averages)))
	}
	return averages
}

// relativeStrengths is Wilder's index: the share of recent movement that was upward, in percent.
func relativeStrengths(closes []float64, window int) []float64 {
	var gains, losses []float64
	for _, change := range difference(closes, closes[:len(closes)-1]) {
		gains, losses = append(gains, max(change, 0)), append(losses, max(-change, 0))
	}
	gains, losses = smoothed(gains, window, 1/float64(window)), smoothed(losses, window, 1/float64(window))
	strengths := make([]float64, len(gains))
	for i := range strengths {
		strengths[i] = 50
		if movement := gains[i] + losses[i]; movement > 0 {
			strengths[i] = 100 * gains[i] / movement
		}
	}
	return strengths
}

// difference subtracts the shorter series from the end of the longer.
func difference(longer, shorter []float64) []float64 {
	differences := make([]float64, len(shorter))
	for i, value := range shorter {
		differences[i] = longer[len(longer)-len(shorter)+i] - value
	}
	return differences
}

func mean(values []float64) float64 {
	var sum float64
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

func last(values []float64) float64 { return values[len(values)-1] }
