package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"capscout/src/internal/cause"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
)

// failure is why a probe got no list. What is shown of it is made of our own
// words, because a server's stderr and every error's text may hold a secret.
type failure struct {
	inventory.Failure
	words      string               // the server's or the network's, which may say more than Cause
	connection inventory.Connection // empty when the server may be sound
	refusal    bool                 // it turned down the handshake, and another version may do
	needsName  bool                 // naming the server would get past it
	afterwards bool                 // it may be only the result of our hanging up
	silent     bool                 // it had not answered when its time was up
	namesValue bool                 // its Cause names the variable that had no value
	unreached  bool                 // no HTTP response came
}

func (f *failure) Error() string { return f.Cause }

func failuref(format string, args ...any) *failure {
	return &failure{Failure: inventory.Failure{Cause: fmt.Sprintf(format, args...)}, connection: inventory.Failed}
}

// undecided is why the probe cannot tell whether a server works.
func undecided(cause string) *failure { return &failure{Failure: inventory.Failure{Cause: cause}} }

func untilNamed(cause string) *failure {
	held := undecided(cause)
	held.needsName = true
	return held
}

func (f *failure) advise(advice string) *failure {
	f.Advice = advice
	return f
}

// saying adds the words in which to look for a better cause.
func (f *failure) saying(words string) *failure {
	f.words += "\n" + words
	return f
}

func tooLarge() *failure {
	return failuref("it sent more than the limit of %d MiB or %d messages", maxReply>>20, maxMessages).advise("report that to its author")
}

// explain picks the cause among the client's error, the end of the context and
// what the link saw.
func explain(err, interrupted error, seen *failure, inHandshake bool) *failure {
	if seen != nil && !seen.afterwards && (interrupted == nil || !seen.unreached) {
		return seen
	}
	if interrupted != nil {
		if late, ok := errors.AsType[*failure](interrupted); ok {
			own := *late
			return &own
		}
		return undecided("the probe was interrupted")
	}
	if own, ok := errors.AsType[*failure](err); ok {
		return own
	}
	if answer, ok := errors.AsType[*jsonrpc.Error](err); ok && !isClientSide(answer) {
		failed := failuref("it answered with error %d", answer.Code).saying(answer.Message)
		failed.refusal = inHandshake
		return failed
	}
	if seen != nil {
		return seen
	}
	return failuref("it answered with something that is not MCP").saying("")
}

// isClientSide tells the SDK's own errors, which have the type of a server's.
func isClientSide(err *jsonrpc.Error) bool {
	return err.Message == "connection is closing" || err.Message == "rejected by transport"
}

// diagnose gives a failure the cause that its words show, if they show one.
func (v visit) diagnose(ctx context.Context, failed *failure) *failure {
	if failed.words == "" {
		return failed
	}
	scene := v.scene()
	scene.Running = failed.silent
	scene.NodeVersion = func() string {
		node := "node"
		if runsAny(launch.Definition{Command: v.entry.Command}, node) {
			node = v.entry.Command
		} else if startsContainer(v.entry) {
			return ""
		}
		return v.output(ctx, v.given.Environ(), node, "--version")
	}
	found := scene.Explain(failed.words, failed.Cause)
	if found.Kind == inventory.Unexplained && (failed.Advice != "" || failed.needsName) {
		return failed
	}
	return &failure{Failure: found, connection: cmp.Or(failed.connection, inventory.Failed), namesValue: found.Kind == inventory.NoValue}
}

func (v visit) scene() cause.Scene {
	return cause.Scene{Machine: v.machine, Host: v.host, Server: v.server}
}

func mentions(words string, signs ...string) bool {
	words = strings.ToLower(words)
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(words, sign) })
}
