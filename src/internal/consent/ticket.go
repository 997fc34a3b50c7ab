package consent

import (
	"crypto/rand"
	"os"
	"time"

	"capscout/src/internal/store"
)

// ticketLifetime allows for a prompt that is left open overnight.
const ticketLifetime = 24 * time.Hour

// stub is the stored half of a ticket. The ticket itself is stored nowhere: it
// exists only in the command that the host runs on Yes.
type stub struct {
	store.Format
	Expires time.Time `json:"expires"`
}

// Issue returns a new ticket for one change in one session.
func Issue(data store.Folder, session, digest string, now time.Time) (string, error) {
	ticket := rand.Text()
	return ticket, data.Save(stubPath(data, session, digest, ticket), &stub{Expires: now.Add(ticketLifetime)})
}

// Redeem reports whether ticket was issued for this change in this session, and
// uses it up.
func Redeem(data store.Folder, session, digest, ticket string, now time.Time) bool {
	var issued stub
	path := stubPath(data, session, digest, ticket)
	// Of two processes with one ticket, only one can remove its stub.
	return store.Load(path, &issued) == nil && os.Remove(path) == nil && now.Before(issued.Expires)
}

func stubPath(data store.Folder, session, digest, ticket string) string {
	return data.Path("sessions", "ticket-"+store.Hash(session, digest, ticket)+".json")
}
