package importer

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// command is one command of a shell, with its quoting undone.
type command struct {
	words []string
	// input is what it reads from a here-document or a pipe.
	input string
}

// curlRequest is what a curl command would send.
type curlRequest struct {
	url, body string
	headers   []string
}

var (
	looksLikeCmd = regexp.MustCompile(`\^\n|\s\^"`)
	curlProgram  = regexp.MustCompile(`(?i)(^|[/\\])curl(\.exe)?$`)
)

// readCurl takes the reading, as a POSIX shell's or as cmd's, in which the body is JSON.
func readCurl(text string) (values []gjson.Result, to address, err error) {
	request, err := curlIn(splitPOSIX(text))
	if err != nil || !isJSON(request.body) {
		other, otherErr := curlIn(splitCmd(text))
		if isJSON(other.body) || request.body == "" && looksLikeCmd.MatchString(text) {
			request, err = other, otherErr
		}
	}
	if errors.Is(err, errOpenQuote) {
		err = lineError{err, lastLine(text)}
	}
	if err != nil {
		return nil, to, err
	}
	to.url = request.url
	for _, header := range request.headers {
		name, value, _ := strings.Cut(header, ":")
		to.addHeader(name, value)
	}
	// So that a fault is named by its line in the command.
	above := strings.Repeat("\n", lineAt(text, max(0, strings.Index(text, request.body[:min(len(request.body), 4)])))-1)
	values, err = readValues(above+request.body, "The body of the curl command")
	return values, to, err
}

// curlIn reads the first curl command that has a body.
func curlIn(commands []command, err error) (curlRequest, error) {
	if err != nil {
		return curlRequest{}, err
	}
	for _, c := range commands {
		if at := slices.IndexFunc(c.words, curlProgram.MatchString); at >= 0 {
			if request, err := readArguments(c.words[at+1:], c.input); err != nil || request.body != "" {
				return request, err
			}
		}
	}
	return curlRequest{}, errors.New("The curl command has no body. It needs -d, --data-raw or --json, and each line but the last must end in \\ (^ for cmd).")
}

// The options that take a value: all the short ones, and the long ones whose value may be taken for the URL.
const shortWithValue = "AbcCdDeEFHKmoPQrtTuUwxXyYz"

var longWithValue = strings.Fields(`--data --data-raw --data-binary --data-ascii --json --header --url --user --cookie
	--oauth2-bearer --request --referer --proxy --user-agent --output --max-time --connect-timeout --retry --cacert --resolve`)

// cutOption splits the first option from the arguments. A word that is not an option is the value of the name "".
func cutOption(arguments []string) (name, value string, rest []string) {
	word, rest := arguments[0], arguments[1:]
	switch {
	case !strings.HasPrefix(word, "-"):
		return "", word, rest
	case strings.HasPrefix(word, "--"):
		name, value, joined := strings.Cut(word, "=")
		if joined || !slices.Contains(longWithValue, name) {
			return name, value, rest
		}
	default: // short options may run together, as in -sSd{…}
		at := strings.IndexAny(word, shortWithValue)
		if at < 0 {
			return word, "", rest
		}
		if word, value = "-"+word[at:at+1], word[at+1:]; value != "" {
			return word, value, rest
		}
	}
	if len(rest) == 0 {
		return word, "", nil
	}
	return word, rest[0], rest[1:]
}

func readArguments(arguments []string, input string) (request curlRequest, err error) {
	for len(arguments) > 0 {
		var name, value string
		switch name, value, arguments = cutOption(arguments); name {
		case "", "--url":
			if !strings.Contains(request.url, "/") {
				request.url = value
			}
		case "-H", "--header":
			request.headers = append(request.headers, value)
		case "-u", "--user", "-b", "--cookie", "--oauth2-bearer":
			_, password, _ := strings.Cut(value, ":")
			request.headers = append(request.headers, "Authorization: "+value+" "+password)
		case "-d", "--data", "--data-raw", "--data-binary", "--data-ascii", "--json":
			switch {
			case (value == "@-" || value == "@/dev/stdin") && input != "":
				value = input
			case strings.HasPrefix(value, "@"):
				return request, fmt.Errorf("The command reads its body from elsewhere (%s %.80s), which a page cannot. Import that file's content instead.", name, value)
			case strings.HasPrefix(value, "$"):
				return request, errors.New("The command takes its body from a variable or another command. Import the body itself instead.")
			}
			request.body += value
		}
	}
	return request, nil
}
