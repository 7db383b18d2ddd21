package main

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"loupe/internal/experiment"
)

type junitReport struct {
	XMLName xml.Name     `xml:"testsuites"`
	Suites  []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	Failure *junitRemark `xml:"failure"`
	Error   *junitRemark `xml:"error"`
	Skipped *junitRemark `xml:"skipped"`
	Output  string       `xml:"system-out,omitempty"`
}

type junitRemark struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit writes a suite for each variant, if the user has asked for it.
func (t *tester) writeJUnit(report *experiment.Report) error {
	if t.junit == "" {
		return nil
	}
	var whole junitReport
	for _, score := range report.Scores {
		whole.Suites = append(whole.Suites, suiteOf(report, score))
	}
	encoded, err := xml.MarshalIndent(whole, "", "  ")
	if err == nil {
		err = os.MkdirAll(filepath.Dir(t.junit), 0o777)
	}
	if err == nil {
		err = os.WriteFile(t.junit, fmt.Appendln([]byte(xml.Header), string(encoded)), 0o666)
	}
	if err != nil {
		return fmt.Errorf("--junit: %w", err)
	}
	return nil
}

func suiteOf(report *experiment.Report, score *experiment.Score) junitSuite {
	suite := junitSuite{Name: score.Name, Tests: len(score.Tallies)}
	for _, tally := range score.Tallies {
		asked := report.Cases[tally.Case]
		// Cases with different messages may share a prompt, and CI tells tests apart by name.
		c := junitCase{Name: fmt.Sprintf("%d. %s", tally.Case+1, oneLine(asked.Prompt)), Class: score.Name}
		wrong := strings.Join(reasonsIn(tally, false), "\n")
		switch failed := reasonsIn(tally, true); {
		case tally.Answered > 0 && !tally.Passes():
			c.Failure = &junitRemark{fmt.Sprintf("%s: %d of %d right", asked.Expects, tally.Right, tally.Answered), wrong}
			suite.Failures++
		case failed != nil:
			c.Error = &junitRemark{"A request failed.", strings.Join(failed, "\n")}
			suite.Errors++
		case tally.Answered == 0:
			c.Skipped = &junitRemark{Message: "The test stopped before this case was asked."}
			suite.Skipped++
		default:
			c.Output = wrong
		}
		suite.Cases = append(suite.Cases, c)
	}
	return suite
}
