// Package randomid makes names that must differ, and need not be secret.
// crypto/rand would add its ciphers to the first download.
package randomid

import (
	"fmt"
	"math/rand/v2"
)

// New returns 64 random bits, as 16 hexadecimal digits.
func New() string { return fmt.Sprintf("%016x", rand.Uint64()) }
