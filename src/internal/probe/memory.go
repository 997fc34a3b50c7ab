package probe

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
	// strangerLife stands in for the length of a session where there is none.
	strangerLife = 12 * time.Hour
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

// strangerMemory is a file in sessions/: the given names that belong to no
// configured server, and so have no launch to be remembered by.
type strangerMemory struct {
	store.Format
	At      time.Time `json:"at"`
	Servers sighting  `json:"servers"`
}

// Remember stores what this survey learned.
func (s *Survey) Remember() error {
	sharers := map[string]int{}
	for _, server := range s.servers {
		sharers[inventory.ToolAlias(server.Name)]++
	}
	var first error
	if s.namesGiven {
		first = s.rememberStrangers()
	}
	for _, server := range s.servers {
		// Names under a prefix that two servers share could be either's.
		if sharers[inventory.ToolAlias(server.Name)] > 1 && s.probed[server.Name].Origin == "" {
			continue
		}
		if err := s.remember(server); first == nil {
			first = err
		}
	}
	return first
}

func (s *Survey) remember(server inventory.Server) error {
	set, probed := s.toolset(server), s.probed[server.Name]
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
		record.Outcome = outcome{s.machine.Timestamp(), probed.Connection, probed.Unavailable}
	}
	return s.data.Save(s.memoryPath(server), &record)
}

// recall takes a damaged file for none, since the next list replaces it.
func (s *Survey) recall(server inventory.Server) inventory.Toolset {
	var record memory
	if store.Load(s.memoryPath(server), &record) != nil {
		return inventory.Toolset{}
	}
	set := inventory.Toolset{Tools: record.Tools, Tokens: record.Tokens}
	if record.Tools != nil {
		set.Origin = inventory.FromMemory
	}
	if s.machine.Now().Sub(record.Outcome.At) < outcomeLife {
		set.Connection, set.Unavailable, set.Note = record.Outcome.Connection, record.Outcome.Reason, record.Outcome.Reason
	}
	return set
}

// memoryPath differs for any two launches that could be different servers.
func (s *Survey) memoryPath(server inventory.Server) string {
	key := store.Hash(server.Name, server.Source, server.Launch.Fingerprint(), server.Launch.Target(s.machine), s.place(server))
	return s.data.Path("tools", key+".json")
}

// place is the folder that a server's identity hangs on. Only the user's own
// hosted and packaged servers are the same in every project.
func (s *Survey) place(server inventory.Server) string {
	d := server.Launch.Expand(s.machine)
	local := d.Transport == launch.Stdio
	if local && slices.ContainsFunc(append(d.Args, d.Command), s.isRelativePath) {
		return s.machine.Dir
	}
	if server.Scope == inventory.Project || server.Scope == inventory.Local || local && server.Package == "" {
		return s.machine.Project.Root
	}
	return ""
}

func (s *Survey) isRelativePath(word string) bool {
	if _, value, isOption := strings.Cut(word, "="); isOption {
		word = value
	}
	if word == "" || filepath.IsAbs(word) {
		return false
	}
	_, err := os.Lstat(s.machine.Abs(word))
	return err == nil
}

func (s *Survey) strangersPath() string {
	return s.data.Path("sessions", "tools-"+store.Hash(s.machine.SessionID(), s.machine.Project.Root, string(s.loadout.Host))+".json")
}

func (s *Survey) rememberStrangers() error {
	record := strangerMemory{At: s.machine.Now().UTC(), Servers: sighting{}}
	for _, alias := range s.strangers(s.given) {
		record.Servers[alias] = s.given[alias]
	}
	return s.data.Save(s.strangersPath(), &record)
}

func (s *Survey) recallStrangers() sighting {
	var record strangerMemory
	if store.Load(s.strangersPath(), &record) != nil || s.machine.SessionID() == "" && s.machine.Now().Sub(record.At) > strangerLife {
		return nil
	}
	// A server configured since then need not be the one that was seen.
	for _, server := range s.servers {
		delete(record.Servers, inventory.ToolAlias(server.Name))
	}
	return record.Servers
}
