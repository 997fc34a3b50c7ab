package probe

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"capscout/src/internal/inventory"
)

// failure is why a probe got no list. Its reason is made of our own words and
// of numbers, because a server's stderr and every error's text may hold a secret.
type failure struct {
	reason     string
	connection inventory.Connection // empty when the server may be sound
	refusal    bool                 // it turned down the handshake, and another version may do
	needsName  bool                 // naming the server would get past it
	afterwards bool                 // it may be only the result of our hanging up
}

func (f *failure) Error() string { return f.reason }

func failuref(format string, args ...any) *failure {
	return &failure{reason: fmt.Sprintf(format, args...), connection: inventory.Failed}
}

func untilNamed(reason string) *failure { return &failure{reason: reason, needsName: true} }

func tooLarge() *failure { return failuref("sent more than the limit of %d MiB", maxReply>>20) }

// explain picks the cause among the client's error, the end of the context and
// what the link saw.
func explain(err, interrupted error, seen *failure, inHandshake bool) *failure {
	if interrupted != nil {
		if late, ok := errors.AsType[*failure](interrupted); ok {
			return late
		}
		return &failure{reason: "the probe was interrupted"}
	}
	if seen != nil && !seen.afterwards {
		return seen
	}
	if answer, ok := errors.AsType[*jsonrpc.Error](err); ok && !isClientSide(answer) {
		failed := failuref("answered with error %d%s", answer.Code, hint(answer.Message))
		failed.refusal = inHandshake
		return failed
	}
	if seen != nil {
		return seen
	}
	return failuref("answered with something that is not MCP")
}

// isClientSide tells the SDK's own errors, which have the type of a server's.
func isClientSide(err *jsonrpc.Error) bool {
	return err.Message == "connection is closing" || err.Message == "rejected by transport"
}

// hint classifies a server's own words.
func hint(words string) string {
	for _, kind := range []struct {
		hint  string
		signs []string
	}{
		{"the registry has no such package or version", []string{"e404", "etarget", "not found in the package registry", "manifest unknown"}},
		{"the container engine is not running", []string{"docker daemon", "cannot connect to podman"}},
		{"a file or module is missing", []string{"cannot find module", "cannot find package", "no module named", "no such file", "not found"}},
		{"it cannot reach something that it needs", []string{"econnrefused", "connection refused", "enotfound", "eai_again"}},
		{"it seems to want a credential", []string{"api key", "api_key", "apikey", "credential", "unauthorized", "authentication", "password", "access token", "_token"}},
	} {
		if mentions(words, kind.signs...) {
			return ": " + kind.hint
		}
	}
	return ""
}

func mentions(words string, signs ...string) bool {
	words = strings.ToLower(words)
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(words, sign) })
}
