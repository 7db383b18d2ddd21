package gosource

import (
	"encoding/json"
	"math/big"
	"net/netip"
	"os"
	"testing"
	"time"

	"loupe/core/tool"
)

type paging struct {
	Cursor *string `json:"cursor"`
	Size   uint8   `json:"size" jsonschema:"default=20,maximum=100"`
}

type stop struct {
	City string    `json:"city" jsonschema:"description=Where, exactly,minLength=1"`
	At   time.Time `json:"at,omitzero"`
	Next *stop     `json:"next"`
}

type pair[T any] struct{ Left, Right T }

type colour struct{ rgb int }

func (c *colour) UnmarshalText([]byte) error { c.rgb = 0; return nil }

type tags []string

type trip struct {
	paging
	Stops  []stop             `json:"stops" jsonschema:"minItems=1"`
	Budget map[int]float32    `json:"budget"`
	Range  pair[int16]        `json:"range"`
	Colour colour             `json:"colour"`
	Tags   tags               `json:"tags" jsonschema:"enum=a,enum=b"`
	Photo  []byte             `json:"photo,omitempty"`
	Point  [2]float64         `json:"point"`
	Wait   time.Duration      `json:"wait"`
	Extra  json.RawMessage    `json:"extra"`
	Count  int64              `json:"count,string"`
	Huge   *big.Int           `json:"huge"`
	Hosts  map[netip.Addr]any `json:"hosts"`
	Inline struct{ On bool }
	Secret string `json:"-"`
}

func PlanTrip(*tool.RunContext, trip) {}

// The reader is given this very file, so that both paths see the same struct.
func TestTypedInAndCompiledGoGiveTheSameSchema(t *testing.T) {
	compiled, err := tool.New("plan_trip", "", PlanTrip)
	if err != nil {
		t.Fatal(err)
	}
	code, _ := os.ReadFile("compiled_test.go")
	typed, err := Read(string(code)).Tools[0].Signature.Build()
	if err != nil || string(typed.Parameters) != string(compiled.Parameters) {
		t.Errorf("typed in (%v):\n%s\ncompiled:\n%s", err, typed.Parameters, compiled.Parameters)
	}
}
