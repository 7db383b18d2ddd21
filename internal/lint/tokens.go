package lint

import "unicode"

type runeClass int

const (
	mark runeClass = iota
	space
	digit
	latin
	otherLetter
	ideograph
)

func classOf(r rune) runeClass {
	switch {
	case r == ' ':
		return space
	case unicode.IsDigit(r):
		return digit
	case !unicode.IsLetter(r) && !unicode.IsMark(r):
		return mark
	case r <= unicode.MaxASCII:
		return latin
	case r >= '\u2E80': // Chinese, Japanese and Korean begin here
		return ideograph
	}
	return otherLetter
}

// Tokens estimates what a tokenizer makes of a function's JSON, with no
// vocabulary: it prices each run of letters, digits or marks by its length. The
// prices were fitted to o200k_base, and docs/schemas.md gives the error.
func Tokens(functionJSON string) int {
	total, length, class := 0.0, 0, space
	for _, r := range functionJSON + " " {
		next := classOf(r)
		if next != class {
			total, length = total+price(class, float64(length), next), 0
		}
		class = next
		length++
	}
	return int(total + 0.5)
}

func price(class runeClass, length float64, next runeClass) float64 {
	switch class {
	case latin:
		return 1 + max(0, length-8)/8
	case otherLetter:
		return length / 3.5
	case ideograph:
		return length * 0.75
	case digit:
		return 1 + (length-1)/3
	case mark:
		if length == 1 && next == latin { // as in _id, which is often one token
			return 0.2
		}
		return max(1, length/3.6)
	}
	return min(length-1, 1) // one space joins the word after it
}
