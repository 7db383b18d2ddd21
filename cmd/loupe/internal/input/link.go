package input

import (
	"compress/zlib"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const (
	linkVersion = 1
	linkAdvice  = "Ask for it again, or for the project as a file"
)

var (
	// link matches a share link or its fragment alone. What follows "#p=" is <version>.<length of data>.<data>.
	link      = regexp.MustCompile(`(?s)^\s*<?(?:\w+://[^\s#]*)?#p=(.*?)\s*$`)
	versioned = regexp.MustCompile(`^(\d{1,4})\.`)
	stump     = regexp.MustCompile(`^(\d+(\.\d*)?)?$`)
	whole     = regexp.MustCompile(`(?s)^1\.(\d{1,9})\.(.*)$`)
	// wrapping is what mail programs put into long lines.
	wrapping = regexp.MustCompile(`(?i)%(20|0A|0D)|\s`)

	errDamaged = errors.New("it is damaged. " + linkAdvice)
)

// inflate returns the project file in what follows a link's "#p=".
func inflate(fragment string) ([]byte, error) {
	if found := versioned.FindStringSubmatch(fragment); found != nil {
		if version, _ := strconv.Atoi(found[1]); version > linkVersion {
			return nil, fmt.Errorf("it has version %d, which is newer than this Loupe can open", version)
		}
	}
	if stump.MatchString(fragment) {
		return nil, errors.New("it is cut short. " + linkAdvice)
	}
	parts := whole.FindStringSubmatch(fragment)
	if parts == nil {
		return nil, errDamaged
	}
	length, _ := strconv.Atoi(parts[1]) // nine digits at most
	data := wrapping.ReplaceAllString(parts[2], "")
	if len(data) < length {
		return nil, fmt.Errorf("it is cut short, at %d of %d characters. %s", len(data), length, linkAdvice)
	}
	inflating, err := zlib.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(data[:length])))
	if err != nil {
		return nil, errDamaged
	}
	file, err := readWithinLimit(inflating)
	if err != nil && !errors.Is(err, errTooLarge) {
		return nil, errDamaged
	}
	return file, err
}
