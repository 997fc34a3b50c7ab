// Package probe starts or calls MCP servers, and asks them for their tools.
package probe

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/pkgref"
)

const (
	serverPatience   = 20 * time.Second
	downloadPatience = 5 * time.Minute
	atOnce           = 8
)

// Request says which servers to ask for their tools, and how patiently.
type Request struct {
	Machine machine.Machine
	Host    *host.Host
	Caller  diag.Caller
	Servers []inventory.Server // the usable ones
	// Named narrows the probe to these servers. Naming one also lets it be a
	// container or a bridge, and download its package.
	Named    []string
	Timeout  time.Duration // for each server; 0 for the default
	Deadline time.Duration // for them all; 0 for three times the longest Timeout
	Version  string        // capscout's, which servers are told
	// Progress is called before the first server, with an empty Toolset, and
	// after each one.
	Progress func(done, total int, last inventory.Toolset)
}

// Run asks the active servers, and returns what it learned by server name. No
// process outlives it, also when ctx ends early.
func Run(ctx context.Context, request Request) map[string]inventory.Toolset {
	visits, probed := plan(request)
	if len(visits) == 0 {
		return probed
	}
	longest := slices.MaxFunc(visits, func(a, b visit) int { return cmp.Compare(a.patience, b.patience) }).patience
	deadline := cmp.Or(request.Deadline, 3*longest)
	ctx, cancel := context.WithTimeoutCause(ctx, deadline, failuref("had not answered when the probe's %v were up; raise --deadline", deadline))
	defer cancel()

	var (
		group errgroup.Group
		mutex sync.Mutex
		done  int
	)
	group.SetLimit(atOnce)
	request.Progress(0, len(visits), inventory.Toolset{})
	for _, v := range visits {
		group.Go(func() error {
			set := v.run(ctx)
			mutex.Lock()
			defer mutex.Unlock()
			probed[set.Alias] = set
			done++
			request.Progress(done, len(visits), set)
			return nil
		})
	}
	_ = group.Wait() // a failure is part of its server's Toolset
	return probed
}

// plan picks the servers to ask, and notes why the others are left alone.
func plan(request Request) (visits []visit, probed map[string]inventory.Toolset) {
	probed = map[string]inventory.Toolset{}
	for _, server := range request.Servers {
		named := slices.Contains(request.Named, server.Name)
		if server.State != inventory.Active || len(request.Named) > 0 && !named {
			continue
		}
		v := visit{machine: request.Machine, host: request.Host, caller: request.Caller, server: server, entry: server.Launch.Expand(request.Machine), version: request.Version, patience: serverPatience}
		pkg, packaged := server.Launch.Package()
		v.fetches = packaged && pkg.Ecosystem != pkgref.DotnetTool
		if v.mayDownload = named; named && v.fetches {
			v.patience = downloadPatience
		}
		v.patience = cmp.Or(request.Timeout, v.patience)
		if objection := v.objection(named); objection != nil {
			probed[server.Name] = v.unavailable(objection)
			continue
		}
		visits = append(visits, v)
	}
	return visits, probed
}

// objection is why a server is not asked.
func (v visit) objection(named bool) *failure {
	switch {
	case v.entry.Transport == launch.WebSocket:
		return &failure{reason: "not probed: the probe does not speak WebSocket"}
	case named:
		return nil
	case runsAny(v.entry, "docker", "podman", "nerdctl", "finch", "docker-compose"):
		return untilNamed("not probed unless named: it starts a container")
	case runsAny(v.entry, "mcp-remote", "mcp-remote-client", "mcp-proxy", "supergateway", "smithery", "@smithery/cli"):
		return untilNamed("not probed unless named: it is a bridge that may open a browser to sign in")
	}
	return nil
}

// runsAny looks at every word, since a program may stand behind a runner or in
// a line given to a shell. A false alarm only asks for the server's name.
func runsAny(entry launch.Definition, programs ...string) bool {
	line := strings.ToLower(strings.ReplaceAll(entry.Command+" "+strings.Join(entry.Args, " "), `\`, "/"))
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \t\n\"';&|()=", r) }) {
		if at := strings.LastIndexByte(word, '@'); at > 0 && !strings.Contains(word[at:], "/") {
			word = word[:at]
		}
		name := path.Base(word)
		if extension := path.Ext(name); extension == ".exe" || extension == ".cmd" {
			name = strings.TrimSuffix(name, extension)
		}
		if slices.ContainsFunc(programs, func(program string) bool {
			return program == name || program == word || strings.Contains(word, "node_modules/"+program+"/")
		}) {
			return true
		}
	}
	return false
}
