// These programs are run both compiled and interpreted, and must print the same.
// Each file is a source of its own, and each exported function a program.
package main

import (
	"fmt"
	"reflect"
	"runtime"
)

func main() {
	for _, program := range []func(){
		ErrorFirstMetInGenericCode,
		Closures, Jumps, Defers, RecursiveDefers, Faults, Iterators, Goroutines,
		AsType, GenericAssertion, IsAndAs,
		Containers, Constraints, TypeArguments, GenericNames, GenericLibrary,
		Encodings, Sorting, Text, Times,
		Overflow, Floats, Extremes, Constants, LibraryNumbers,
		TypeSwitches, Assertions, Embedding, Values, Verbs, Reflection,
	} {
		fmt.Println("===", runtime.FuncForPC(reflect.ValueOf(program).Pointer()).Name())
		program()
	}
}
