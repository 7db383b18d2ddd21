package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"sync"
	"sync/atomic"
)

type Stack[T any] struct{ items []T }

func (s *Stack[T]) Push(item T) { s.items = append(s.items, item) }
func (s *Stack[T]) Pop() (item T, ok bool) {
	if ok = len(s.items) > 0; ok {
		item, s.items = s.items[len(s.items)-1], s.items[:len(s.items)-1]
	}
	return
}

type Pair[K comparable, V any] struct {
	Key   K `json:"key"`
	Value V `json:"value"`
}

func (p Pair[K, V]) String() string { return fmt.Sprint(p.Key, "=", p.Value) }

type Tree[T cmp.Ordered] struct {
	left, right *Tree[T]
	value       T
}

func (t *Tree[T]) With(value T) *Tree[T] {
	switch {
	case t == nil:
		return &Tree[T]{value: value}
	case value < t.value:
		t.left = t.left.With(value)
	default:
		t.right = t.right.With(value)
	}
	return t
}

func (t *Tree[T]) Walk(visit func(T)) {
	if t != nil {
		t.left.Walk(visit)
		visit(t.value)
		t.right.Walk(visit)
	}
}

type (
	celsius           float64
	item              struct{ Name string }
	counter           int
	Set[T comparable] = map[T]struct{}
)

func (c *counter) Set(text string) { n, _ := strconv.Atoi(text); *c = counter(n) }

func sum[T ~int | ~uint8 | ~float64](values ...T) (total T) {
	for _, value := range values {
		total += value
	}
	return total
}

func mapped[A, B any](values []A, change func(A) B) (all []B) {
	for _, value := range values {
		all = append(all, change(value))
	}
	return all
}

func parsed[T any, P interface {
	*T
	Set(string)
}](text string) (value T) {
	P(&value).Set(text)
	return value
}

func decoded[T any](text string) (value T, err error) {
	err = json.Unmarshal([]byte(text), &value)
	return
}

func is[T any](value any) bool { _, ok := value.(T); return ok }

func kind[T any](value any) string {
	switch value.(type) {
	case T:
		return "one"
	case *T:
		return "pointer"
	case []T:
		return "list"
	case Pair[string, T]:
		return "pair"
	}
	return "other"
}

func paired[T any](value T) any { return Pair[string, T]{"k", value} }

func boxed[T any](value T) any {
	type box struct{ value T }
	return box{value}
}

func Containers() {
	var stack Stack[*item]
	stack.Push(&item{"a"})
	fmt.Println(stack.Pop())
	fmt.Println(stack.Pop())
	var tree *Tree[celsius]
	for _, degrees := range []celsius{3, 1.5, 2} {
		tree = tree.With(degrees)
	}
	tree.Walk(func(degrees celsius) { fmt.Print(degrees, " ") })
	fmt.Println(Pair[string, int]{"a", 1}, []Pair[int, item]{{1, item{"b"}}}, Set[string]{"c": {}})
}

func Constraints() {
	fmt.Println(sum(1, 2), sum[uint8](200, 100), sum[celsius](0.1, 0.2), mapped([]int{1, 2}, strconv.Itoa), parsed[counter]("7"))
	fmt.Println(decoded[Pair[string, []item]](`{"key":"a","value":[{"Name":"b"}]}`))
	fmt.Println(decoded[map[string]celsius](`{"a":1.5}`))
}

func TypeArguments() {
	fmt.Println(is[item](item{}), is[*item](&item{}), is[*item](item{}), is[[]item]([]item{}), is[int](counter(1)), is[fmt.Stringer](Pair[int, int]{}), is[any](nil))
	fmt.Println(kind[item](item{}), kind[item](&item{}), kind[celsius]([]celsius{}), kind[int](Pair[string, int]{}), kind[int](paired(1)), kind[item](paired(item{})), kind[int]("a"))
	fmt.Println(paired(1) == Pair[string, int]{"k", 1}, boxed(1) == boxed(1), boxed(1) == boxed(int8(1)))
}

func GenericNames() {
	fmt.Printf("%T %T %T %T\n", paired(true), paired(&item{}), Stack[[]celsius]{}, Pair[item, Pair[int, *item]]{})
	fmt.Printf("%#v %v %T\n", paired(uint16(1)), reflect.TypeFor[Stack[item]]().Name(), []error{})
}

func GenericLibrary() {
	var latest atomic.Pointer[item]
	latest.Store(&item{"a"})
	once := sync.OnceValue(func() item { fmt.Print("made "); return item{"b"} })
	fmt.Println(latest.Load(), once(), once(), cmp.Or(0, 2), min(1, 2.5), max("a", "b"))
}
