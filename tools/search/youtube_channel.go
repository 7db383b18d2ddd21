package search

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"

	"github.com/tidwall/gjson"

	"loupe/core/fetch"
	"loupe/tools/internal/web"
)

const (
	dataAPI = "https://www.googleapis.com/youtube/v3/"
	// The Data API lists up to 50 videos a request. Captions cost two requests a video.
	maxVideoPages      = 4
	maxCaptionedVideos = 5
)

var (
	channelID     = regexp.MustCompile(`(?:^|youtube\.com/channel/)(UC[\w-]{22})(?:[/?#]|$)`)
	channelHandle = regexp.MustCompile(`^(?:(?:https?://)?(?:[\w-]+\.)?youtube\.com/@|@?)([^\s/?#@:]+)(?:[/?#].*)?$`)
)

func (s *searcher) youtubeChannel(ctx context.Context, r request) (corpus, error) {
	if s.YouTubeKey == "" {
		return corpus{}, errors.New("the secret youtube_api_key is not set: listing a channel needs a key for the YouTube Data API")
	}
	filter := url.Values{"part": {"contentDetails"}}
	if match := channelID.FindStringSubmatch(r.source); match != nil {
		filter.Set("id", match[1])
	} else if match := channelHandle.FindStringSubmatch(r.source); match != nil {
		filter.Set("forHandle", "@"+match[1])
	} else {
		return corpus{}, fmt.Errorf("%q is not a YouTube channel's handle, such as @golang", r.source)
	}
	return s.Cache.corpus([]any{"channel", filter.Encode(), s.Language}, freshFor, func() (content, error) {
		channels, err := s.listYouTube(ctx, "channels", filter)
		if err != nil {
			return content{}, err
		}
		playlist := channels.Get("items.0.contentDetails.relatedPlaylists.uploads").Str
		if playlist == "" {
			return content{}, fmt.Errorf("YouTube has no channel %s", r.source)
		}
		ids, all, err := s.uploads(ctx, playlist)
		if web.HasStatus(err, 404) || err == nil && ids == nil {
			return content{}, fmt.Errorf("the channel %s has no public videos", r.source)
		} else if err != nil {
			return content{}, err
		}
		all.add(s.newestCaptions(ctx, ids))
		return all, ctx.Err()
	})
}

func (s *searcher) listYouTube(ctx context.Context, resource string, query url.Values) (gjson.Result, error) {
	reply, err := s.client("YouTube").JSON(ctx, fetch.Request{URL: dataAPI + resource + "?" + query.Encode() + "&key=" + url.QueryEscape(s.YouTubeKey)})
	if err == nil && reply.Get("error").Exists() {
		err = unexpected("YouTube", reply)
	}
	return reply, err
}

// uploads returns a channel's videos, newest first, and their descriptions.
func (s *searcher) uploads(ctx context.Context, playlist string) (ids []string, all content, _ error) {
	query := url.Values{"part": {"snippet"}, "maxResults": {"50"}, "playlistId": {playlist}}
	for range maxVideoPages {
		reply, err := s.listYouTube(ctx, "playlistItems", query)
		if err != nil {
			return nil, all, err
		}
		for _, video := range reply.Get("items.#.snippet").Array() {
			id := video.Get("resourceId.videoId").Str
			ids = append(ids, id)
			all.passages = append(all.passages, description(id, video.Get("title").Str, video.Get("description").Str))
		}
		if query.Set("pageToken", reply.Get("nextPageToken").Str); query.Get("pageToken") == "" {
			return ids, all, nil
		}
	}
	all.note("The channel has more videos than the newest %d that were searched.", len(ids))
	return ids, all, nil
}

// newestCaptions does not fail, since a page can reach the Data API where it cannot reach captions.
func (s *searcher) newestCaptions(ctx context.Context, ids []string) (all content) {
	p, err := s.newPlayer(ctx, ids[0])
	if err != nil {
		all.note("Only titles and descriptions were searched, not captions: %v", err)
		return all
	}
	if len(ids) > maxCaptionedVideos {
		ids = ids[:maxCaptionedVideos]
		all.note("Captions were searched for the newest %d videos, and titles and descriptions for the rest.", len(ids))
	}
	videos, errs := web.InParallel(parallelRequests, ids, func(id string) (content, error) {
		_, captions, err := p.video(ctx, id)
		return captions, err
	})
	for i, captions := range videos {
		if all.add(captions); errs[i] != nil {
			all.note("The captions of %s were not read: %v", ids[i], errs[i])
		}
	}
	return all
}
