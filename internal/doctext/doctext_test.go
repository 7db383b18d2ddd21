package doctext

import (
	"maps"
	"strings"
	"testing"
	"unicode/utf8"
)

type described = map[string]string

var cityAndDays = described{"city": "Where.", "days": "How long."}

// Each of these says "Forecast." and describes city and days.
var spellings = map[string]string{
	"google":                   "Forecast.\n\n    Args:\n        city: Where.\n        days: How long.\n    ",
	"google typed":             "Forecast.\n\nArgs:\n  city (str): Where.\n  days (dict[str, tuple(int, int)], optional): How long.",
	"google with all sections": "Forecast.\n\nArgs:\n  city: Where.\n  days: How long.\n\nReturns:\n  str: Sky.\n\nRaises:\n  KeyError: No.\n\nExamples:\n  >>> f()\n\n  >>> g()",
	"google without blanks":    "\n  Forecast.\n  Args:\n    city: Where.\n    days: How\n      long.\n  Returns:\n    Sky.\n",
	"text on the next line":    "Forecast.\n\nArgs:\n  city (str):\n    Where.\n  days:\n    How\n\n    long.",
	"keyword args":             "Forecast.\n\nArgs:\n  city: Where.\n\nKeyword Args:\n  days: How long.",
	"go doc":                   "Forecast.\n\nArgs:\n\n\tcity: Where.\n\tdays: How long.\n",
	"go doc list":              "Forecast.\n\n# Parameters\n\n  - city: Where.\n  - days: How long.\n",
	"go order":                 "Forecast.\n\nParams:\n  city string: Where.\n  days []int64 - How long.",
	"windows line ends":        "Forecast.\r\n\r\nArgs:\r\n  city: Where.\r\n  days: How long.\r\n",
	"dashes":                   "Forecast.\n\nArguments:\n  city - Where.\n  days – How long.",
	"pep 257":                  "Forecast.\n\nKeyword arguments:\ncity -- Where.\ndays -- How long.",
	"braced types":             "Forecast.\n\nArguments:\n  city {str} -- Where.\n  days [int]: How long.",
	"type after the colon":     "Forecast.\n\nArgs:\n  city: (str) Where.\n  days: int - How long.",
	"markdown":                 "Forecast.\n\n**Parameters:**\n- `city` (str): Where.\n* **days**: How long.\n\n**Returns:** Sky.",
	"numbered":                 "Forecast.\n\nInputs:\n1. city: Where.\n2) days: How long.",
	"unindented and spaced":    "Forecast.\n\nArgs:\ncity: Where.\n\ndays: How long.\n\nreturns:\nSky.",
	"first entry inline":       "Forecast.\n\nArgs: city: Where.\n      days: How long.",
	"heading with a remark":    "Forecast.\n\nARGS (all needed):\n  city: Where.\n  days: How long.\n\nReturns (str): Sky.\n\nExample 1:\n  f()",
	"stars":                    "Forecast.\n\nArgs:\n  *city: Where.\n  **days: How long.",
	"fenced example":           "Forecast.\n\nExample:\n```\nf()\n\ng()\n```\n\nArgs:\n  city: Where.\n  days: How long.",
	"bare doctest":             "Forecast.\n\n>>> f()\n'sun'\n\nArgs:\n  city: Where.\n  days: How long.",
	"chinese":                  "Forecast.\n\n参数：\n    city：Where.\n    days（int）：How long.\n\n返回：\n    Sky.",
	"numpy":                    "Forecast.\n\nParameters\n----------\ncity : {'a', 'b'}, default 'a'\n    Where.\ndays : list of int, optional\n    How\n    long.\n\nReturns\n-------\nsky : str\n    Sky.",
	"numpy loose":              "Forecast.\n\nParameters:\n---\ncity: Place\n    Where.\n\ndays\n    How long.",
	"numpy on one line":        "Forecast.\n\nParameters\n----------\ncity : Where.\ndays : int - How long.",
	"numpy under google":       "Forecast.\n\nParameters:\n  city : geo.Place\n    Where.\n  days : int\n    How long.",
	"numpy other parameters":   "Forecast.\n\nParameters\n----------\ncity : str\n    Where.\n\nOther Parameters\n----------------\ndays : int\n    How long.",
	"sphinx":                   "Forecast.\n\n:param city: Where.\n:type city: str\n:param days: How\n    long.\n:returns: Sky.\n:rtype: str\n:raises KeyError: No.",
	"sphinx typed":             "Forecast.\n:param str city: Where.\n:param list[int] days: How long.",
	"sphinx wordy types":       "Forecast.\n:param str or None city: Where.\n:keyword dict(str, int) days: How long.",
	"sphinx unions":            "Forecast.\n:param Dict[str, Any] city: Where.\n:param int | None days: How long.",
	"sphinx near misses":       "Forecast.\n\n:param: city: Where.\n:param days (int): How long.\n:Returns: Sky.\n:Example:\n\n>>> f()",
	"sphinx paragraphs":        "Forecast.\n\n:param city:\n    Where.\n\n:param days: How\n\n    long.",
	"sphinx consolidated":      "Forecast.\n\n:Parameters:\n  - `city`: Where.\n  - `days`: How long.",
	"epydoc":                   "Forecast.\n\n@param city: Where.\n@type city: str\n@keyword int days: How long.\n@return: Sky.",
	"javadoc":                  "Forecast.\n\n@param city Where.\n@param {int} days - How long.\n@returns Sky.",
	"doxygen":                  "Forecast.\n\n\\param city Where.\n\\param days How long.\n\\return Sky.",
}

