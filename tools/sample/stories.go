package sample

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"
)

// today is the present of the sample data. It is fixed, so that a whole class sees the same results.
var today = time.Date(2030, time.January, 31, 0, 0, 0, 0, time.UTC)

type story struct{ topic, title, summary string }

// stories serve as web pages, as news and as Hacker News items.
var stories = []story{
	{"technology", "Tiny language model learns to say it does not know", "The Exampleton AI lab taught a model to call a search tool instead of guessing, and wrong answers fell by half."},
	{"environment", "Exampleton runs for a week on solar and wind energy", "Batteries in the old tram depot carried the town through two calm nights, a first for its climate plan."},
	{"technology", "A database that fits in a teapot", "TeapotDB is open source software of 900 lines, written in Go with bindings for Python."},
	{"science", "Space probe finds ice on the moon Placeholder II", "The science team says that the ice lies a metre below the dust of the north crater."},
	{"finance", "Widget stocks lift the market to a record", "Shares of Example Widgets rose 4% after earnings, and the Sample 50 index closed at its highest price."},
	{"technology", "Quantum computer counts to twelve", "The research machine kept its qubits stable for a whole second, twice its earlier record."},
	{"weather", "Rain and mild weather expected in Exampleton", "The forecast for the week is 14 degrees with showers, clearing by the weekend."},
	{"technology", "What we learned from giving an agent twenty tools", "Clear names and short descriptions mattered more to the LLM than the number of tools."},
	{"travel", "Night train links Exampleton and Mockford", "Travel between the two cities now takes eight hours, with breakfast served on board."},
	{"sports", "Mockford wins the football cup on penalties", "The final was the longest match in the history of the sport's smallest league."},
	{"health", "Study links a daily walk to better sleep", "A health survey of 400 Mockford residents found that walkers slept 20 minutes longer."},
	{"food", "Robot bakery publishes its bread recipe", "The food technology startup says that the secret is a slow rise and a clean sensor."},
}

func (s story) headline() string { return "[Sample] " + s.title }

func storyURL(index int) string { return fmt.Sprintf("%s/stories/%d", Origin, index+1) }

func storyTime(index int) time.Time { return today.Add(-time.Duration(index) * 5 * time.Hour) }

// topicScore is worth a long word, so that "tech news" finds stories that say neither.
const topicScore = 12

// search puts first the stories on the query's topic or with most of its words. The others
// follow, so that a lesson goes on whatever the class asks.
func search(path string, request []byte) object {
	if gjson.GetBytes(request, "page").Int() > 1 {
		return object{}
	}
	words := strings.FieldsFunc(strings.ToLower(gjson.GetBytes(request, "q").Str), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`.,?!"`, r)
	})
	var results []object
	for i, s := range stories {
		text, shared := " "+strings.ToLower(s.title+" "+s.summary), 0
		for _, word := range words {
			if len(word) > 3 && strings.HasPrefix(s.topic, word) {
				shared += topicScore
			}
			if strings.Contains(text, " "+word) {
				shared += len(word) // long words say more
			}
		}
		results = append(results, object{
			"title": s.headline(), "snippet": s.summary, "link": storyURL(i), "score": shared,
			"source": "The Sample Gazette", "date": storyTime(i).Format(time.DateOnly),
		})
	}
	slices.SortStableFunc(results, func(a, b object) int { return b["score"].(int) - a["score"].(int) })
	if path == "/news" {
		return object{"news": results}
	}
	return object{"organic": results}
}

// hackerNews answers as the real API does: with null for an unknown item.
func hackerNews(path string) (answer any, found bool) {
	ids := make([]int, len(stories))
	for i := range ids {
		ids[i] = i + 1
	}
	kind, name, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(path, "/v0/"), ".json"), "/")
	switch kind {
	case "topstories", "newstories", "beststories", "askstories", "showstories", "jobstories":
		return ids, true
	case "maxitem":
		return len(stories), true
	case "user":
		return object{"id": name, "karma": 1234, "about": "[Sample] An invented profile.", "created": today.AddDate(-3, 0, 0).Unix(), "submitted": ids[:3]}, true
	case "item":
		id, _ := strconv.Atoi(name)
		i := slices.Index(ids, id)
		if i < 0 {
			return nil, true
		}
		return object{
			"id": id, "type": "story", "by": "sample_user_" + name, "title": stories[i].headline(), "url": storyURL(i),
			"score": 480 - 35*i, "descendants": 120 - 9*i, "time": storyTime(i).Unix(),
		}, true
	}
	return nil, false
}
