package web

import (
	"loupe/core/fetch"
)

// ForModel returns what fetches the addresses that a model chooses: the
// program's own function if it gave one, and otherwise one that sends
// requests only to the public internet and to the origins of configured.
func ForModel(given fetch.Func, allowPrivate bool, configured ...string) fetch.Func {
	switch {
	case given != nil:
		return given
	case allowPrivate:
		return fetch.Default
	}
	return publicOnly(configured).get
}

// publicOnly holds the addresses whose origins may be private all the same.
type publicOnly []string
