package service

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/schema"
	"loupe/internal/jsonutil"
)

// Difference is one way in which a framework's function differs from Loupe's.
type Difference struct {
	// Text is a sentence whose subject is the framework.
	Text string `json:"text"`
	// Pointers are the JSON Pointers of what to mark in the framework's function. What it leaves out has none.
	Pointers []string `json:"pointers,omitempty"`
}

// differ collects the places of each kind of difference, so that a kind makes one sentence.
type differ struct {
	ours, theirs gjson.Result
	kinds        []*kindOfDifference
}

type kindOfDifference struct {
	// wording has %s for the list of subjects.
	wording            string
	subjects, pointers []string
}

func differences(ours, theirs schema.Function) (found []Difference) {
	d := differ{ours: gjson.ParseBytes(ours.Parameters), theirs: gjson.ParseBytes(theirs.Parameters)}
	if ours.Name != theirs.Name {
		d.note("Names the tool %s.", theirs.Name, "/name")
	}
	switch ourText, theirText := squash(ours.Description), squash(theirs.Description); {
	case ourText == theirText:
	case theirText == "":
		d.note("Sends no %s.", "description", "")
	case ourText == "":
		d.note("Makes up a %s.", "description", "/description")
	case strings.HasPrefix(theirText, ourText):
		rest, _, _ := strings.Cut(strings.TrimSpace(theirText[len(ourText):]), " ")
		d.note("Keeps the docstring’s “%s” part in the description.", rest, "/description")
	case strings.HasPrefix(ourText, theirText):
		d.note("Sends only the start of the %s.", "description", "/description")
	default:
		d.note("Words the %s differently.", "description", "/description")
	}
	if theirs.Strict && !ours.Strict {
		d.note("Asks for %s mode, in which the endpoint holds the model to the schema.", "strict", "/strict")
	}
	d.compare(d.ours, d.theirs, "", "/parameters", 0)
	for _, kind := range d.kinds {
		found = append(found, Difference{strings.Replace(kind.wording, "%s", listed(kind.subjects), 1), kind.pointers})
	}
	return found
}

func (d *differ) note(wording, subject, pointer string) {
	at := slices.IndexFunc(d.kinds, func(kind *kindOfDifference) bool { return kind.wording == wording })
	if at < 0 {
		at, d.kinds = len(d.kinds), append(d.kinds, &kindOfDifference{wording: wording})
	}
	kind := d.kinds[at]
	if kind.subjects = append(kind.subjects, subject); pointer != "" {
		kind.pointers = append(kind.pointers, pointer)
	}
}

// deepestCompared ends the walk through a type that refers to itself.
const deepestCompared = 8

// compare takes the two schemas of the parameter or field at path, which is "" for the whole.
func (d *differ) compare(ours, theirs gjson.Result, path, pointer string, depth int) {
	subject := cmp.Or(path, "the schema")
	ourKeys, theirKeys := keywords(d.ours, ours, ""), keywords(d.theirs, theirs, pointer)
	if theirs.Get(`\$ref`).Exists() && !ours.Get(`\$ref`).Exists() {
		d.note("Refers to a definition for %s, which Loupe writes in place.", subject, pointer+"/$ref")
	}
	for _, key := range ourKeys {
		if !slices.Contains(structural, key.name) && !theirKeys.get(key.name).Exists() {
			d.note(wordingOf(key.name, "Does not describe %s.", "Leaves out the "+key.name+" of %s."), subject, "")
		}
	}
	for _, key := range theirKeys {
		switch our := ourKeys.get(key.name); {
		case key.name == "items" && our.Exists() && depth < deepestCompared:
			d.compare(our.Result, key.Result, "each of "+subject, key.pointer, depth+1)
		case slices.Contains(structural, key.name):
		case key.name == "additionalProperties" && key.Type == gjson.False && !our.Exists():
			d.note("Forbids further keys in %s.", cmp.Or(path, "the arguments"), key.pointer)
		case !our.Exists():
			d.note(wordingOf(key.name, "Adds a description to %s.", "Adds “"+key.name+"” to %s."), subject, key.pointer)
		case key.name == "type" && our.String() != key.String():
			d.note("Changes the type of %s.", fmt.Sprintf("%s (%s, not %s)", subject, key, our), key.pointer)
		case squash(canonical(our.Result)) != squash(canonical(key.Result)):
			d.note("Changes the "+key.name+" of %s.", subject, key.pointer)
		}
	}
	if depth < deepestCompared {
		d.compareProperties(ourKeys, theirKeys, path, depth)
	}
}

