// Package experiment asks a model cases under variants of a project, and says
// whether a variant makes it choose better. A trial is one case under one variant.
package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"loupe/internal/project"
)

const (
	usualRepeats, mostRepeats         = 3, 100
	usualConcurrency, mostConcurrency = 4, 16
	mostTrials                        = 20_000
)

// Experiment is cases and variants, with the trials made so far. It is not safe for concurrent use.
type Experiment struct {
	variants             []*Prepared
	environments         []Environment
	cases                []ReviewedCase
	repeats, concurrency int
	trials               map[Slot]*Trial
	// judged spares each report the judging of trials that an earlier one had.
	judged map[job]Judged
}

// Slot says which trial: the keys of its variant and case, and its repeat, from 0. Slots are stored.
type Slot struct {
	Variant string `json:"variant"`
	Case    string `json:"case"`
	Repeat  int    `json:"repeat"`
}

// KeptTrial is a trial in its slot.
type KeptTrial struct {
	Slot
	Trial *Trial `json:"trial"`
}

// job is a trial by the positions of its variant and case.
type job struct{ variant, of, repeat int }

// New takes the variants with the baseline first, and any kept trials, of which the last for a slot counts.
func New(design project.Experiment, variants []*Prepared, kept []KeptTrial) (*Experiment, error) {
	if len(variants) == 0 || slices.Contains(variants, nil) {
		return nil, errors.New("the variants are incomplete")
	}
	if fault := variants[0].Fault; fault != "" {
		return nil, errors.New(fault)
	}
	e := &Experiment{
		variants: variants, environments: make([]Environment, len(variants)), cases: review(design.Cases, variants), trials: map[Slot]*Trial{}, judged: map[job]Judged{},
		repeats:     min(cmp.Or(design.Repeats, usualRepeats), mostRepeats),
		concurrency: min(cmp.Or(design.Concurrency, usualConcurrency), mostConcurrency),
	}
	for _, record := range kept {
		e.trials[record.Slot] = record.Trial
	}
	count := 0
	for _, v := range variants {
		count += e.repeats * len(e.casesOf(v))
	}
	if count > mostTrials {
		return nil, fmt.Errorf("That makes %d trials, and the limit is %d. Use fewer repeats, variants or cases.", count, mostTrials)
	}
	return e, nil
}

// casesOf returns the positions of the cases that a variant is asked.
func (e *Experiment) casesOf(v *Prepared) (positions []int) {
	for i := range e.cases {
		if v.asks(&e.cases[i]) {
			positions = append(positions, i)
		}
	}
	return positions
}

func (e *Experiment) slot(j job) Slot {
	slot := Slot{e.variants[j.variant].Key, e.cases[j.of].Key, j.repeat}
	if e.cases[j.of].wholeRun {
		slot.Case += "\x00" + e.environments[j.variant].Revision
	}
	return slot
}

// pending returns the trials never made and those that failed. The variants take turns case by
// case, each case starting with the next, so that a change in the endpoint meets them all alike.
func (e *Experiment) pending() (unasked, failed []job) {
	planned := map[Slot]bool{} // variants with one key share their trials
	for repeat := range e.repeats {
		for i := range e.cases {
			for turn := range e.variants {
				j := job{(turn + i + repeat) % len(e.variants), i, repeat}
				slot := e.slot(j)
				switch trial := e.trials[slot]; {
				case planned[slot] || !e.variants[j.variant].asks(&e.cases[i]):
				case trial == nil:
					unasked, planned[slot] = append(unasked, j), true
				case trial.failed():
					failed, planned[slot] = append(failed, j), true
				}
			}
		}
	}
	return unasked, failed
}
