package toolset

import (
	"cmp"
	"fmt"
	"time"

	"capscout/src/internal/cause"
	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/store"
	"capscout/src/internal/text"
)

// FailedRule is the doctor's rule for a server whose newest start failed.
const FailedRule = "failed"

// Witness is what saw a start.
type Witness int

// The witnesses.
const (
	Nothing Witness = iota
	ThisProbe
	ThisSession
	Earlier // a probe or a session, as remembered
	HostLog
)

// FailedStart is a server's newest start, if that failed.
type FailedStart struct {
	inventory.Failure
	Witness Witness
	At      time.Time // of an Earlier one, or one in the HostLog
	Log     string    // a file with the server's own words
	Mended  bool      // it failed in ThisSession, and a probe has started it since
}

// Failed says how a server's newest start failed. It starts nothing.
func (k *Knowledge) Failed(server inventory.Server) FailedStart {
	probed, live := k.probed[server.Name], k.session[k.key(server.Name)]
	record := k.load(server)
	recalled, logged := k.recalled(server, record), k.log()(server)
	switch {
	case live.Connection == inventory.Connected:
		return FailedStart{}
	case !probed.Reachable():
		return FailedStart{Failure: probed.Failure, Witness: ThisProbe}
	case k.isMended(server, record):
		return FailedStart{Witness: ThisSession, Mended: true}
	case !live.Reachable():
		return FailedStart{Failure: k.inSession(server, recalled), Witness: ThisSession, Log: logged.File}
	case probed.Connection == "" && !recalled.Reachable() && recalled.Failure.Kind != inventory.WantsSignIn:
		return FailedStart{Failure: recalled.Failure, Witness: Earlier, At: k.ownOutcome(record).At}
	// An app has another PATH than a terminal, so a probe does not speak for it.
	case !logged.Failed || !k.host.App && k.startedSince(server, record, logged.At) || !k.isAboutEntry(server, logged):
		return FailedStart{}
	}
	return FailedStart{Failure: k.explain(server, logged.Words), Witness: HostLog, At: logged.At, Log: logged.File}
}

// Repair returns the one right change to a failed entry, if a probe has found it.
func (k *Knowledge) Repair(server inventory.Server) (diag.Flaw[launch.Spec], bool) {
	flaw := k.Failed(server).Flaw(server)
	return flaw, flaw.Mend != nil
}

// Flaw words the failure. It has a Mend if its repair fits the entry as it is written.
func (f FailedStart) Flaw(server inventory.Server) diag.Flaw[launch.Spec] {
	flaw := diag.Flaw[launch.Spec]{
		Rule: FailedRule, Server: server.Name, Stops: f.Witness != HostLog,
		Cause: text.Capitalise(f.Cause), Advice: text.Capitalise(cmp.Or(f.Advice, "probe it for the cause")) + ".",
	}
	if _, err := f.Repair.Mend(server.Written().Launch); err == nil && f.Repair.Transport != "" {
		flaw.Mend, flaw.Mended = f.Repair.Mend, fmt.Sprintf("points it at where the probe found it (%s)", cmp.Or(f.Repair.New, string(f.Repair.Transport)))
	}
	return flaw
}

// inSession prefers a probe's finding, which can have a repair, to a log that explains nothing.
func (k *Knowledge) inSession(server inventory.Server, recalled inventory.Toolset) inventory.Failure {
	key := k.key(server.Name)
	if k.session[key].Connection == inventory.NeedsSignIn {
		return k.explain(server, "unauthorized")
	}
	words := k.sessionErrors[key]
	if logged := k.log()(server); logged.Failed && (logged.Session == "" || logged.Session == k.host.SessionID(k.machine)) {
		words = logged.Words + "\n" + words
	}
	failure := k.explain(server, words)
	if recalled.Connection == inventory.Failed && (failure.Kind == inventory.Unexplained || recalled.Failure.Repair.Transport != "") {
		return recalled.Failure
	}
	return failure
}

func (k *Knowledge) explain(server inventory.Server, words string) inventory.Failure {
	return cause.Scene{Machine: k.machine, Host: k.host, Server: server}.Explain(words, k.host.Title+" recorded no cause that capscout knows")
}

// isMended reports a server that failed in this session, and has worked in a probe since.
func (k *Knowledge) isMended(server inventory.Server, record memory) bool {
	if k.session[k.key(server.Name)].Connection != inventory.Failed {
		return false
	}
	return k.startedSince(server, record, cmp.Or(k.log()(server).At, k.sessionFailedAt, k.machine.Now().Add(time.Second)))
}

func (k *Knowledge) startedSince(server inventory.Server, record memory, at time.Time) bool {
	own := k.ownOutcome(record)
	return k.probed[server.Name].Connection == inventory.Connected || own.Connection == inventory.Connected && !own.At.Before(at.Truncate(time.Second))
}

// logNote is a file in tools/: the entry as it was when a logged failure was first read.
type logNote struct {
	store.Format
	Launch string `json:"launch"`
}

// isAboutEntry is false once the entry has changed since a logged start. A log
// does not hold the entry, so this goes by the note on that session, or else by
// the entry as it was when the log was first read.
func (k *Knowledge) isAboutEntry(server inventory.Server, logged host.Start) bool {
	if began, noted := k.data.Session(logged.Session).Launches[server.Name]; noted {
		return began == launchDigest(server)
	}
	var note logNote
	path := k.data.Path("tools", "log-"+store.Hash(logged.File, server.Name, logged.At.UTC().String())+".json")
	if store.Load(path, &note) != nil || note.Launch == "" {
		note.Launch = launchDigest(server)
		_ = k.data.Save(path, &note) // without it the warning lasts until the next start
	}
	return note.Launch == launchDigest(server)
}
