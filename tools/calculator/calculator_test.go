package calculator_test

import (
	"strings"
	"testing"

	"loupe/core/agent"
	"loupe/core/tool"
	"loupe/tools/calculator"
)

func TestCalculator(t *testing.T) {
	a := &agent.Agent{Tools: []tool.Provider{calculator.New()}}
	for call, want := range map[string]string{
		`add {"a":2,"b":0.5}`:                    "2.5",
		`add {"a":0.1,"b":0.2}`:                  "0.3",
		`add {"a":9007199254740993,"b":0}`:       "9007199254740993",
		`multiply {"a":123456789,"b":987654321}`: "121932631112635269",
		`divide {"a":1,"b":3}`:                   "0.3333333333333333",
		`exponentiate {"a":3,"b":40}`:            "12157665459056928801",
		`exponentiate {"a":-1,"b":1e300}`:        "1",
		`subtract {"a":2,"b":5}`:                 "-3",
		`multiply {"a":-2,"b":0}`:                "0",
		`multiply {"a":1e308,"b":10}`:            "Error: the result is too large: the limit is about 1.8e308",
		`divide {"a":1,"b":4}`:                   "0.25",
		`divide {"a":1,"b":0}`:                   "Error: division by zero is undefined",
		`exponentiate {"a":2,"b":10}`:            "1024",
		`exponentiate {"a":0,"b":-1}`:            "Error: a negative power of 0 is a division by zero",
		`exponentiate {"a":-8,"b":0.5}`:          "Error: the result is not a real number",
		`factorial {"n":0}`:                      "1",
		`factorial {"n":25}`:                     "15511210043330985984000000",
		`factorial {"n":-1}`:                     "Error: a negative number has no factorial",
		`factorial {"n":10001}`:                  "Error: n is 10001, and the limit is 10000",
		`is_prime {"n":9223372036854775783}`:     "true",
		`is_prime {"n":561}`:                     "false",
		`is_prime {"n":1}`:                       "false",
		`is_prime {"n":-7}`:                      "false",
		`square_root {"n":6.25}`:                 "2.5",
		`square_root {"n":-1}`:                   "Error: a negative number has no real square root",
	} {
		name, arguments, _ := strings.Cut(call, " ")
		got, _, err := a.Call(t.Context(), agent.Input{}, name, arguments)
		if err != nil {
			t.Fatal(err)
		}
		if got.Text() != want {
			t.Errorf("%s: got %s, want %s", call, got.Text(), want)
		}
	}
}
