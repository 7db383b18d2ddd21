package experiment

import (
	"math"
	"slices"
	"testing"
)

func times[T any](count int, value T) []T { return slices.Repeat([]T{value}, count) }

// The expected values are those of SciPy 1.17.1 and statsmodels 0.15.0.
func TestStatisticsMatchSciPyAndStatsmodels(t *testing.T) {
	near := func(what any, got, want float64) {
		t.Helper()
		if math.Abs(got-want) > 1e-10 {
			t.Errorf("%v: got %v, want %v", what, got, want)
		}
	}
	// proportion_confint(right, cases, method="wilson")
	for _, c := range [][4]float64{
		{1, 1, 0.206549314377, 1}, {0, 5, 0, 0.434482464783}, {20, 20, 0.838874841947, 1},
		{17, 24, 0.508323063355, 0.85085351803}, {7.5, 10, 0.442181424279, 0.91905217579}, {930, 1000, 0.912485351849, 0.944223635854},
	} {
		interval := wilson(times(int(c[1]), c[0]/c[1]))
		near(c, interval[0], c[2])
		near(c, interval[1], c[3])
	}
	// mcnemar([[10, fixed], [broken, 10]], exact=True)
	for _, c := range [][3]float64{
		{0, 0, 1}, {5, 0, 0.0625}, {6, 0, 0.03125}, {9, 2, 0.0654296875}, {4, 4, 1}, {30, 52, 0.0198269158458416}, {700, 620, 0.02963642932538485},
	} {
		near(c, signFlipTest(slices.Concat(times(int(c[0]), 1.0), times(int(c[1]), -1.0), times(20, 0.0))), c[2])
	}
	// permutation_test((differences,), sum, permutation_type="samples", n_resamples=inf)
	near("thirds", signFlipTest([]float64{1, 2. / 3, 1. / 3, 1. / 3, -1. / 3, 0, 1, 2. / 3, -2. / 3, 1}), 0.08984375)
	near("mixed", signFlipTest([]float64{0.2, -0.4, 0.5, 0.25, 1, 0.6, 0.8, -0.2, 1. / 6, 0.75, 0.4, 1}), 0.0107421875)
	near("one against many", signFlipTest(append(times(7, -0.1), 1)), 1)
	// multipletests(all, method="holm")
	all := []float64{0.01, 0.04, 0.03, 0.005, 0.04, 0.9}
	for i, want := range []float64{0.05, 0.12, 0.12, 0.03, 0.12, 0.9} {
		near(all[i], holm(all[i], all), want)
	}
}
