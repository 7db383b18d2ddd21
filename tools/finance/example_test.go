package finance_test

import (
	"fmt"
	"os"

	"loupe/tools/finance"
)

func Example() {
	options := finance.DefaultOptions()
	options.All, options.Backend, options.FinnhubKey = true, finance.Finnhub, os.Getenv("FINNHUB_API_KEY")
	kit, err := finance.New(options)
	if err != nil {
		panic(err)
	}
	fmt.Println(len(kit.Tools), "tools")
	// Output: 9 tools
}
