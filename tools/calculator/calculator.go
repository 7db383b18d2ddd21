// Package calculator is a toolkit for the arithmetic that models get wrong.
package calculator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"

	"loupe/core/tool"
)

// maxFactorial keeps a result to some 36,000 digits, which take milliseconds.
const maxFactorial = 10_000

// New returns the toolkit CalculatorTools.
func New() tool.Toolkit {
	binary := func(name, summary, a, b string, operation func(a, b float64) (float64, error), exact exactOperation) tool.Tool {
		return exactly(tool.Must(tool.New(name, summary+"\n\nArgs:\n  a: "+a+"\n  b: "+b, operation, "a", "b")), exact)
	}
	unary := func(name, summary, n string, operation any) tool.Tool {
		return tool.Must(tool.New(name, summary+"\n\nArgs:\n  n: "+n, operation, "n"))
	}
	return tool.Toolkit{Name: "CalculatorTools", Tools: []tool.Tool{
		binary("add", "Add two numbers: a + b.", "One term.", "The other term.", add, (*big.Rat).Add),
		binary("subtract", "Subtract one number from another: a - b.", "The number to start from.", "The amount to take away.", subtract, (*big.Rat).Sub),
		binary("multiply", "Multiply two numbers: a times b.", "One factor.", "The other factor.", multiply, (*big.Rat).Mul),
		binary("divide", "Divide one number by another: a / b.", "The dividend.", "The divisor, which cannot be 0.", divide, (*big.Rat).Quo),
		binary("exponentiate", "Raise a number to a power: a ^ b.", "The base.", "The exponent.", exponentiate, wholePower),
		unary("factorial", "Work out the factorial n! exactly.", fmt.Sprintf("A whole number from 0 to %d.", maxFactorial), factorial),
		unary("is_prime", "Tell whether a whole number is prime.", "The number to test.", isPrime),
		unary("square_root", "Take the square root of a number.", "A number that is not negative.", squareRoot),
	}}
}

// maxDecimals is the most that an exact result is given with.
const maxDecimals = 100

// exactOperation has the form of big.Rat's methods. It returns nil if it has no exact result.
type exactOperation func(result, a, b *big.Rat) *big.Rat

// exactly gives every digit of a result that a decimal can hold. Any other
// result, and every error, is that of the tool's floating-point function.
func exactly(t tool.Tool, operation exactOperation) tool.Tool {
	approximate := t.Run
	t.Run = func(ctx context.Context, call *tool.Call) (any, error) {
		rounded, err := approximate(ctx, call)
		a, _ := new(big.Rat).SetString(fmt.Sprint(call.Arguments["a"]))
		b, _ := new(big.Rat).SetString(fmt.Sprint(call.Arguments["b"]))
		if err != nil || a == nil || b == nil {
			return rounded, err
		}
		if exact := operation(new(big.Rat), a, b); exact != nil {
			if decimals, ends := exact.FloatPrec(); ends && decimals <= maxDecimals {
				return json.Number(exact.FloatString(decimals)), nil
			}
		}
		return rounded, nil
	}
	return t
}

func wholePower(result, a, b *big.Rat) *big.Rat {
	if !a.IsInt() || !b.IsInt() || b.Sign() < 0 {
		return nil
	}
	return result.SetInt(new(big.Int).Exp(a.Num(), b.Num(), nil)) // it is small, or the float had overflowed
}

func add(a, b float64) (float64, error)      { return finite(a + b) }
func subtract(a, b float64) (float64, error) { return finite(a - b) }
func multiply(a, b float64) (float64, error) { return finite(a * b) }

func divide(a, b float64) (float64, error) {
	if b == 0 {
		return 0, errors.New("division by zero is undefined")
	}
	return finite(a / b)
}

func exponentiate(a, b float64) (float64, error) {
	if a == 0 && b < 0 {
		return 0, errors.New("a negative power of 0 is a division by zero")
	}
	return finite(math.Pow(a, b))
}

func factorial(n int64) (*big.Int, error) {
	switch {
	case n < 0:
		return nil, errors.New("a negative number has no factorial")
	case n > maxFactorial:
		return nil, fmt.Errorf("n is %d, and the limit is %d", n, maxFactorial)
	}
	return new(big.Int).MulRange(1, n), nil
}

// isPrime is exact: ProbablyPrime makes no mistake below 2⁶⁴.
func isPrime(n int64) bool { return big.NewInt(n).ProbablyPrime(0) }

func squareRoot(n float64) (float64, error) {
	if n < 0 {
		return 0, errors.New("a negative number has no real square root")
	}
	return finite(math.Sqrt(n))
}

// finite refuses the results that JSON has no number for.
func finite(result float64) (float64, error) {
	switch {
	case math.IsNaN(result):
		return 0, errors.New("the result is not a real number")
	case math.IsInf(result, 0):
		return 0, errors.New("the result is too large: the limit is about 1.8e308")
	case result == 0:
		return 0, nil // not -0
	}
	return result, nil
}
