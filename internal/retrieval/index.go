package retrieval

import (
	"context"
	"slices"

	"loupe/core/chat"
)

// progressBytes is how much text is indexed between two reports.
const progressBytes = 1 << 20

// document is one text, ready to be ranked together with any others.
type document struct {
	passages []Passage
	// hashes holds those of each passage's terms, sorted and with repeats. A map
	// from term to passages would be quicker to search, but for Chinese, with its
	// millions of distinct terms, it is many times the size of the text.
	hashes [][]uint32
	// vectors holds, by model, those of as many passages as have been embedded.
	vectors map[chat.ModelInfo][][]float32
}

func newDocument(ctx context.Context, wholes []Passage, progress func(source string, done, total int)) (*document, error) {
	d := &document{vectors: map[chat.ModelInfo][][]float32{}}
	for _, whole := range wholes {
		d.passages = append(d.passages, split(whole)...)
	}
	var done, reported, total int
	for _, passage := range d.passages {
		total += len(passage.Text)
	}
	d.hashes = make([][]uint32, len(d.passages))
	var hashes []uint32
	stems := stemmer{}
	for i, passage := range d.passages {
		hashes = hashes[:0]
		for word := range words(passage.Text) {
			hashes = append(hashes, hash(stems.term(word)))
		}
		slices.Sort(hashes)
		d.hashes[i] = slices.Clone(hashes)
		if done += len(passage.Text); done-reported < progressBytes && done < total {
			continue
		}
		if reported = done; progress != nil {
			progress(passage.Source, done, total)
		}
		if done < total && ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return d, nil
}

// hash is FNV-1a, without the allocations of hash/fnv.
func hash(term string) uint32 {
	sum := uint32(2166136261)
	for i := range len(term) {
		sum = (sum ^ uint32(term[i])) * 16777619
	}
	return sum
}

// occurrences counts a hash among sorted ones.
func occurrences(hashes []uint32, wanted uint32) (count int) {
	first, _ := slices.BinarySearch(hashes, wanted)
	for first+count < len(hashes) && hashes[first+count] == wanted {
		count++
	}
	return count
}
