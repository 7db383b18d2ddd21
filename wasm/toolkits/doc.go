// Command toolkits is, as WebAssembly, the runner of the built-in toolkits. Run
// natively, it prints their catalog, which the page can then show without it.
package main
