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
	Reason     string               `json:"reason,omitempty"`
}

// latestOutcome is what this call saw. Tools that the host has shown outweigh a
// probe that failed.
func (k *Knowledge) latestOutcome(server inventory.Server, shown bool) outcome {
	probed, live := k.probed[server.Name], k.session[k.key(server.Name)]
	switch {
	case live.Connection == inventory.Failed && probed.Connection != inventory.Failed:
		return outcome{k.host.ID, k.machine.Timestamp(), inventory.Failed, "failed to connect in its last session"}
	case probed.Connection == "", shown && !probed.Reachable():
		return outcome{}
	}
	return outcome{k.host.ID, k.machine.Timestamp(), probed.Connection, probed.Unavailable}
}

// holds keeps a failure until another outcome replaces it or the entry changes.
// A request to sign in is one only if the entry sends headers of its own: else
// the host may well hold a token, which no probe ever will.
func (k *Knowledge) holds(server inventory.Server, o outcome) bool {
	if o.Connection == inventory.Failed || o.Connection == inventory.NeedsSignIn && len(server.Launch.Expand(k.machine).Headers) > 0 {
		return true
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

func (k *Knowledge) isOurs(o outcome) bool { return o.Host == "" || o.Host == k.host.ID }