func TestDocSpellings(t *testing.T) {
	for name, text := range spellings {
		t.Run(name, func(t *testing.T) { checkDoc(t, text, "Forecast.", cityAndDays) })
	}
}

func TestDocText(t *testing.T) {
	for _, c := range []struct {
		name, text, description string
		params                  described
	}{
		{"nothing", "", "", nil},
		{"only parameters", "\n    Args:\n        x: Ex.\n    ", "", described{"x": "Ex."}},
		{"paragraphs stay", "One.\n\n\n    Two:\n      - a\n    ", "One.\n\nTwo:\n  - a", nil},
		{"prose after a section", "Do.\n\nArgs:\n  x: Ex.\n\nWarning:\n  Hot.\n\nAsk first.", "Do.\n\nWarning:\n  Hot.\n\nAsk first.", described{"x": "Ex."}},
		{"a note right after a section", "Do.\nReturns: a thing.\nNote: slow.", "Do.\nNote: slow.", nil},
		{"prose after numpy", "Do.\n\nParameters\n----------\nx : int\n    Ex.\n\nAsk the owner first.", "Do.\n\nAsk the owner first.", described{"x": "Ex."}},
		{"prose after sphinx", "Do.\n\n:param x: Ex.\n\nAsk first.", "Do.\n\nAsk first.", described{"x": "Ex."}},
		{"a sentence that starts like a heading", "Returns the time.\nExample code is not run.", "Returns the time.\nExample code is not run.", nil},
		{"a wrapped sentence", "Takes a unit, for\nexample: km. It has no other\narguments", "Takes a unit, for\nexample: km. It has no other\narguments", nil},
		{"a role is not a field", "Do.\n\n:class:`Thing` is made.", "Do.\n\n:class:`Thing` is made.", nil},
		{"shared line", "Parameters\n----------\nx, y : int\n    Place.", "", described{"x": "Place.", "y": "Place."}},
		{"type alone", "Parameters\n----------\nx : array_like\ny : int\n    Why.", "", described{"y": "Why."}},
		{"empty entries", "Args:\n  x (str):\n  y:", "", nil},
		{"colons in the text", "Args:\n  url: Such as https://a.example, format: RFC.\n    port: not an entry.", "", described{"url": "Such as https://a.example, format: RFC. port: not an entry."}},
		{"colons in a field", ":param x: Format: ISO.\n:param y - Unit: km.\n@param z Unit: kg.", "", described{"x": "Format: ISO.", "y": "Unit: km.", "z": "Unit: kg."}},
		{"names like headings", "Args:\n  example: One.\n  returns: Two.\n  args: Three.", "", described{"example": "One.", "returns": "Two.", "args": "Three."}},
		{"names with punctuation", "Args:\n  opts: All.\n  opts.limit: One.\n  user-id: Who.", "", described{"opts": "All.", "opts.limit": "One.", "user-id": "Who."}},
		{"a list of choices", "Args:\n  mode: One of:\n    - fast: quick\n    - slow", "", described{"mode": "One of:\n- fast: quick\n- slow"}},
		{"brackets that are not a type", "Args:\n  x: (roughly) the size.", "", described{"x": "(roughly) the size."}},
	} {
		t.Run(c.name, func(t *testing.T) { checkDoc(t, c.text, c.description, c.params) })
	}
}

func checkDoc(t *testing.T, text, description string, params described) {
	t.Helper()
	doc := Parse(text)
	maps.DeleteFunc(doc.Params, func(_, text string) bool { return text == "" })
	if doc.Description != description || !maps.Equal(doc.Params, params) {
		t.Errorf("got %q %q\nwant %q %q", doc.Description, doc.Params, description, params)
	}
}

func FuzzDocText(f *testing.F) {
	for _, text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc := Parse(text)
		for line := range strings.Lines(doc.Description) {
			if !strings.Contains(text, strings.TrimSpace(line)) {
				t.Errorf("the line %q was made up", line)
			}
		}
		for name, description := range doc.Params {
			if !strings.Contains(text, name) || utf8.ValidString(text) && !utf8.ValidString(description) {
				t.Errorf("the entry %q: %q was made up", name, description)
			}
		}
	})
}
