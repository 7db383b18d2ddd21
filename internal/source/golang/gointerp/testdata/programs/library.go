package main

import (
	"bufio"
	"cmp"
	"container/heap"
	"crypto/sha256"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"sort"
	"strings"
	"text/tabwriter"
	"text/template"
	"time"
)

type Money int

func (m Money) MarshalJSON() ([]byte, error) { return json.Marshal(fmt.Sprint(int(m), " kr")) }
func (m *Money) UnmarshalJSON(data []byte) error {
	_, err := fmt.Sscanf(string(data), `"%d kr"`, (*int)(m))
	return err
}

type size struct{ letter string }

func (s size) MarshalText() ([]byte, error)     { return []byte(strings.ToUpper(s.letter)), nil }
func (s *size) UnmarshalText(text []byte) error { s.letter = strings.ToLower(string(text)); return nil }

type audit struct {
	By string    `json:"by,omitempty"`
	At time.Time `json:"at,omitzero"`
}

type Order struct {
	audit
	ID     int64          `json:"id,string"`
	Price  Money          `json:"price"`
	Sizes  map[size]Money `json:"sizes"`
	Parts  []*Order       `json:"parts,omitempty"`
	Extra  any            `json:"extra"`
	hidden int
}

func (o Order) Label(prefix string) string { return fmt.Sprint(prefix, o.ID) }

type tagged struct{ Order }

func (t tagged) MarshalJSON() ([]byte, error) {
	type plain Order
	return json.Marshal(struct {
		Kind string `json:"kind"`
		plain
	}{"order", plain(t.Order)})
}

func Encodings() {
	var order Order
	err := json.Unmarshal([]byte(`{"by":"Ann","id":"9007199254740993","price":"5 kr","sizes":{"S":"1 kr"},"parts":[{"price":"2 kr"}],"extra":[1,{"a":null}]}`), &order)
	fmt.Println(order.audit.By, order.ID, order.Price, order.Sizes, order.Parts[0].Price, order.Extra, err)
	data, err := json.Marshal([]any{order, &tagged{order}, struct{ time.Time }{}})
	fmt.Println(string(data), err, json.Unmarshal([]byte(`{"by":1}`), &order))
	type Book struct {
		Year  int      `xml:"year,attr"`
		Title []string `xml:"title"`
	}
	data, err = xml.Marshal(Book{1999, []string{"<a>"}})
	fmt.Println(string(data), err)
	fmt.Println(csv.NewReader(strings.NewReader("a,\"b,c\"\n1,2")).ReadAll())
}

type queue []int

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i] < q[j] }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(value any)    { *q = append(*q, value.(int)) }
func (q *queue) Pop() (last any)   { last, *q = (*q)[len(*q)-1], (*q)[:len(*q)-1]; return }

func Sorting() {
	q := &queue{5, 2, 8}
	heap.Init(q)
	heap.Push(q, 1)
	fmt.Println(heap.Pop(q), heap.Pop(q))
	sort.Sort(sort.Reverse(q))
	orders := []Order{{ID: 1, Price: 7}, {ID: 2, Price: 3}, {ID: 3, Price: 7}}
	slices.SortFunc(orders, func(a, b Order) int { return cmp.Or(cmp.Compare(b.Price, a.Price), cmp.Compare(b.ID, a.ID)) })
	fmt.Println(*q, orders[0].ID, slices.IndexFunc(orders, func(o Order) bool { return o.ID == 2 }))
	sort.SliceStable(orders, func(i, j int) bool { return orders[i].Price < orders[j].Price })
	stock := map[string]int{"b": 2, "a": 1, "c": 3}
	other := maps.Clone(stock)
	maps.DeleteFunc(other, func(_ string, n int) bool { return n > 1 })
	fmt.Println(orders[0].ID, slices.Sorted(maps.Keys(stock)), other, maps.Equal(stock, other), slices.Max(*q))
	list := slices.Insert(make([]int, 2, 9), 1, 4, 4, 5)
	fmt.Println(slices.Compact(slices.Clone(list)), slices.Concat(list, list[:1]), slices.Contains(list, 5), slices.Repeat(list[:2], 2))
	fmt.Println(slices.Replace(list, 0, 2, list[2:]...), slices.Delete([]string{"a", "b"}, 0, 1))
	fmt.Println(slices.BinarySearch([]Money{1, 3}, 2))
}

func Text() {
	words := regexp.MustCompile(`(?P<word>\pL+)-(\d+)`)
	fmt.Println(words.FindAllStringSubmatch("blå-1 b-22", -1), words.ReplaceAllStringFunc("a-1 b", strings.ToUpper), words.ReplaceAllString("a-1", "$2 ${word}"))
	for lines := bufio.NewScanner(strings.NewReader("a b\nc")); lines.Scan(); {
		for word := range strings.FieldsSeq(lines.Text()) {
			fmt.Printf("%.2x ", sha256.Sum256([]byte(word)))
		}
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 1, '.', 0)
	page := template.Must(template.New("").Funcs(template.FuncMap{"twice": func(m Money) Money { return 2 * m }}).Parse("{{range .}}{{.Label \"#\"}}\t{{twice .Price}}\n{{end}}"))
	fmt.Println(page.Execute(table, []Order{{ID: 100, Price: 1}, {ID: 2, Price: 4}}), table.Flush())
}

func Times() {
	oslo, err := time.LoadLocation("Europe/Oslo")
	at := time.Date(2026, time.March, 28, 12, 0, 0, 0, oslo)
	later := at.AddDate(0, 0, 1)
	fmt.Println(later.UTC().Format(time.RFC1123), later.Sub(at), at.Weekday(), at.Month()+1, at.Unix(), 90*time.Minute/4, err)
	fmt.Println(time.Parse(time.DateOnly, "2026-02-30"))
}
