package store

import (
	"os"
	"time"
)

// Session is what the SessionStart hook notes for later commands.
type Session struct {
	Format
	Transcript string `json:"transcript_path"`
	// Launches holds a digest of each server that the session started with.
	Launches map[string]string `json:"launches"`
}

// Session returns the note on a session, which is empty when there is none.
func (f Folder) Session(id string) Session {
	var session Session
	if id == "" || Load(f.sessionPath(id), &session) != nil {
		return Session{}
	}
	return session
}

// SessionBegan returns when a session was noted, or the zero time.
func (f Folder) SessionBegan(id string) (at time.Time) {
	if info, err := os.Stat(f.sessionPath(id)); err == nil {
		at = info.ModTime()
	}
	return at
}

// NoteSession stores the note.
func (f Folder) NoteSession(id string, session Session) error {
	return f.Save(f.sessionPath(id), &session)
}

// The id is hashed because it comes from outside and must not steer the path.
func (f Folder) sessionPath(id string) string { return f.Path("sessions", Hash(id)+".json") }
