package probe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/text"
)

// Limits on one server, each far above real use.
const (
	maxReply       = 32 << 20 // bytes, over all its messages
	maxNoise       = 1 << 20  // bytes on stdout that are not messages
	maxRedirects   = 5
	maxPages       = 1000
	maxTools       = 10_000
	maxToolName    = 200  // characters
	maxDescription = 1000 // characters kept
)

const (
	// handshakeProtocol is the last version that opens with initialize.
	handshakeProtocol = "2025-11-25"
	bytesPerToken     = 4
)

// visit is the probe of one server.
type visit struct {
	machine  machine.Machine
	host     *host.Host
	caller   diag.Caller
	server   inventory.Server
	given    host.Handover
	entry    launch.Definition // given.Entry: expanded, so never to be shown
	version  string
	patience time.Duration

	download    download
	mayDownload bool
}

// link is a started process or a URL.
type link interface {
	transport() mcp.Transport
	// end frees the link, and then says what it saw go wrong, if anything.
	end() observed
}

type observed struct {
	failure *failure
	noise   int // lines
}

func (v visit) run(ctx context.Context) inventory.Toolset {
	if ctx.Err() != nil {
		return v.unavailable(&failure{reason: "not probed: time ran out before its turn; raise --deadline"})
	}
	ctx, cancel := context.WithTimeoutCause(ctx, v.patience, v.tooSlow())
	defer cancel()

	// Old servers may meet server/discover with silence or an exit, whereas
	// new ones refuse initialize in plain words. So the old way goes first.
	set, failed := v.attempt(ctx, handshakeProtocol)
	if failed != nil && failed.refusal {
		set, failed = v.attempt(ctx, "")
	}
	if failed != nil {
		return v.unavailable(failed)
	}
	return set
}

func (v visit) unavailable(failed *failure) inventory.Toolset {
	set := inventory.Toolset{Alias: v.server.Name, Connection: failed.connection, Unavailable: failed.reason}
	note := func(label string, names []string) {
		if len(names) > 0 {
			set.Unavailable += " (" + label + ": " + text.Some(names, 3) + ")"
		}
	}
	note("not set", v.given.Unset)
	note("withheld, as in "+v.host.Title, slices.Concat(v.given.Withheld, v.given.Ignored))
	if failed.needsName {
		set.Remedy = v.caller.Run("tools", "--probe").On(v.server.Name).For(v.host.ID)
	}
	return set
}

func (v visit) tooSlow() *failure {
	if v.heldOffline() {
		return untilNamed(fmt.Sprintf("no answer in %v, so perhaps not downloaded yet; name it to give it longer", v.patience))
	}
	return failuref("no answer in %v; raise --timeout if it is only slow", v.patience)
}

// attempt speaks one version of the protocol, the newest if it is empty.
func (v visit) attempt(ctx context.Context, protocol string) (inventory.Toolset, *failure) {
	open := v.dial
	if v.entry.Transport == launch.Stdio {
		open = v.start
	}
	server, failed := open(ctx)
	if failed != nil {
		return inventory.Toolset{}, failed
	}
	// With no capabilities offered, a server has nothing to ask of us.
	client := mcp.NewClient(&mcp.Implementation{Name: "capscout", Version: v.version}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	var set inventory.Toolset
	session, err := client.Connect(ctx, server.transport(), &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	if err == nil {
		set, err = v.list(ctx, session)
		_ = session.Close() // the list is whole however the farewell goes
	}
	interrupted := context.Cause(ctx)
	seen := server.end()
	if err != nil {
		return set, explain(err, interrupted, seen.failure, session == nil)
	}
	if seen.noise > 0 {
		set.Note = strings.TrimPrefix(set.Note+"; skipped "+text.Count(seen.noise, "line")+" of other output on its stdout", "; ")
	}
	return set, nil
}

// list follows the pages for as long as they bring something new.
func (v visit) list(ctx context.Context, session *mcp.ClientSession) (inventory.Toolset, error) {
	set := inventory.Toolset{Alias: v.server.Name, Tools: []inventory.Tool{}, Origin: inventory.FromProbe, Connection: inventory.Connected}
	listed, mask, params := map[string]bool{}, masker(v.entry, v.surroundings().Environ), &mcp.ListToolsParams{}
	for range maxPages {
		page, err := session.ListTools(ctx, params)
		if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && refusal.Code == jsonrpc.CodeMethodNotFound {
			return set, nil // it offers only prompts or resources
		}
		if err != nil {
			return set, err
		}
		before := len(listed)
		for _, tool := range page.Tools {
			name := text.Cut(tool.Name, maxToolName)
			if name == "" || listed[name] {
				continue
			}
			if len(listed) == maxTools {
				set.Note = fmt.Sprintf("stopped at the limit of %d tools", maxTools)
				return set, nil
			}
			listed[name] = true
			set.Tools = append(set.Tools, inventory.Tool{Name: name, Description: text.Line(mask.Replace(tool.Description), maxDescription)})
			set.Tokens += tokens(tool)
		}
		switch {
		case page.NextCursor == "":
			return set, nil
		case len(listed) == before:
			set.Note = "stopped at a page with nothing new, though it promised more"
			return set, nil
		}
		params = &mcp.ListToolsParams{Cursor: page.NextCursor}
	}
	set.Note = fmt.Sprintf("stopped at the limit of %d pages", maxPages)
	return set, nil
}

// tokens estimates the cost of the parts that a host sends to the model.
func tokens(tool *mcp.Tool) int {
	schema, _ := json.Marshal(tool.InputSchema) // it came from JSON
	return (len(tool.Name) + len(tool.Description) + len(schema) + bytesPerToken - 1) / bytesPerToken
}
