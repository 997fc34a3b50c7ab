package probe

import (
	"context"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/secret"
)

// guessPatience is for each near miss that is tried.
const guessPatience = 3 * time.Second

// transports lists those that the host tries for an entry that states this one.
func (v visit) transports(stated launch.Transport) []launch.Transport {
	c := v.host.Client
	if stated == launch.Stdio {
		return []launch.Transport{stated}
	}
	if c.Speaks == nil || c.StatesNone != nil && c.StatesNone(v.server) {
		return slices.Compact([]launch.Transport{stated, launch.HTTP, launch.SSE})
	}
	return c.Speaks[stated]
}

// nearMiss looks for the server close to where the entry says. It returns nil
// if it is not there either.
func (v visit) nearMiss(ctx context.Context, failed *failure) *failure {
	address, _ := url.Parse(v.entry.URL) // it has just been called
	stated := v.entry.Transport
	for _, guess := range guesses(address, failed) {
		tried := v
		tried.entry.URL, _ = guess.Address(v.entry.URL)
		if !guess.AtEnd { // another origin gets no credential
			bare, err := url.Parse(tried.entry.URL)
			if err != nil || tried.entry.URL == guess.New+v.entry.URL || secret.Resembles(bare.Path) {
				continue
			}
			bare.User, bare.RawQuery = nil, ""
			tried.entry.URL, tried.entry.Headers = bare.String(), nil
		}
		for _, guess.Transport = range []launch.Transport{launch.HTTP, launch.SSE} {
			if guess.Old == guess.New && slices.Contains(v.transports(stated), guess.Transport) {
				continue
			}
			tried.entry.Transport = guess.Transport
			brief, cancel := context.WithTimeout(ctx, guessPatience)
			_, refusal := tried.converse(brief)
			cancel()
			if refusal == nil || refusal.connection == inventory.NeedsSignIn && guess.Old != guess.New && guess.Transport == stated {
				return v.foundAt(guess, refusal == nil)
			}
		}
	}
	return nil
}

// guesses are on the same origin if something answered there. If nothing did, they
// are its other scheme, though never plain http off this machine, and the other loopback.
func guesses(address *url.URL, failed *failure) (all []inventory.Repair) {
	name, scheme := address.Hostname(), address.Scheme+"://"
	if !failed.unreached {
		all = append(all, inventory.Repair{AtEnd: true})
		end := ""
		for _, known := range []string{"/", "/mcp", "/mcp/", "/sse", "/sse/"} {
			if strings.HasSuffix(address.Path, known) {
				end = known
			}
		}
		for _, other := range []string{"/mcp", "/mcp/", "/sse", "/", ""} {
			if other != end {
				all = append(all, inventory.Repair{Old: end, New: other, AtEnd: true})
			}
		}
		if address.Path != end && !secret.Resembles(address.Path) {
			all = append(all, inventory.Repair{New: "/mcp", AtEnd: true, Whole: true}, inventory.Repair{New: "/sse", AtEnd: true, Whole: true})
		}
	}
	loopback := name == "localhost" || net.ParseIP(name).IsLoopback()
	if address.Scheme == "http" {
		all = append(all, inventory.Repair{Old: scheme, New: "https://"})
	} else if loopback {
		all = append(all, inventory.Repair{Old: scheme, New: "http://"})
	}
	if pair, found := map[string][2]string{"127.0.0.1": {name, "[::1]"}, "::1": {"[::1]", "127.0.0.1"}}[name]; found && failed.unreached {
		all = append(all, inventory.Repair{Old: scheme + pair[0], New: scheme + pair[1]})
	}
	return all
}

// foundAt words a near miss. It is a repair only if the server listed its tools there.
func (v visit) foundAt(repair inventory.Repair, listed bool) *failure {
	speaks := map[launch.Transport]string{launch.HTTP: "streamable HTTP", launch.SSE: "the legacy SSE transport"}[repair.Transport]
	var causes, advice []string
	switch {
	case repair.Old == repair.New:
	case !repair.AtEnd:
		causes, advice = []string{"it answers at " + repair.New + ", and not at " + repair.Old}, []string{"begin its url with " + repair.New}
	case repair.Whole:
		causes, advice = []string{"its url has the wrong path, and it answers at " + repair.New}, []string{"make that the whole path"}
	case repair.New == "":
		causes, advice = []string{"its url has the wrong path"}, []string{"take the trailing " + repair.Old + " off its url"}
	default:
		causes, advice = []string{"its url has the wrong path, and it answers at one that ends in " + repair.New}, []string{"end its url with " + repair.New}
	}
	switch {
	case slices.Contains(v.transports(v.entry.Transport), repair.Transport):
		repair.Transport = v.entry.Transport
	case v.host.Client.Speaks[repair.Transport] == nil:
		return failuref("it speaks only %s, which %s does not", speaks, v.host.Title).advise("have it serve streamable HTTP, or put a stdio bridge such as mcp-remote before it")
	default:
		causes, advice = append(causes, "it speaks "+speaks+", which is not the entry's transport"), append(advice, `set the entry's "type" to "`+string(repair.Transport)+`"`)
	}
	found := failuref("%s", strings.Join(causes, ", and ")).advise(strings.Join(advice, ", and "))
	if listed {
		found.Repair = repair
	}
	return found
}
