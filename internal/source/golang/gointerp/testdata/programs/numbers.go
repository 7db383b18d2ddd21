package main

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
)

type flags uint8

const (
	readable flags = 1 << iota
	writable
	huge = 1 << 100
)

func Overflow() {
	small, unsigned, wide, shift := int8(127), uint8(0), int64(math.MaxInt64), 70
	small++
	unsigned--
	fmt.Println(small, -small, small/-1, unsigned, unsigned*unsigned, wide+1, uint64(wide)*3, int32(wide), uint16(small), ^unsigned)
	fmt.Println(wide<<shift, -wide>>shift, small>>1, 1<<unsigned%7, -shift/8, -shift%8, readable|writable, ^writable&^readable, huge>>98, strconv.IntSize)
	fmt.Println(uint64(math.MaxUint64), int64(math.MinInt64), uint32(math.MaxUint32), min(small, 3), max(unsigned, 3))
}

func Floats() {
	tenth, zero, single := 0.1, 0.0, float32(16777216)
	nan := zero / zero
	fmt.Println(tenth+0.2, 0.1+0.2, float32(tenth), float64(float32(tenth)), single+1, 1/zero, -zero, 1/-zero, nan == nan, nan != nan, nan < 1, nan >= 1, !(nan < 1))
	fmt.Println(int(-tenth*39), uint8(tenth*2550), float32(int64(single)+1), float64(uint64(math.MaxUint64)), math.Round(2.5), math.Mod(7, -3))
	fmt.Println(min(nan, 1), max(1, nan), min(zero, -zero), max(-zero, zero), complex(tenth, 1)*2i, real(complex64(1i)), len(map[float64]int{nan: 1, -nan: 2}))
}

func Extremes() {
	type metres float32
	nan := math.NaN()
	fmt.Println(slices.Max([]float64{1, nan, 2}), slices.Min([]float64{1, nan}), min(metres(nan), 1), max(metres(strconv.IntSize), 0.1, 70.5))
}

func Constants() {
	fmt.Println(math.Pi, math.E, math.Sqrt2, math.Ln2, math.MaxFloat64, math.SmallestNonzeroFloat64, float32(math.MaxFloat32), math.Pi/180, 1/3.0, 7/2, 'a'+1)
}

func LibraryNumbers() {
	fmt.Println(new(big.Int).Exp(big.NewInt(2), big.NewInt(100), nil), big.NewRat(2, 6), bits.OnesCount(255), bits.UintSize)
	fmt.Println(strconv.ParseInt("300", 10, 8))
	random := rand.New(rand.NewPCG(1, 2))
	fmt.Println(random.IntN(100), random.Perm(3), rand.N(1))
}
