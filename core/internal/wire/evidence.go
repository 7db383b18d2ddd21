package wire

import (
	"fmt"
	"strings"
)

const evidenceEndBytes = 128 << 10

// evidence keeps a response's body or, of a long one, its two ends.
type evidence struct {
	size       int
	head, tail []byte
}

func (e *evidence) keep(piece string) {
	e.size += len(piece)
	room := min(evidenceEndBytes-len(e.head), len(piece))
	e.head = append(e.head, piece[:room]...)
	if len(e.tail) > 2*evidenceEndBytes {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-evidenceEndBytes:]...)
	}
	e.tail = append(e.tail, piece[max(room, len(piece)-evidenceEndBytes):]...)
}

func (e *evidence) String() string {
	head, tail, gap := string(e.head), string(e.tail[max(0, len(e.tail)-evidenceEndBytes):]), ""
	if e.size > len(head)+len(tail) {
		head, tail = withoutLastWord(head), withoutFirstWord(tail)
		gap = fmt.Sprintf("\n[… %d bytes not kept …]\n", e.size-len(head)-len(tail))
	}
	return strings.ToValidUTF8(head+gap+tail, "\uFFFD")
}
