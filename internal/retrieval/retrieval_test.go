package retrieval

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"loupe/core/chat"
	"loupe/internal/userfiles"
)

// files is a file system that counts how often a file is read.
type files struct {
	fstest.MapFS
	reads int
}

func newFiles(texts map[string]string) *files {
	f := &files{MapFS: fstest.MapFS{}}
	for name, text := range texts {
		f.MapFS[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return f
}

func (f *files) ReadFile(name string) ([]byte, error) {
	f.reads++
	return f.MapFS.ReadFile(name)
}

func sources(t *testing.T, corpus Corpus, query string) string {
	t.Helper()
	found, err := corpus.Find(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, passage := range found.Passages {
		names = append(names, passage.Source)
	}
	return strings.Join(names, " ")
}

func TestRankingByWords(t *testing.T) {
	corpus := Corpus{Limit: 1, Files: newFiles(map[string]string{
		"common": "the the the the the the shop", "refund": "The refund policy lasts a month.",
		"long": "A parcel " + strings.Repeat("and so on ", 15), "short": "The parcel is late.",
		"sea": "海上的风很大", "shanghai": "上海的地铁很方便，支持ＮＦＣ付款", "cat": "我的猫喜欢鱼",
		"japanese": "東京でラーメンを食べました", "korean": "서울에서 지하철을 탔습니다", "russian": "Доставка завтра",
		"utf16": "\xff\xfek\x00i\x00w\x00i\x00", "bom": "\xef\xbb\xbfmango",
	})}
	for query, want := range map[string]string{
		"the REFUNDS": "refund", "policies": "refund", "parcel": "short", "zebra": "", "?!": "",
		"上海": "shanghai", "海上": "sea", "猫": "cat", "nfc": "shanghai", "ラーメン": "japanese", "지하철": "korean",
		"доставка": "russian", "kiwi": "utf16", "mango": "bom",
	} {
		if got := sources(t, corpus, query); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}

func TestAQuestionIsMatchedByItsTellingWords(t *testing.T) {
	corpus := Corpus{Files: newFiles(map[string]string{
		"chatter": "What is the time? What is the plan? It is what it is.", "warranty": "Warranty: 26 months.",
		"refunds": "Refunds take nine days.", "cafe": "Our Café opens at seven.", "resume": "Send a re\u0301sume\u0301.",
		"street": "Straße in Łódź", "greek": "Η οδός", "in": "Opt in here.", "out": "Opt out here.", "it": "Team: IT",
	})}
	for query, want := range map[string]string{
		"What is the warranty?": "warranty", "WHAT IS THE WARRANTY?": "warranty", "What is the zebra?": "", "warranties": "warranty",
		"How do I get refunded?": "refunds", "cafe": "cafe", "CAFÉS": "cafe", "opening": "cafe", "résumé": "resume", "resume": "resume",
		"strasse": "street", "lodz": "street", "ΟΔΟΣ": "greek", "opt out": "out in", "opt in": "in out",
		"what is": "chatter", "Who works in IT?": "it chatter",
	} {
		if got := sources(t, corpus, query); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}

func TestAccentsAreThoseThatUnicodeKnows(t *testing.T) {
	for _, block := range [][2]rune{{0xC0, 0x24F}, {0x386, 0x4FF}, {0x1E00, 0x1EF9}} {
		for r := block[0]; r <= block[1]; r++ {
			letter := strings.ToLower(string(r))
			if whole, parts := withoutAccents(letter), withoutAccents(norm.NFD.String(letter)); unicode.IsLetter(r) && r != 'ϓ' && r != 'ϔ' && whole != parts {
				t.Errorf("%s gives %s, but in parts %s", letter, whole, parts)
			}
		}
	}
}

func FuzzEveryWordFindsItself(f *testing.F) {
	f.Add("Skies yyy ied eed's İ ǅ \u0301 ﬁ")
	f.Fuzz(func(t *testing.T, text string) {
		corpus := Corpus{Passages: []Passage{{Source: "a", Text: text}}, Limit: 1}
		for word := range words(text) {
			if len(text) < minPassageBytes && sources(t, corpus, word) != "a" {
				t.Errorf("%q is not found in %q", word, text)
			}
		}
	})
}

func TestPaths(t *testing.T) {
	all := newFiles(map[string]string{"a": "x", "docs/b": "x", "docs/deep/c": "x"})
	for paths, want := range map[string]string{
		"": "a docs/b docs/deep/c", "/": "a docs/b docs/deep/c", "./a": "a", "/docs/deep/ docs": "docs/deep/c docs/b",
	} {
		if got := sources(t, Corpus{Files: all, Paths: strings.Fields(paths)}, "x"); got != want {
			t.Errorf("%q: got %q, want %q", paths, got, want)
		}
	}
}

func TestUnreadableFiles(t *testing.T) {
	all := newFiles(map[string]string{"good": "x", "bad/image": "PNG\x00", "bad/latin": "caf\xe9"})
	all.MapFS["bad/huge"] = &fstest.MapFile{Data: make([]byte, userfiles.MaxBytes+1)}
	all.MapFS["bad/pipe"] = &fstest.MapFile{Mode: fs.ModeNamedPipe}
	for path, cause := range map[string]string{
		"bad/image": "binary", "bad/latin": "not UTF-8", "bad/huge": "50 MB", "bad/pipe": "not a regular file",
		"gone": "does not exist", "../good": "cannot be searched", "bad": "no file can be searched",
	} {
		_, err := Corpus{Files: all, Paths: []string{path}}.Find(t.Context(), "x")
		if message := fmt.Sprint(err); !strings.Contains(message, path) || !strings.Contains(message, cause) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestCacheFollowsTheFiles(t *testing.T) {
	all, cache := newFiles(map[string]string{"a": "old", "b": "old"}), &Cache{}
	expect := func(paths []string, query, want string, reads int) {
		t.Helper()
		if got := sources(t, Corpus{Files: all, Paths: paths, Cache: cache}, query); got != want || all.reads != reads {
			t.Errorf("got %q after %d reads, want %q after %d", got, all.reads, want, reads)
		}
	}
	expect(nil, "old", "a b", 2)
	expect([]string{"a"}, "old", "a", 2)
	all.MapFS["a"] = &fstest.MapFile{Data: []byte("new"), ModTime: time.Unix(1, 0)}
	expect(nil, "old", "b", 3)
	delete(all.MapFS, "b")
	expect(nil, "new", "a", 3)
	if len(cache.files) != 1 {
		t.Errorf("the cache holds %d files", len(cache.files))
	}
}

// petEmbedder knows that a puppy is a dog.
type petEmbedder struct {
	id      string
	batches []int
	failAt  int
}

func (e *petEmbedder) Info() chat.ModelInfo { return chat.ModelInfo{ID: e.id} }

func (e *petEmbedder) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	if e.batches = append(e.batches, len(texts)); len(e.batches) == e.failAt {
		return nil, errors.New("overloaded")
	}
	for _, text := range texts {
		vectors = append(vectors, []float32{float32(strings.Count(text, "dog") + strings.Count(text, "puppy")), 1})
	}
	return vectors, nil
}

func TestRankingByMeaning(t *testing.T) {
	texts := map[string]string{"pet": "a dog"}
	for i := range batchSize + 7 {
		texts[fmt.Sprint(i)] = "a stone"
	}
	first, second := &petEmbedder{id: "first", failAt: 2}, &petEmbedder{id: "second"}
	corpus := Corpus{Files: newFiles(texts), Embedder: first, Limit: 1, Cache: &Cache{}}
	if _, err := corpus.Find(t.Context(), "dog"); fmt.Sprint(err) != "the embedding model first failed: overloaded" {
		t.Errorf("got %v", err)
	}
	for _, corpus.Embedder = range []Embedder{first, second, first} {
		if got := sources(t, corpus, "puppy"); got != "pet" {
			t.Errorf("got %q", got)
		}
	}
	if !slices.Equal(first.batches, []int{batchSize, 8, 8, 1, 1}) || !slices.Equal(second.batches, []int{batchSize, 8, 1}) {
		t.Errorf("the batches were %v and %v", first.batches, second.batches)
	}
}

func TestTermsWithOneHashAreToldApart(t *testing.T) {
	if hash("costarring") != hash("liquid") {
		t.Fatal("the two words no longer collide")
	}
	if got := sources(t, Corpus{Files: newFiles(map[string]string{"film": "costarring", "water": "liquid"})}, "liquid"); got != "water" {
		t.Errorf("got %q", got)
	}
}

func TestGivenPassagesAreIndexedOnceWithProgress(t *testing.T) {
	var reports []int
	corpus := Corpus{
		Passages: []Passage{{Source: "web", Place: "page 2", Text: strings.Repeat("flour ", progressBytes/4) + "heron"}},
		Cache:    &Cache{},
		Progress: func(_ string, done, total int) { reports = append(reports, done*10/total) },
	}
	for range 2 {
		findings, err := corpus.Find(t.Context(), "heron")
		if found := findings.Passages; err != nil || len(found) != 1 || found[0].Place != "page 2" || found[0].Line != 0 || len(found[0].Text) > maxPassageBytes {
			t.Fatalf("got %+v, %v", found, err)
		}
	}
	if !slices.Equal(reports, []int{6, 10}) {
		t.Errorf("the reports were at %v tenths", reports)
	}
}
