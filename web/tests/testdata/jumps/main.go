// Command jumps takes each kind of jump that Go has, and resumes goroutines in the midst of them.
package main

func collatz(n int) (steps int) {
	for ; n != 1; steps++ {
		switch {
		case n%2 == 0:
			n /= 2
		default:
			n = 3*n + 1
		}
	}
	return steps
}

// sum goes deep enough for its stack to be moved.
func sum(n int) int {
	if n == 0 {
		return 0
	}
	return n + sum(n-1)
}

func primes(limit int, found chan<- int) {
	defer close(found)
candidates:
	for n := 2; n < limit; n++ {
		for divisor := 2; divisor*divisor <= n; divisor++ {
			if n%divisor == 0 {
				continue candidates
			}
		}
		found <- n
	}
}

func quotient(a, b int) (result float64) {
	defer func() {
		if recover() != nil {
			result = -1.5
		}
	}()
	return float64(a/b) + 0.25
}

func main() {
	found, count := make(chan int), 0
	go primes(1000, found)
	for range found {
		count++
	}
	println(collatz(27), sum(2000), count, int(4*quotient(7, 2)), int(4*quotient(7, 0)))
}
