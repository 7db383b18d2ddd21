package search

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/fetch"
	"loupe/internal/retrieval"
	"loupe/tools/internal/web"
)

const (
	watchURL = "https://www.youtube.com/watch?v="
	// The player's API is undocumented. It gives usable caption links to this client.
	playerURL     = "https://www.youtube.com/youtubei/v1/player?key="
	playerRequest = `{"context":{"client":{"clientName":"ANDROID","clientVersion":"20.10.38"}},"videoId":%q}`
	// secondsPerPassage is some hundred words of speech.
	secondsPerPassage = 45
)

var (
	videoID   = regexp.MustCompile(`^(?:(?:https?://)?(?:[\w-]+\.)?(?:youtu\.be/|youtube(?:-nocookie)?\.com/(?:watch\?(?:.*&)?v=|shorts/|embed/|live/)))?([\w-]{11})(?:[/?&#].*)?$`)
	playerKey = regexp.MustCompile(`"INNERTUBE_API_KEY"\s*:\s*"([\w-]+)"`)
)

func (s *searcher) youtubeVideo(ctx context.Context, r request) (corpus, error) {
	match := videoID.FindStringSubmatch(r.source)
	if match == nil {
		return corpus{}, fmt.Errorf("%q is not the URL of a YouTube video", r.source)
	}
	id := match[1]
	return s.Cache.corpus([]any{"video", id, s.Language}, freshFor, func() (content, error) {
		p, err := s.newPlayer(ctx, id)
		if err != nil {
			return content{}, err
		}
		details, all, err := p.video(ctx, id)
		all.passages = append(all.passages, description(id, details.Get("title").Str, details.Get("shortDescription").Str))
		return all, err
	})
}

func description(id, title, text string) retrieval.Passage {
	return retrieval.Passage{Source: watchURL + id, Place: "description", Text: title + "\n" + text}
}

// player reads what YouTube's own player does.
type player struct {
	client        web.Client
	key, language string
}

// newPlayer takes the player's public key from a video's page.
func (s *searcher) newPlayer(ctx context.Context, id string) (player, error) {
	client := s.client("YouTube")
	reply, err := client.Get(ctx, watchURL+id)
	if err != nil {
		return player{}, err
	}
	switch page := string(reply.Body); {
	case playerKey.MatchString(page):
		return player{client, playerKey.FindStringSubmatch(page)[1], s.Language}, nil
	case strings.Contains(page, "consent.youtube.com"):
		return player{}, errors.New("YouTube asked for consent to cookies in place of the video's page")
	case strings.Contains(page, "g-recaptcha"):
		return player{}, errors.New("YouTube asked for a captcha: it has had too many requests from this address")
	}
	return player{}, errors.New("YouTube's page has no player in it; its form may have changed")
}

// video returns a video's details and its captions.
func (p player) video(ctx context.Context, id string) (details gjson.Result, all content, _ error) {
	reply, err := p.client.JSON(ctx, fetch.Request{
		Method: "POST", URL: playerURL + p.key,
		Header: map[string]string{"content-type": "application/json"}, Body: fmt.Appendf(nil, playerRequest, id),
	})
	if err != nil {
		return details, all, err
	}
	if status := reply.Get("playabilityStatus.status").Str; status == "" {
		return details, all, unexpected("YouTube", reply)
	} else if status != "OK" {
		return details, all, fmt.Errorf("YouTube will not play the video %s: %s", id, cmp.Or(reply.Get("playabilityStatus.reason").Str, status))
	}
	tracks := reply.Get("captions.playerCaptionsTracklistRenderer.captionTracks").Array()
	if len(tracks) == 0 {
		all.note("The video %s has no captions, so only its title and description were searched.", id)
		return reply.Get("videoDetails"), all, nil
	}
	track := slices.MaxFunc(tracks, func(a, b gjson.Result) int { return p.preference(a) - p.preference(b) })
	if !p.speaks(track) {
		all.note("The captions of %s are in the language %q.", id, track.Get("languageCode").Str)
	}
	all.passages, err = p.captions(ctx, id, track.Get("baseUrl").Str)
	return reply.Get("videoDetails"), all, err
}

func (p player) speaks(track gjson.Result) bool {
	return strings.HasPrefix(strings.ToLower(track.Get("languageCode").Str)+"-", strings.ToLower(p.language)+"-")
}

// preference puts the chosen language first, and then captions that people wrote.
func (p player) preference(track gjson.Result) (points int) {
	if p.speaks(track) {
		points += 2
	}
	if track.Get("kind").Str != "asr" {
		points++
	}
	return points
}

// captions returns passages whose sources are links to their moment in the video.
func (p player) captions(ctx context.Context, id, address string) ([]retrieval.Passage, error) {
	location, err := web.ParseURL(address)
	if err != nil {
		return nil, fmt.Errorf("YouTube gave no usable link to the captions of %s", id)
	}
	// Without a format, the reply is a plain list of timed lines. The rest of the link is signed, so it stays as it is.
	location.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(location.RawQuery, "&"), func(pair string) bool { return strings.HasPrefix(pair, "fmt=") }), "&")
	reply, err := p.client.Get(ctx, location.String())
	if err != nil {
		return nil, err
	}
	var transcript struct {
		Lines []struct {
			Start float64 `xml:"start,attr"`
			Text  string  `xml:",chardata"`
		} `xml:"text"`
	}
	if err := xml.Unmarshal(reply.Body, &transcript); err != nil || transcript.Lines == nil {
		return nil, fmt.Errorf("YouTube lists captions for %s but did not send them, as it does when it takes the caller for a robot", id)
	}
	var passages []retrieval.Passage
	next := 0
	for _, line := range transcript.Lines {
		if second := int(line.Start); passages == nil || second >= next {
			next = second + secondsPerPassage
			passages = append(passages, retrieval.Passage{Source: fmt.Sprintf("%s%s&t=%ds", watchURL, id, second), Place: fmt.Sprintf("%d:%02d", second/60, second%60)})
		}
		passages[len(passages)-1].Text += web.FragmentText(line.Text) + " "
	}
	return passages, nil
}
