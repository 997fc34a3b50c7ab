package toolset

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/store"
)

const (
	// outcomeLife is how long a probe's "connected" or "failed" is repeated.
	outcomeLife = time.Hour
	// unconfiguredLife stands in for the length of a session where there is none.
	unconfiguredLife = 12 * time.Hour
)

// memory is a file in tools/: what was learned of one launch.
type memory struct {
	store.Format
	Alias   string           `json:"alias"` // for whoever opens the file
	Tools   []inventory.Tool `json:"tools,omitzero"`
	Tokens  int              `json:"estimated_tokens,omitempty"`
	Outcome outcome          `json:"last_probe,omitzero"`
}

type outcome struct {
	At         time.Time            `json:"at"`
	Connection inventory.Connection `json:"connection"`
	Reason     string               `json:"reason,omitempty"`
}

// unconfiguredMemory is a file in sessions/: the given names that belong to no
// configured server, and so have no launch to be remembered by.
type unconfiguredMemory struct {
	store.Format
	At      time.Time `json:"at"`
	Servers sighting  `json:"servers"`
}

// Remember stores what this call learned.
func (k *Knowledge) Remember() error {
	sharers := map[string]int{}
	for _, server := range k.servers {
		sharers[inventory.ToolAlias(server.Name)]++
	}
	var first error
	if k.namesGiven {
		first = k.rememberUnconfigured()
	}
	for _, server := range k.servers {
		// Names under a prefix that two servers share could be either's.
		if sharers[inventory.ToolAlias(server.Name)] > 1 && k.probed[server.Name].Origin == "" {
			continue
		}
		if err := k.remember(server); first == nil {
			first = err
		}
	}
	return first
}

func (k *Knowledge) remember(server inventory.Server) error {
	set, probed := k.toolset(server), k.probed[server.Name]
	if (set.Origin == "" || set.Origin == inventory.FromMemory) && probed.Connection == "" {
		return nil
	}
	if probed.Origin != "" {
		set = probed // a session leaves out the tools that its settings deny
	}
	record := memory{Alias: server.Name, Tokens: set.Tokens}
	if set.Origin != "" {
		record.Tools = set.Tools
	}
	if probed.Connection != "" {
		record.Outcome = outcome{k.machine.Timestamp(), probed.Connection, probed.Unavailable}
	}
	return k.data.Save(k.memoryPath(server), &record)
}

// recall takes a damaged file for none, since the next list replaces it.
func (k *Knowledge) recall(server inventory.Server) inventory.Toolset {
	var record memory
	path := k.memoryPath(server)
	if store.Load(path, &record) != nil {
		return inventory.Toolset{}
	}
	if record.SchemaVersion > 0 {
		store.MarkUsed(path, k.machine.Now())
	}
	set := inventory.Toolset{Tools: record.Tools, Tokens: record.Tokens}
	if record.Tools != nil {
		set.Origin = inventory.FromMemory
	}
	if k.machine.Now().Sub(record.Outcome.At) < outcomeLife {
		set.Connection, set.Unavailable, set.Note = record.Outcome.Connection, record.Outcome.Reason, record.Outcome.Reason
	}
	return set
}

// memoryPath differs for any two launches that could be different servers.
func (k *Knowledge) memoryPath(server inventory.Server) string {
	key := store.Hash(server.Name, server.Source, server.Launch.Fingerprint(), server.Launch.Target(k.machine), k.place(server))
	return k.data.Path("tools", key+".json")
}

// place is the folder that a server's identity hangs on. Only the user's own
// hosted and packaged servers are the same in every project.
func (k *Knowledge) place(server inventory.Server) string {
	d := server.Launch.Expand(k.machine)
	local := d.Transport == launch.Stdio
	if local && slices.ContainsFunc(append(d.Args, d.Command), k.isRelativePath) {
		return k.machine.Dir
	}
	if server.Scope == inventory.Project || server.Scope == inventory.Local || local && server.Package == "" {
		return k.machine.Project.Root
	}
	return ""
}

func (k *Knowledge) isRelativePath(word string) bool {
	if _, value, isOption := strings.Cut(word, "="); isOption {
		word = value
	}
	if word == "" || filepath.IsAbs(word) {
		return false
	}
	_, err := os.Lstat(k.machine.Abs(word))
	return err == nil
}

func (k *Knowledge) unconfiguredPath() string {
	return k.data.Path("sessions", "tools-"+store.Hash(k.host.SessionID(k.machine), k.machine.Project.Root, k.host.ID)+".json")
}

func (k *Knowledge) rememberUnconfigured() error {
	record := unconfiguredMemory{At: k.machine.Now().UTC(), Servers: sighting{}}
	for _, alias := range k.unconfigured(k.given) {
		record.Servers[alias] = k.given[alias]
	}
	return k.data.Save(k.unconfiguredPath(), &record)
}

func (k *Knowledge) recallUnconfigured() sighting {
	var record unconfiguredMemory
	if store.Load(k.unconfiguredPath(), &record) != nil || k.host.SessionID(k.machine) == "" && k.machine.Now().Sub(record.At) > unconfiguredLife {
		return nil
	}
	// A server configured since then need not be the one that was seen.
	for _, server := range k.servers {
		delete(record.Servers, inventory.ToolAlias(server.Name))
	}
	return record.Servers
}
