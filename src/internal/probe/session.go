package probe

import (
	"time"

	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
	"capscout/src/internal/source"
	"capscout/src/internal/store"
	"capscout/src/internal/text"
)

// The host writes its tool list at about the time of the first tool call.
const (
	sessionPatience = 1500 * time.Millisecond
	sessionRetry    = 50 * time.Millisecond
	// A longer transcript with no list in it is in a format that we do not know.
	youngTranscript = 1 << 20
)

// Launches tells apart the servers that a session starts with from others that
// later go by the same names.
func Launches(loadout inventory.Loadout) map[string]string {
	launches := map[string]string{}
	for _, server := range loadout.UsableServers() {
		launches[server.Name] = launchDigest(server)
	}
	return launches
}

func launchDigest(server inventory.Server) string {
	return store.Hash(server.Source, server.Launch.Fingerprint())
}

// AwaitSession gives a session that has only just begun a moment to write down
// its tools.
func (s *Survey) AwaitSession() {
	for waited := time.Duration(0); s.sessionIsLate && waited < sessionPatience; waited += sessionRetry {
		time.Sleep(sessionRetry)
		s.readSession()
	}
}

func (s *Survey) readSession() {
	if s.loadout.Host != machine.Claude || s.machine.SessionID() == "" {
		return
	}
	session := s.data.Session(s.machine.SessionID())
	s.sessionIsLate = session.Transcript != ""
	file, size, err := source.Open(session.Transcript)
	if err != nil {
		return
	}
	defer file.Close()
	t := readTranscript(file)
	names := t.names()
	s.sessionIsLate = len(names) == 0 && size < youngTranscript
	s.session = s.group(names, inventory.FromSession)
	for alias, set := range s.session {
		set.Connection = inventory.Connected
		s.session[alias] = set
	}
	s.session.lack(t.starting, "", "still starting in this session")
	s.session.lack(t.failed, inventory.Failed, "failed to connect in this session; /mcp says why")
	s.session.lack(t.needSignIn, inventory.NeedsSignIn, "needs sign-in; use /mcp")
	for _, server := range s.servers {
		if began, ok := session.Launches[server.Name]; ok && began != launchDigest(server) {
			s.session[inventory.ToolAlias(server.Name)] = inventory.Toolset{Unavailable: "not the server that this session began with; restart the session"}
		}
	}
}

// lack records why a session has no tools from some servers.
func (seen sighting) lack(servers []string, connection inventory.Connection, reason string) {
	for _, name := range servers {
		alias := inventory.ToolAlias(text.Name(name))
		if connection != "" || seen[alias].Origin == "" {
			seen[alias] = inventory.Toolset{Connection: connection, Unavailable: reason}
		}
	}
}