func (d *differ) compareProperties(ours, theirs keywordList, path string, depth int) {
	ourFields, theirFields := ours.get("properties").Map(), theirs.get("properties")
	nameOf := func(field string) string { return strings.TrimPrefix(path+"."+field, ".") }
	placeIn := func(keys keywordList, field string) int {
		return slices.IndexFunc(keys.get("required").Array(), func(name gjson.Result) bool { return name.Str == field })
	}
	for field := range ours.get("properties").ForEach {
		if !theirFields.Map()[field.Str].Exists() {
			d.note("Leaves out %s.", nameOf(field.Str), "")
		}
	}
	for field, their := range theirFields.ForEach {
		name, pointer := nameOf(field.Str), theirFields.pointer+"/"+escapePointer.Replace(field.Str)
		switch ourPlace, theirPlace := placeIn(ours, field.Str), placeIn(theirs, field.Str); {
		case !ourFields[field.Str].Exists():
			d.note("Adds %s.", name, pointer)
			continue
		case ourPlace < 0 && theirPlace >= 0:
			d.note("Makes %s required.", name, fmt.Sprint(theirs.get("required").pointer, "/", theirPlace))
		case ourPlace >= 0 && theirPlace < 0:
			d.note("Makes %s optional.", name, "")
		}
		d.compare(ourFields[field.Str], their, name, pointer, depth+1)
	}
}

// structural keywords are compared by what they lead to.
var structural = []string{"properties", "required", "$defs", "$ref", "anyOf"}

var escapePointer = strings.NewReplacer("~", "~0", "/", "~1")

type keyword struct {
	gjson.Result
	name, pointer string
}

type keywordList []keyword

func (l keywordList) get(name string) keyword {
	if at := slices.IndexFunc(l, func(k keyword) bool { return k.name == name }); at >= 0 {
		return l[at]
	}
	return keyword{}
}

// keywords lists a schema's own with those of its definition and its alternatives.
// However its types are spelled, they make one keyword, such as "string or null".
func keywords(root, node gjson.Result, pointer string) (list keywordList) {
	var types []string
	typeAt := pointer
	var add func(node gjson.Result, pointer string, depth int)
	add = func(node gjson.Result, pointer string, depth int) {
		for name, value := range node.ForEach {
			switch at := pointer + "/" + escapePointer.Replace(name.Str); {
			case depth > deepestCompared || name.Type != gjson.String:
			case name.Str == "$ref":
				add(root.Get(`\$defs`).Map()[strings.TrimPrefix(value.Str, "#/$defs/")], "/parameters"+strings.TrimPrefix(value.Str, "#"), depth+1)
			case name.Str == "anyOf":
				for i, part := range value.Array() {
					add(part, fmt.Sprint(at, "/", i), depth+1)
				}
				typeAt = at
			case name.Str == "type":
				for _, one := range value.Array() {
					types, typeAt = append(types, one.Str), at
				}
			case !list.get(name.Str).Exists():
				list = append(list, keyword{value, name.Str, at})
			}
		}
	}
	if add(node, pointer, 0); types != nil {
		slices.SortFunc(types, func(a, b string) int { return strings.Compare(nullLast(a), nullLast(b)) })
		list = append(list, keyword{gjson.ParseBytes(jsonutil.Must(strings.Join(slices.Compact(types), " or "))), "type", typeAt})
	}
	return list
}

func nullLast(kind string) string { return strings.Replace(kind, "null", "~", 1) }

func wordingOf(keyword, forDescription, otherwise string) string {
	if keyword == "description" {
		return forDescription
	}
	return otherwise
}

// canonical spells equal values alike, such as 1 and 1.0.
func canonical(value gjson.Result) string { return fmt.Sprint(value.Value()) }

func squash(text string) string { return strings.Join(strings.Fields(text), " ") }

func listed(names []string) string {
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return names[0]
}
