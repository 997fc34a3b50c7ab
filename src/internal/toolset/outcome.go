package toolset

import (
	"slices"
	"time"

	"capscout/src/internal/inventory"
)

// outcomeLife is how long an outcome is repeated, unless it is a failure.
const outcomeLife = time.Hour

// outcome is what a probe or a session last saw of the server.
type outcome struct {
	Host       string               `json:"host,omitempty"` // empty counts for any
	At         time.Time            `json:"at"`
	Connection inventory.Connection `json:"connection"`
	inventory.Failure
}

// latestOutcome is what this call saw. Tools that the host has shown outweigh a
// probe that failed.
func (k *Knowledge) latestOutcome(server inventory.Server, shown bool) outcome {
	probed, live := k.probed[server.Name], k.session[k.key(server.Name)]
	switch {
	case live.Connection == inventory.Failed && probed.Connection == "":
		if start := k.Failed(server); !start.Mended {
			return outcome{k.host.ID, k.machine.Timestamp(), inventory.Failed, start.Failure}
		}
		return outcome{}
	case probed.Connection == "", shown && !probed.Reachable():
		return outcome{}
	}
	return outcome{k.host.ID, k.machine.Timestamp(), probed.Connection, probed.Failure}
}

// holds keeps a failure until a later start works, the entry changes, a missing
// variable is set or the host is told to wait longer.
// A request to sign in is one only if the entry sends a credential of its own: else
// the host may well hold a token, which no probe ever will.
func (k *Knowledge) holds(server inventory.Server, o outcome) bool {
	if o.Connection == inventory.Failed || o.Connection == inventory.NeedsSignIn && o.Kind != inventory.WantsSignIn && (o.Advice != "" || len(server.Launch.Expand(k.machine).Headers) > 0) {
		if given := k.host.Variables().Hand(k.machine, server); o.Kind == inventory.NoValue && !given.NoToken && len(given.Unset)+len(given.Withheld)+len(given.Ignored) == 0 {
			return false
		}
		logged := k.log()(server)
		return (logged.Failed || !logged.At.Truncate(time.Second).After(o.At)) && (o.Waited == 0 || k.host.Wait(k.machine, server) <= o.Waited)
	}
	return k.machine.Now().Sub(o.At) < outcomeLife
}

// forgetFailures ends the failure of each server that the session has connected
// to. It cannot wait for Remember, which most sessions never reach.
func (k *Knowledge) forgetFailures() {
	for _, server := range k.servers {
		if k.session[k.key(server.Name)].Connection == inventory.Connected && !k.recall(server).Reachable() {
			record := k.load(server)
			k.setOutcome(&record, outcome{})
			_ = k.data.Save(k.memoryPath(server), &record) // the next call tries again
		}
	}
}

func (k *Knowledge) setOutcome(record *memory, latest outcome) {
	record.Others = slices.DeleteFunc(append(record.Others, record.Outcome), func(o outcome) bool { return o.Connection == "" || k.isOurs(o) })
	record.Outcome = latest
}

func (k *Knowledge) ownOutcome(record memory) (own outcome) {
	for _, o := range append(record.Others, record.Outcome) {
		if k.isOurs(o) && o.Connection != "" {
			own = o
		}
	}
	return own
}

func (k *Knowledge) isOurs(o outcome) bool { return o.Host == "" || o.Host == k.host.ID }
