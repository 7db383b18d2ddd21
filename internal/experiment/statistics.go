package experiment

import (
	"math"
	"slices"
)

// The case is the unit throughout: its score is the share of its repeats that were right.
const (
	alpha = 0.05
	z     = 1.959963984540054
	// zPower and zPowerBothWays are the normal quantiles that hold four outcomes in five, on one side and on two.
	zPower, zPowerBothWays = 0.8416212335729143, 1.2815515655446004
	// margin is the widest bound on a difference that is worth stating as a finding.
	margin = 0.1
	// grid counts differences in sixtieths, which is exact for up to six repeats. Rounding others leaves the test valid.
	grid = 60
)

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}

func mean(values []float64) float64 { return sum(values) / float64(max(1, len(values))) }

func median(values []float64) float64 {
	return mean(slices.Sorted(slices.Values(values))[(len(values)-1)/2 : len(values)/2+1])
}

// wilson is the 95 % interval for the mean score, with one observation a case. No scores between 0 and 1
// vary more than all-or-nothing ones do, so it errs on the wide side however alike the repeats are.
func wilson(scores []float64) []float64 {
	n, share := float64(len(scores)), mean(scores)
	centre, reach, scale := share+z*z/(2*n), z*math.Sqrt(share*(1-share)/n+z*z/(4*n*n)), 1+z*z/n
	return []float64{max(0, (centre-reach)/scale), min(1, (centre+reach)/scale)}
}

// projection gives the centre and the standard error of the mean difference, for any number of cases that
// are spread as these are. It adds one case that is all gain and one that is all loss, which for
// all-or-nothing scores is Bonett and Price's adjustment, so that a few cases that agree prove little.
func projection(differences []float64) func(cases int) (centre, standardError float64) {
	first, second := mean(differences), 0.0
	for _, difference := range differences {
		second += difference * difference / float64(len(differences))
	}
	return func(cases int) (float64, float64) {
		n := float64(cases)
		centre := n * first / (n + 2)
		return centre, math.Sqrt(((n*second+2)/(n+2) - centre*centre) / (n + 2))
	}
}

// differenceInterval is the 95 % interval for the mean of paired differences.
func differenceInterval(differences []float64) []float64 {
	centre, standardError := projection(differences)(len(differences))
	return []float64{max(-1, centre-z*standardError), min(1, centre+z*standardError)}
}

// casesLacking is how many more cases like these it takes to show their difference, when that
// many variants are tested, or else to bound it within the margin, in four experiments of five.
func casesLacking(differences []float64, variants int) int {
	at, zAdjusted := projection(differences), math.Sqrt2*math.Erfinv(1-alpha/float64(max(1, variants)))
	for more := 1; ; more++ {
		centre, standardError := at(len(differences) + more)
		if size := math.Abs(centre); size >= (zAdjusted+zPower)*standardError || size+(z+zPowerBothWays)*standardError <= margin {
			return more
		}
	}
}

// signFlipTest is the two-sided p-value of the exact paired permutation test: how often the cases' differences
// would add up to as much if each were as likely to go either way. With one repeat it is McNemar's.
func signFlipTest(differences []float64) float64 {
	var sizes []int
	unit, gains, losses := 0, 0, 0
	for _, difference := range differences {
		if by := int(math.Round(difference * grid)); by != 0 {
			sizes, gains, losses = append(sizes, max(by, -by)), gains+max(by, 0), losses+max(-by, 0)
			for rest := max(by, -by); rest != 0; { // the greatest common divisor
				unit, rest = rest, unit%rest
			}
		}
	}
	// chances[total] is the chance that the cases that go the rarer way add up to that many units.
	chances := make([]float64, min(gains, losses)/max(unit, 1)+1)
	chances[0] = 1
	for _, size := range sizes {
		size /= unit
		for total := range slices.Backward(chances) {
			if total >= size {
				chances[total] += chances[total-size]
			}
			chances[total] /= 2
		}
	}
	return min(1, 2*sum(chances))
}

// holm adjusts one of several p-values, which holds the chance of any false verdict among them to alpha.
func holm(p float64, all []float64) (adjusted float64) {
	for rank, other := range slices.Sorted(slices.Values(all)) {
		if other <= p {
			adjusted = max(adjusted, min(1, other*float64(len(all)-rank)))
		}
	}
	return adjusted
}
