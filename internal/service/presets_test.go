package service

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"loupe/internal/endpoint"
	"loupe/internal/jsonutil"
	"loupe/internal/provider"
)

func TestTypeScriptPresetsMatchGo(t *testing.T) {
	ts := typeScript{done: map[reflect.Type]bool{}}
	ts.out.WriteString("// Generated from the Go tables by: go test ./internal/service -run TypeScript -update\n")
	ts.out.WriteString("// biome-ignore-all format: generated\n")
	table := func(name string, row any, rows []string) {
		spelling := ts.spell(reflect.TypeOf(row))
		fmt.Fprintf(&ts.out, "\nexport const %s: %s[] = [\n  %s,\n];\n", name, spelling, strings.Join(rows, ",\n  "))
	}
	var services, endpoints, others []string
	for _, service := range endpoint.Services {
		services = append(services, string(jsonutil.Must(service)))
	}
	for _, kind := range provider.Kinds {
		if kind.IsEndpoint() {
			endpoints = append(endpoints, string(jsonutil.Must(kind)))
		} else {
			others = append(others, string(jsonutil.Must(kind)))
		}
	}
	table("PRESETS", endpoint.Service{}, services)
	table("ENDPOINT_KINDS", provider.Kind{}, endpoints)
	table("OTHER_KINDS", provider.Kind{}, others)
	golden(t, "../../web/src/api/presets.gen.ts", ts.out.String())
}
