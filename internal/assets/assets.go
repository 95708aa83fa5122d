// Package assets finds CC0 textures, skies and models at Poly Haven and
// ambientCG, and imports them into a Godot project. Nothing in it advances frames.
package assets

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/download"
)

const (
	// Poly Haven's terms ask for one that names the software.
	userAgent    = "godot-stagehand"
	maxListing   = 32 << 20
	maxThumbnail = 2 << 20
	maxResults   = 100
)

// ErrInvalid is the cause of a failure for a wrong argument, such as an asset
// that does not exist or is too large.
var ErrInvalid = errors.New("invalid argument")

type invalid string

func (e invalid) Error() string { return string(e) }
func (invalid) Unwrap() error   { return ErrInvalid }

func invalidf(format string, args ...any) error { return invalid(fmt.Sprintf(format, args...)) }

// A Kind is a kind of asset.
type Kind string

// The kinds.
const (
	Texture Kind = "texture"
	HDRI    Kind = "hdri"
	Model   Kind = "model"
)

// An Asset is a texture, a sky or a model.
type Asset struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Kind    Kind     `json:"kind"`
	Authors []string `json:"authors"`
	Tags    []string `json:"tags,omitempty"`
	// Page is the address of its web page.
	Page string `json:"page"`
	// Variants are the forms in which it can be imported, the smallest first.
	// A search leaves them out.
	Variants []Variant `json:"variants,omitempty"`

	thumbnail string
}

// A Variant is an asset at one resolution and in one format.
type Variant struct {
	// Name is in lower case, as in "1k-jpg".
	Name string `json:"name"`
	// Size is that of the download, in bytes.
	Size int64 `json:"size"`

	files []remote
}

// A remote is a file to download.
type remote struct {
	URL, MD5 string
	Size     int64
	// path is where it goes within the asset's folder, or "" for a zip.
	path string
}

// An api is what differs between the services.
type api interface {
	search(ctx context.Context, s *Service, words string, kind Kind, limit int) (found []Asset, total int, err error)
	asset(ctx context.Context, s *Service, id string) (Asset, error)
}

// A Service is a library of assets.
type Service struct {
	// Credit is to be shown near its assets. Poly Haven's terms ask for that.
	Credit string

	name, title, base string
	api               api
	client            download.Client
}

// Open returns the service "polyhaven" or "ambientcg". If STAGEHAND_POLYHAVEN_URL or
// STAGEHAND_AMBIENTCG_URL is set, that server stands in for it, and no other is contacted.
func Open(name string) (*Service, error) {
	var s Service
	var hosts []string
	switch name {
	case "polyhaven":
		s = Service{title: "Poly Haven", base: "https://api.polyhaven.com", api: polyHaven{}}
		hosts = []string{"polyhaven.com", "polyhaven.org"}
	case "ambientcg":
		s = Service{title: "ambientCG", base: "https://ambientcg.com", api: ambientCG{}}
		hosts = []string{"ambientcg.com", "acg-download.struffelproductions.com", "acg-media.struffelproductions.com"}
	default:
		return nil, invalidf("there is no service %q: name polyhaven or ambientcg", name)
	}
	s.name, s.Credit = name, "Powered by "+s.title
	s.client = download.Client{UserAgent: userAgent, Allows: func(u *url.URL) bool {
		return slices.ContainsFunc(hosts, func(host string) bool { return strings.HasSuffix("."+strings.ToLower(u.Host), "."+host) })
	}}
	variable := "STAGEHAND_" + strings.ToUpper(name) + "_URL"
	if address := os.Getenv(variable); address != "" {
		base, err := url.Parse(address)
		if err != nil || base.Host == "" {
			return nil, invalidf("%s is not a URL such as https://mirror.example", variable)
		}
		s.base = strings.TrimRight(address, "/")
		s.client.Allows = func(u *url.URL) bool { return u.Scheme == base.Scheme && strings.EqualFold(u.Host, base.Host) }
	}
	return &s, nil
}

// Search returns at most limit assets of a kind that match all the words, the
// most popular first, and how many match in all.
func (s *Service) Search(ctx context.Context, words string, kind Kind, limit int) (found []Asset, total int, err error) {
	if kind != Texture && kind != HDRI && kind != Model {
		return nil, 0, invalidf("the kind must be texture, hdri or model")
	}
	if limit < 1 || limit > maxResults {
		return nil, 0, invalidf("the limit must be from 1 to %d", maxResults)
	}
	found, total, err = s.api.search(ctx, s, strings.ToLower(strings.TrimSpace(words)), kind, limit)
	return append([]Asset{}, found[:min(limit, len(found))]...), total, err
}

// plainName matches what can be part of an address and of a file's name.
var plainName = regexp.MustCompile(`^\w[\w-]{0,99}$`)

// Asset returns an asset with its variants.
func (s *Service) Asset(ctx context.Context, id string) (Asset, error) {
	if !plainName.MatchString(id) {
		return Asset{}, invalidf("%q is not the id of an asset, which has only letters, digits, _ and -", id)
	}
	a, err := s.api.asset(ctx, s, id)
	if errors.Is(err, download.ErrNotThere) {
		return a, invalidf("%s has no asset %q", s.title, id)
	}
	a.Variants = slices.DeleteFunc(a.Variants, func(v Variant) bool { return !plainName.MatchString(v.Name) })
	for i, v := range a.Variants {
		slices.SortFunc(v.files, func(a, b remote) int { return cmp.Compare(a.path, b.path) })
		for _, file := range v.files {
			a.Variants[i].Size += min(max(file.Size, 0), 1<<40)
		}
	}
	slices.SortFunc(a.Variants, func(a, b Variant) int { return cmp.Or(cmp.Compare(a.Size, b.Size), cmp.Compare(a.Name, b.Name)) })
	return a, err
}

// Thumbnail returns a small picture of an asset, as a PNG, JPEG or WebP file.
func (s *Service) Thumbnail(ctx context.Context, a Asset) ([]byte, error) {
	if a.thumbnail == "" {
		return nil, fmt.Errorf("%s has no picture of %s", s.title, a.ID)
	}
	data, err := s.get(ctx, a.thumbnail, maxThumbnail)
	if err != nil {
		return nil, err
	}
	if !slices.Contains([]string{"image/png", "image/jpeg", "image/webp"}, http.DetectContentType(data)) {
		return nil, fmt.Errorf("the picture of %s is not a PNG, JPEG or WebP file", a.ID)
	}
	return data, nil
}

func (s *Service) get(ctx context.Context, address string, limit int64) ([]byte, error) {
	var body bytes.Buffer
	err := s.client.Get(ctx, address, limit, func(int64) io.Writer { return &body })
	return body.Bytes(), err
}

func (s *Service) ask(ctx context.Context, path string, into any) error {
	data, err := s.get(ctx, s.base+path, maxListing)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("cannot read the answer of %s to %s: %w", s.title, path, err)
	}
	return nil
}
