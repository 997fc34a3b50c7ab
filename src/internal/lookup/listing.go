package lookup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/registry/pkg/model"
	"github.com/tidwall/gjson"

	"capscout/src/internal/secret"
	"capscout/src/internal/store"
	"capscout/src/internal/text"
)

const (
	usualRegistry    = "https://registry.modelcontextprotocol.io"
	shortestKeyword  = 3
	nameLimit        = 200
	descriptionLimit = 200
	maxListing       = 256 << 10
)

// Listing is a server.json of the MCP registry. Anyone can publish one, so its
// strings are untrusted text. Only Name, Description and Version are safe to show.
type Listing struct {
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Version     string            `json:"version"`
	Repository  *model.Repository `json:"repository,omitempty"`
	Packages    []model.Package   `json:"packages,omitempty"`
	Remotes     []model.Transport `json:"remotes,omitempty"`
	Status      model.Status      `json:"status,omitempty"` // from the registry's own part of the answer
}

// Source is the host and path of the repository that the listing names, if they are plain.
func (l Listing) Source() string {
	if l.Repository == nil {
		return ""
	}
	return repositoryName(l.Repository.URL)
}

func (v *visit) registry() service {
	address := cmp.Or(v.outside.Setting("CAPSCOUT_REGISTRY_URL"), usualRegistry)
	return service{name: "the MCP registry", address: strings.TrimRight(address, "/"), variable: "CAPSCOUT_REGISTRY_URL"}
}

func isListingName(name string) bool {
	owner, server, _ := strings.Cut(name, "/")
	return len(name) <= nameLimit && text.ConsistsOf(owner, ".-") && text.ConsistsOf(owner[:1], "") && text.ConsistsOf(server, "._-")
}

// Listing returns a server of the MCP registry. An empty version is the latest.
func (s Service) Listing(name, version string) (Listing, error) {
	version = cmp.Or(version, "latest")
	if !isListingName(name) || !text.ConsistsOf(version, ".+_-") || !text.ConsistsOf(version[:1], "") || secret.IsIssued(name) || secret.IsMisplaced(version) || slices.ContainsFunc(strings.Split(name, "/"), secret.Resembles) {
		return Listing{}, errors.New("that is not a name in the MCP registry; write it as in io.github.acme/notes or io.github.acme/notes@1.2.3")
	}
	key, shown := store.Hash("listing", name, version), strings.TrimSuffix(name+"@"+version, "@latest")
	if !s.Online {
		if listing := s.kept(key).Listing; listing.Name != "" {
			return listing, nil
		}
		return Listing{}, fmt.Errorf("%s: %w", shown, ErrOffline)
	}
	v, end := s.visit()
	defer end()
	s.progress(0, 1)
	listing, err := v.listing(name, version)
	s.progress(1, 1)
	if err == nil {
		err = s.keep(key, keptAnswer{Listing: listing})
		return s.kept(key).Listing, err // as it will be offline
	}
	_ = os.Remove(s.answerPath(key)) // there may be none
	if errors.Is(err, errUnpublished) {
		return Listing{}, fmt.Errorf("%s is not in the MCP registry; check its spelling, or search with propose WORD --online", shown)
	}
	return Listing{}, err
}

func (v *visit) listing(name, version string) (Listing, error) {
	if err := v.unsteered(); err != nil {
		return Listing{}, err
	}
	root, err := v.askJSON(v.registry(), "/v0.1/servers/"+url.PathEscape(name)+"/versions/"+url.QueryEscape(version), "application/json", nil)
	switch listing, sound := readListing(root); {
	case err != nil:
		return Listing{}, err
	case !sound, listing.Name != name, version != "latest" && listing.Version != version:
		return Listing{}, v.registry().nonsense()
	case listing.Status == model.StatusDeleted:
		return Listing{}, errUnpublished
	default:
		return listing, nil
	}
}

func readListing(answer gjson.Result) (l Listing, sound bool) {
	server := answer.Get("server").Raw
	if len(server) > maxListing || json.Unmarshal([]byte(server), &l) != nil {
		return Listing{}, false
	}
	l.Description, l.Version = text.Line(l.Description, descriptionLimit), text.Line(l.Version, shortNotice)
	l.Status = model.Status(answer.Get(`_meta.io\.modelcontextprotocol\.registry/official.status`).Str)
	if l.Status != model.StatusDeprecated && l.Status != model.StatusDeleted {
		l.Status = model.StatusActive
	}
	return l, isListingName(l.Name)
}

// Keyword returns the one word of a query that is sent: the longest, as the MCP
// registry looks for one piece of text in its names.
func Keyword(query string) (string, error) {
	words := strings.Fields(query)
	if len(words) == 0 {
		return "", errors.New("--online searches the MCP registry for a word; give one, as in propose notes --online")
	}
	switch longest := slices.MaxFunc(words, func(a, b string) int { return utf8.RuneCountInString(a) - utf8.RuneCountInString(b) }); {
	case utf8.RuneCountInString(longest) < shortestKeyword:
		return "", errors.New("the MCP registry needs a word of at least three characters; give a longer one, or leave out --online")
	case len(longest) > nameLimit, secret.Resembles(longest):
		return "", errors.New("that word is too long or looks like a credential, so it is not sent; give part of a server's name")
	default:
		return strings.ToLower(longest), nil
	}
}

// Search returns the latest listing of each server whose name holds keyword.
// Unless complete, the registry has more than were read.
func (s Service) Search(keyword string) (found []Listing, complete bool, err error) {
	if !s.Online {
		return nil, false, ErrOffline
	}
	v, end := s.visit()
	defer end()
	if err := v.unsteered(); err != nil {
		return nil, false, err
	}
	query := url.Values{"search": {keyword}, "version": {"latest"}, "limit": {"100"}}
	for page := range maxPages {
		s.progress(page, page+1)
		root, err := v.askJSON(v.registry(), "/v0.1/servers?"+query.Encode(), "application/json", nil)
		switch {
		case errors.Is(err, errUnpublished):
			return nil, false, v.registry().gap("answered with status %d", http.StatusNotFound)
		case err != nil:
			return nil, false, err
		case !root.Get("servers").IsArray() && root.Get("servers").Raw != "null":
			return nil, false, v.registry().nonsense()
		}
		for _, answer := range root.Get("servers").Array() {
			if listing, sound := readListing(answer); sound && listing.Status != model.StatusDeleted {
				found = append(found, listing)
			}
		}
		if query.Set("cursor", root.Get("metadata.nextCursor").Str); query.Get("cursor") == "" {
			return found, true, nil
		}
	}
	return found, false, nil
}
