package experiment

import (
	"math"
	"math/rand/v2"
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
	// norm.interval(0.95, mean(padded), sem(padded, ddof=0)), where padded is differences + [1, -1]
	for want, differences := range map[[2]float64][]float64{
		{-0.5083593066664394, -0.01337982376834318}: slices.Concat(times(1, 1.0), times(7, -1.0), times(13, 0.0)),
		{-0.06599542020712751, 0.06599542020712751}: times(40, 0.0),
		{-0.04386191135872397, 0.7105285780253906}:  {1, 2. / 3, 1. / 3, 1. / 3, -1. / 3, 0, 1, 2. / 3, -2. / 3, 1},
	} {
		near(want, differenceInterval(differences)[0], want[0])
		near(want, differenceInterval(differences)[1], want[1])
	}
	// multipletests(all, method="holm")
	all := []float64{0.01, 0.04, 0.03, 0.005, 0.04, 0.9}
	for i, want := range []float64{0.05, 0.12, 0.12, 0.03, 0.12, 0.9} {
		near(all[i], holm(all[i], all), want)
	}
}

func TestTheDifferencesIntervalAndTheCasesLackingHoldInSimulation(t *testing.T) {
	const rounds = 1000
	random := rand.New(rand.NewPCG(2, 2))
	// A case gains or loses this much, in these shares of a hundred cases.
	for _, c := range [][3]float64{{1, 15, 5}, {1, 10, 10}, {1, 2, 2}, {1, 30, 20}, {1. / 3, 40, 10}, {1, 12, 0}} {
		truth := slices.Concat(times(int(c[1]), c[0]), times(int(c[2]), -c[0]), times(int(100-c[1]-c[2]), 0.0))
		draw := func(cases int) (differences []float64) {
			for range cases {
				differences = append(differences, truth[random.IntN(100)])
			}
			return differences
		}
		covered, settled, enough := 0, 0, 100+casesLacking(truth, 1)
		for range rounds {
			if interval := differenceInterval(draw(10 + random.IntN(60))); interval[0] <= mean(truth) && mean(truth) <= interval[1] {
				covered++
			}
			differences := draw(enough)
			if interval := differenceInterval(differences); signFlipTest(differences) < alpha || max(-interval[0], interval[1]) <= margin {
				settled++
			}
		}
		if t.Log(c, enough, covered, settled); covered < 0.93*rounds || settled < 0.75*rounds {
			t.Errorf("%v: %d intervals hold the truth, and %d experiments of %d cases have a finding", c, covered, settled, enough)
		}
	}
}
