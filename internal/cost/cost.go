// Package cost measures work for tests, in a way that a busy machine does not change.
package cost

import "runtime"

// Allocated returns how many bytes work allocates. Work that grows with the
// square of its input mostly copies as much.
func Allocated(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}
