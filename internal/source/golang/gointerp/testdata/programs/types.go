package main

import (
	"bytes"
	"fmt"
	"io"
	"net/url"
	"reflect"
	"strings"
	"sync"
	"time"
)

type (
	ints    []int
	object  map[string]any
	point   struct{ X, Y int }
	handler func() string
	digest  [2]byte
)

func (h handler) String() string { return h() }

func classify(value any) string {
	switch value := value.(type) {
	case nil:
		return "nil"
	case int, int64:
		return fmt.Sprintf("whole %T", value)
	case []int:
		return fmt.Sprint("slice ", len(value))
	case ints:
		return fmt.Sprint("ints ", len(value))
	case object:
		return "object"
	case map[string]any:
		return "map"
	case map[string][]string:
		return "lists"
	case point:
		return "point"
	case [2]byte:
		return "array"
	case func() string:
		return "func"
	case <-chan int:
		return "receiver"
	case error:
		return "error"
	case fmt.Stringer:
		return "stringer " + value.String()
	default:
		return fmt.Sprintf("other %T", value)
	}
}

func TypeSwitches() {
	word := func() string { return "word" }
	for _, value := range []any{
		nil, 1, int64(1), int8(1), []int{1}, ints{1}, object{}, map[string]any{}, url.Values{}, point{}, &point{}, struct{ X, Y int }{},
		digest{}, [2]byte{}, word, handler(word), make(chan int), io.EOF, time.Second,
	} {
		fmt.Println(classify(value))
	}
}

func Assertions() {
	var decoded any = map[string]any{"a": 1}
	_, named := decoded.(object)
	_, plain := decoded.(map[string]any)
	_, unnamed := any(ints{}).([]int)
	fmt.Println(named, plain, unnamed, any(point{}) == any(struct{ X, Y int }{}), any(digest{}) == any([2]byte{}), any(1) == any(1.0))
	for _, wrong := range []func(){
		func() { _ = decoded.(object) },
		func() { _ = decoded.(string) },
		func() { _ = any(nil).(int) },
	} {
		func() {
			defer func() { fmt.Println(recover()) }()
			wrong()
		}()
	}
}

type animal struct{ name string }

func (a animal) Name() string        { return a.name }
func (a *animal) Rename(name string) { a.name = name }
func (a animal) String() string      { return "animal " + a.name }
func (a animal) sound() string       { return "…" }

type dog struct {
	tricks int
	animal
}

func (d dog) sound() string { return "woof" }

type kennel struct {
	sync.Mutex
	*dog
	io.Writer
}

type renamer interface {
	Name() string
	Rename(string)
}

type shouter struct{ io.Reader }

func (s shouter) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	copy(p, bytes.ToUpper(p[:n]))
	return n, err
}

func Embedding() {
	d := dog{1, animal{"Rex"}}
	_, byValue := any(d).(renamer)
	_, byPointer := any(&d).(renamer)
	bound, unbound := d.Name, (*dog).Rename
	unbound(&d, "Max")
	fmt.Println(byValue, byPointer, bound(), d.Name(), d, &d, d.animal.sound(), interface{ sound() string }(d).sound())
	var out strings.Builder
	k := &kennel{dog: &d, Writer: &out}
	var lock sync.Locker = k
	lock.Lock()
	renamer(k).Rename("Bo")
	fmt.Fprint(k, k.TryLock(), k.sound(), d)
	loud, err := io.ReadAll(shouter{strings.NewReader("quiet")})
	fmt.Println(out.String(), string(loud), err, struct{ time.Duration }{time.Minute}, struct{ animal }{animal{"Al"}})
}

func Values() {
	a := [2]point{{1, 2}}
	b, view := a, a[:]
	b[0].X, view[1].Y = 9, 7
	for i, p := range a {
		a[1].X, p.Y = 5, 0
		fmt.Print(i, p, " ")
	}
	list := make([]int, 2, 3)
	first, second := append(list, 1), append(list, 2)
	seen := map[point]int{{1, 2}: 1}
	seen[a[0]]++
	var boxed any = a[0]
	a[0].X = 100
	fmt.Println(a, b, first, second, seen, boxed, a == b, list[:1:2], cap(append([]int{1, 2}, 3)), [2]int(first), *new(4))
	clear(first)
	copy(second, []int{8})
	fmt.Println(first, []rune("é世"), string(rune(19990)), "é"[0], append([]byte("a"), "bc"...), []int(nil) == nil, []byte("") == nil)
	for i, r := range "a\xffé" {
		fmt.Print(i, r, " ")
	}
}

type weekday int

func (d weekday) String() string { return [...]string{"Mon", "Tue"}[d] }

type secret string

func (secret) Format(state fmt.State, verb rune) { fmt.Fprintf(state, "<%c>", verb) }

type account struct {
	Owner *animal
	Day   weekday
	day   weekday
	Tags  map[weekday]secret
	Any   any
	Err   error
}

func Verbs() {
	a := account{nil, 1, 1, map[weekday]secret{1: "a", 0: "b"}, point{1, 2}, io.EOF}
	fmt.Printf("%v %+v %T %T\n", a, &a, a, &a.Tags)
	fmt.Printf("%#v %#v %#v %#v\n", point{1, 2}, ints{1}, object{"a": []point{{}}}, struct{ a, B int }{})
	fmt.Printf("%v %d %s %q %5v|%-5d|%x %v\n", a.Day, a.Day, a.Day, a.Day, a.Day, a.Day, a.Day, weekday(5))
	fmt.Printf("%8.3f %e %g %08b %c %U %t %X %v %v\n", 3.14159, 1e6, float32(0.1), 5, 'é', '世', true, "hi", 1e21, 2i)
	type local struct{ N int }
	fmt.Printf("%T %T %T %v\n", local{}, handler(nil), classify, []fmt.Stringer{a.Day, &dog{}, nil})
}

func Reflection() {
	t := reflect.TypeOf(&dog{})
	fmt.Println(t, t.Elem().Name(), t.Elem().Kind(), t.NumMethod(), t.Elem().NumMethod(), t.Method(0).Name, t.Implements(reflect.TypeFor[renamer]()))
	d := &dog{}
	reflect.ValueOf(d).MethodByName("Rename").Call([]reflect.Value{reflect.ValueOf("Io")})
	fmt.Println(d, reflect.DeepEqual(d, &dog{animal: animal{"Io"}}), reflect.DeepEqual(ints{}, []int{}), t.Elem().Field(1).Anonymous)
}
