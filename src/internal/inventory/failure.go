package inventory

import (
	"errors"
	"slices"
	"strings"
	"time"

	"capscout/src/internal/diag"
	"capscout/src/internal/launch"
)

// Failure is why a server gave no tools. Its texts are clauses of our own, and
// may be shown and stored.
type Failure struct {
	Cause  string      `json:"reason,omitempty"`
	Advice string      `json:"advice,omitempty"`
	Kind   FailureKind `json:"kind,omitempty"`
	// Waited is the host's time limit, where that is what the server missed.
	Waited time.Duration `json:"waited,omitempty"`
	Repair Repair        `json:"repair,omitzero"`
}

func (f Failure) String() string { return diag.Fault{Cause: f.Cause, Advice: f.Advice}.String() }

// FailureKind marks the failures that some code treats apart from the rest.
type FailureKind string

// The kinds.
const (
	Unexplained FailureKind = "unexplained" // nothing more is known than how it ended
	InLine      FailureKind = "line"        // reading the launch line and its files may show it too
	NoValue     FailureKind = "no-value"    // a variable that the entry names is unset or withheld
	WantsSignIn FailureKind = "sign-in"     // the host may hold a token that the probe lacks
)

// Repair is a change to a hosted entry, with which the probe reached the server.
// It holds only fixed pieces such as /mcp, since the address may be a secret.
type Repair struct {
	Transport launch.Transport `json:"transport,omitempty"`
	Old       string           `json:"old,omitempty"`
	New       string           `json:"new,omitempty"`
	AtEnd     bool             `json:"at_end,omitempty"` // of the path; else at the start of the address
	Whole     bool             `json:"whole,omitempty"`  // New replaces all of the path
}

// Address returns the changed address, if it has the old piece.
func (r Repair) Address(address string) (string, bool) {
	if !r.AtEnd {
		rest, found := strings.CutPrefix(address, r.Old)
		return r.New + rest, found
	}
	end := strings.IndexAny(address+"?", "?#")
	head, found := strings.CutSuffix(address[:end], r.Old)
	if parts := strings.SplitN(head, "/", 4); r.Whole { // the scheme, nothing, the host and the path
		head, found = strings.Join(parts[:min(len(parts), 3)], "/"), len(parts) == 4 && parts[1] == ""
	}
	return head + r.New + address[end:], found
}

// Mend applies the repair to an entry as it is written.
func (r Repair) Mend(spec launch.Spec) (launch.Spec, error) {
	d := spec.Unseal()
	address, fits := r.Address(d.URL)
	allVariable := strings.TrimSpace(d.Dialect.Plain(d.URL)) == ""
	d.URL, d.Transport = address, r.Transport
	mended := launch.New(d)
	if !fits || r.Old != r.New && allVariable || !slices.Equal(mended.Placeholders(), spec.Placeholders()) {
		return spec, errors.New("that part of its address comes from a variable; correct the variable")
	}
	return mended, nil
}
