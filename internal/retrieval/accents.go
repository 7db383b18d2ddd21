package retrieval

import (
	"strings"
	"sync"
)

// plainLetters maps the small letters of Latin, Greek and Cyrillic to what people
// type for them on a keyboard that lacks them. A test holds it to package norm,
// whose tables are too large for the engine's download.
var plainLetters = sync.OnceValue(func() map[rune]string {
	letters := map[rune]string{}
	for plain, variants := range map[string]string{
		"a": "àáâãäåāăąǎǟǡǻȁȃȧḁạảấầẩẫậắằẳẵặ", "ae": "æǣǽ", "b": "ḃḅḇ", "c": "çćĉċčḉ", "d": "ďḋḍḏḑḓđð",
		"e": "èéêëēĕėęěȅȇȩḕḗḙḛḝẹẻẽếềểễệ", "f": "ḟ", "ff": "ﬀ", "ffi": "ﬃ", "ffl": "ﬄ", "fi": "ﬁ", "fl": "ﬂ",
		"g": "ĝğġģǧǵḡ", "h": "ĥȟḣḥḧḩḫẖħ", "i": "ìíîïĩīĭįǐȉȋḭḯỉịı", "j": "ĵǰ", "k": "ķǩḱḳḵ", "l": "ĺļľḷḹḻḽł",
		"m": "ḿṁṃ", "n": "ñńņňǹṅṇṉṋ", "o": "òóôõöōŏőơǒǫǭȍȏȫȭȯȱṍṏṑṓọỏốồổỗộớờởỡợøǿ", "oe": "œ", "p": "ṕṗ",
		"r": "ŕŗřȑȓṙṛṝṟ", "s": "ſśŝşšșṡṣṥṧṩẛ", "ss": "ß", "t": "ţťțṫṭṯṱẗ", "th": "þ",
		"u": "ùúûüũūŭůűųưǔǖǘǚǜȕȗṳṵṷṹṻụủứừửữự", "v": "ṽṿ", "w": "ŵẁẃẅẇẉẘ", "x": "ẋẍ", "y": "ýÿŷȳẏẙỳỵỷỹ",
		"z": "źżžẑẓẕ", "ʒ": "ǯ", "α": "ά", "ε": "έ", "η": "ή", "ι": "ΐίϊ", "ο": "ό", "σ": "ς", "υ": "ΰϋύ", "ω": "ώ",
		"а": "ӑӓ", "г": "ѓ", "е": "ѐёӗ", "ж": "ӂӝ", "з": "ӟ", "и": "йѝӣӥ", "к": "ќ", "о": "ӧ", "у": "ўӯӱӳ", "ч": "ӵ",
		"ы": "ӹ", "э": "ӭ", "і": "ї", "ѵ": "ѷ", "ә": "ӛ", "ө": "ӫ",
	} {
		for _, variant := range variants {
			letters[variant] = plain
		}
	}
	return letters
})

// withoutAccents takes a word in lower case, whose accents may be characters of their own.
func withoutAccents(word string) string {
	var text strings.Builder
	for _, r := range word {
		if plain, found := plainLetters()[r]; found {
			text.WriteString(plain)
		} else if r < '\u0300' || r > '\u036f' {
			text.WriteRune(r)
		}
	}
	return text.String()
}
