package typescript

import "testing"

func TestDrives(t *testing.T) {
	for code, want := range map[string]bool{
		starter: false,
		"const rate = 2;\nexport const f = async (a: number) => a * rate;": false,
		"const rates = await load();":                                      true,
		"function main() {}\nmain();":                                      true,
		"export function f() {\n  return import('ai');\n}":                 true,
	} {
		if drives(code) != want {
			t.Errorf("for %q it is not %v", code, want)
		}
	}
}
