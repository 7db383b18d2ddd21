package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

var (
	order  = []string{second, "first"}
	second = func() string { return "second" }()
)

func init() { order = append(order, "init") }

func Closures() {
	var later []func() int
	for i := 0; i < 3; i++ {
		later = append(later, func() int { i++; return i })
	}
	for i := range 2 {
		later = append(later, func() int { return i * 10 })
	}
	var fib func(int) int
	fib = func(n int) int {
		if n < 2 {
			return n
		}
		return fib(n-1) + fib(n-2)
	}
	for _, f := range later {
		fmt.Print(f(), f(), " ")
	}
	fmt.Println(fib(10), order)
}

func Jumps() {
	a, b := 0, 1
outer:
	for i := range 5 {
		for j := range 5 {
			switch a, b = b, a+b; {
			case j == 1:
				fallthrough
			case j == 9:
				continue outer
			case i == 3:
				break outer
			}
		}
	}
again:
	if a++; a%5 != 0 {
		goto again
	}
	fmt.Println(a, b)
}

func attempt(risky func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			_, isError := cause.(error)
			err = fmt.Errorf("%v (%t)", cause, isError)
		}
	}()
	risky()
	return nil
}

func doubled() (n int) {
	defer func() { n *= 2 }()
	for i := range 2 {
		defer fmt.Print(i, n, " ")
	}
	return 4
}

func unwind(depth int) {
	defer fmt.Print("left ", depth, " ")
	if depth == 0 {
		panic("bottom")
	}
	unwind(depth - 1)
}

func catchAt(depth int) (caught string) {
	defer func() {
		if cause := recover(); cause != nil {
			caught = fmt.Sprint(cause, " at ", depth)
		}
	}()
	if depth == 0 {
		panic("thrown")
	}
	return catchAt(depth-1) + "!"
}

type guard struct{ name string }

func (g guard) rescue() { fmt.Println(g.name, recover()) }

func Defers() {
	fmt.Println(doubled())
	fmt.Println(attempt(func() { defer func() { panic(fmt.Sprint("after ", recover())) }(); panic("first") }))
	fmt.Println(attempt(func() { defer func() { func() { recover() }() }(); panic("too deep to recover") }))
	fmt.Println(attempt(func() { defer guard{"method"}.rescue(); panic("a") }))
	fmt.Println(attempt(func() { defer interface{ rescue() }(guard{"interface"}).rescue(); panic("c") }))
	fmt.Println(attempt(func() { slices.SortFunc([]int{1, 2}, func(int, int) int { panic(errors.New("in a callback")) }) }))
}

func ping(n int) (caught string) {
	defer func() {
		if fmt.Print("ping ", n, " "); recover() != nil {
			caught = fmt.Sprint("caught at ", n)
		}
	}()
	return pong(n)
}

func pong(n int) string {
	if n == 0 {
		panic("missed")
	}
	return ping(n - 1)
}

func RecursiveDefers() {
	fmt.Println(ping(2))
	fmt.Println(attempt(func() { unwind(2) }))
	fmt.Println(catchAt(2))
}

func Faults() {
	var none *guard
	var empty map[string]int
	var nothing func()
	var err error
	list, zero := []int{1}, 0
	for _, fault := range []func(){
		func() { _ = list[zero+3] },
		func() { _ = list[zero+2:] },
		func() { _ = 1 / zero },
		func() { none := 0; _ = 1 % none },
		func() { by := -1; _ = 1 << by },
		func() { var flag *bool; *flag = true },
		func() { fmt.Print(none.name) },
		func() { *none = guard{} },
		func() { none.rescue() },
		func() { empty["a"] = 1 },
		func() { nothing() },
		func() { _ = err.Error() },
		func() { _ = any(list) == any(list) },
		func() { _ = map[any]int{list: 1} },
		func() { _ = make([]int, zero-1) },
		func() { c := make(chan int); close(c); c <- 1 },
		func() { panic(nil) },
	} {
		fmt.Println(attempt(fault))
	}
}

func countdown(from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		defer fmt.Print("done ")
		for ; from > 0 && yield(from); from-- {
		}
	}
}

func firstEven(numbers iter.Seq[int]) (found int) {
	for n := range numbers {
		defer func() { found += 100 }()
		if n%2 == 0 {
			return n
		}
	}
	return -1
}

func Iterators() {
	fmt.Println(slices.Collect(countdown(3)), firstEven(countdown(5)))
	next, stop := iter.Pull(countdown(2))
	fmt.Println(next())
	stop()
	fmt.Println(next())
	pairs, end := iter.Pull2(slices.All([]error{nil, errors.ErrUnsupported}))
	defer end()
	fmt.Println(pairs())
	fmt.Println(pairs())
	fmt.Println(pairs())
	fmt.Println(maps.Collect(slices.Backward([]string{"a", "b"})), slices.Collect(slices.Chunk([]int{1, 2, 3}, 2)))
	fmt.Println(attempt(func() {
		for range countdown(1) {
			panic("in the body")
		}
	}))
	fmt.Println(attempt(func() {
		for n := range countdown(2) {
			defer fmt.Print("deferred ", n, " ")
		}
		panic("after the loop")
	}))
	var lines iter.Seq[string] = strings.Lines("a\nb")
	fmt.Printf("%q %q %q\n", slices.Collect(lines), slices.Sorted(strings.SplitSeq("b,a", ",")), slices.Collect(bytes.FieldsSeq([]byte("c d"))))
}

func Goroutines() {
	jobs, results := make(chan int), make(chan int, 9)
	var workers sync.WaitGroup
	var done atomic.Int64
	for range 3 {
		workers.Go(func() {
			for job := range jobs {
				results <- job * job
				done.Add(1)
			}
		})
	}
	for job := range 9 {
		jobs <- job
	}
	close(jobs)
	workers.Wait()
	close(results)
	total := 0
	for result := range results {
		total += result
	}
	_, open := <-results
	caught := make(chan error)
	go func() { caught <- attempt(func() { panic("elsewhere") }) }()
	type key struct{}
	type otherKey struct{}
	ctx, cancel := context.WithTimeout(context.WithValue(context.Background(), key{}, "kept"), time.Millisecond)
	defer cancel()
	select {
	case <-make(chan int):
	case <-ctx.Done():
		fmt.Println(total, done.Load(), open, <-caught, ctx.Err(), ctx.Value(key{}), ctx.Value(otherKey{}))
	}
}
