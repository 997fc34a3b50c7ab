package hook

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"

	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/probe"
	"capscout/src/internal/resolve"
	"capscout/src/internal/store"
	"capscout/src/internal/text"
)

// announced is what the last session in this folder was told. It is kept apart
// from capabilities.json, so that a refresh in between hides no change.
type announced struct {
	store.Format
	Snapshot inventory.Snapshot `json:"snapshot"`
	Alerts   []string           `json:"alerts"` // hashes
}

// equal tells an empty snapshot from none, which marks a first session.
func (a announced) equal(other announced) bool {
	return maps.Equal(a.Snapshot, other.Snapshot) && (a.Snapshot == nil) == (other.Snapshot == nil) && slices.Equal(a.Alerts, other.Alerts)
}

func startSession(c *call) error {
	quiet := !slices.Contains([]string{"", "0"}, c.machine.Setting("CAPSCOUT_QUIET"))
	if !quiet {
		c.answer(reply{Context: unfinishedContext})
	}
	inv := c.discover()
	path, announcedPath := inv.Path(c.data), inv.Beside(c.data, "announced.json")
	saved := make(chan error, 1)
	go func(inv inventory.Inventory) { saved <- c.data.Save(path, &inv) }(inv)

	var last announced
	_ = store.Load(announcedPath, &last) // a damaged file makes this a first session
	now, r := announced{Snapshot: last.Snapshot}, reply{WatchPaths: inv.Watch}
	r.Notice, now.Alerts = c.alerts(inv, last.Alerts)
	brief := briefing{inventory: inv, path: path}
	if !quiet {
		now.Snapshot = inv.Snapshot()
		brief.changes, brief.notes = changesSince(last.Snapshot, now.Snapshot), c.gaps(inv)
		r.Context = brief.String()
	}
	c.answer(r)

	if err := <-saved; err != nil {
		if brief.path = ""; !quiet {
			r.Context = brief.String()
			c.answer(r)
		}
		return fmt.Errorf("the inventory was not saved: %w", err)
	}
	var announceErr error
	// After its first build the launcher replays the event, and nobody hears.
	if heard := c.machine.Setting("CAPSCOUT_REPLAY") == ""; heard && !now.equal(last) {
		announceErr = c.data.Save(announcedPath, &now)
	}
	return cmp.Or(announceErr, c.exportPath(path), c.noteSession(inv))
}

// gaps names the saved choices that do not work in this session.
func (c *call) gaps(inv inventory.Inventory) []string {
	return resolve.Request{Machine: c.machine, Data: c.data, Loadout: inv.Loadout}.Gaps()
}

// refreshOnChange is silent: the next session start tells what changed.
func refreshOnChange(c *call) error {
	_, err := c.refresh()
	return err
}

// discover reads the running host alone.
func (c *call) discover() inventory.Inventory {
	return host.Discover(c.machine, c.data, c.host)
}

// refresh takes the inventory and saves it.
func (c *call) refresh() (inventory.Inventory, error) {
	inv := c.discover()
	return inv, c.data.Save(inv.Path(c.data), &inv)
}

// exportPath lets the Bash tool find the inventory.
func (c *call) exportPath(path string) error {
	envFile := c.machine.Setting("CLAUDE_ENV_FILE")
	if envFile == "" {
		return nil
	}
	file, err := os.OpenFile(envFile, os.O_WRONLY|os.O_APPEND|os.O_CREATE, store.Private)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "export CAPSCOUT_CAPABILITIES=%s\n", text.Shell(path))
	return cmp.Or(err, file.Close())
}

func (c *call) noteSession(inv inventory.Inventory) error {
	// Compacting restarts no server, so the first note still holds.
	if c.event.SessionID == "" || c.event.Source == "compact" && c.data.Session(c.event.SessionID).Transcript != "" {
		return nil
	}
	session := store.Session{Transcript: c.event.Transcript, Launches: probe.Launches(inv.Loadout)}
	return c.data.NoteSession(c.event.SessionID, session, c.machine.Now())
}
