package search_test

import (
	"fmt"

	"loupe/tools/files"
	"loupe/tools/search"
)

func Example() {
	options := search.DefaultOptions()
	options.Files, options.PDF = files.Dir("reports"), "2024.pdf"
	kit, err := search.New("PDFSearchTool", options)
	if err != nil {
		panic(err)
	}
	fmt.Println(kit.Tools[0].Name)
	// Output: search_pdf
}
