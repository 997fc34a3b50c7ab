package probe

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
)

// remote is a server at a URL. Every request passes through it, a redirect and
// the endpoint that an SSE stream names included. It has no OAuth handler, so
// a 401 is only reported.
type remote struct {
	ctx     context.Context
	cancel  context.CancelFunc
	entry   launch.Definition
	origin  string
	read    atomic.Int64
	failure atomic.Pointer[failure] // the first
}

func (v visit) dial(ctx context.Context) (link, *failure) {
	address, err := url.Parse(v.entry.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, failuref("its URL is not an http or https address; correct the entry")
	}
	r := &remote{entry: v.entry, origin: origin(address)}
	r.ctx, r.cancel = context.WithCancel(ctx)
	return r, nil
}

func origin(address *url.URL) string {
	usualPort := "80"
	if address.Scheme == "https" {
		usualPort = "443"
	}
	return address.Scheme + "://" + net.JoinHostPort(strings.ToLower(address.Hostname()), cmp.Or(address.Port(), usualPort))
}

func (r *remote) transport() mcp.Transport {
	client := &http.Client{Transport: r, CheckRedirect: func(_ *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects {
			return r.fail(failuref("redirected more than %d times", maxRedirects))
		}
		return nil
	}}
	// The size limits are off because RoundTrip has its own.
	if r.entry.Transport == launch.SSE {
		return &mcp.SSEClientTransport{Endpoint: r.entry.URL, HTTPClient: client, MaxEventSize: -1}
	}
	return &mcp.StreamableClientTransport{Endpoint: r.entry.URL, HTTPClient: client, MaxEventSize: -1, MaxRetries: -1, DisableStandaloneSSE: true}
}

func (r *remote) end() observed {
	seen := observed{failure: r.failure.Load()}
	r.cancel()
	return seen
}

func (r *remote) fail(failed *failure) error {
	r.failure.CompareAndSwap(nil, failed)
	return failed
}

// RoundTrip adds the entry's headers, which must reach no other origin.
func (r *remote) RoundTrip(request *http.Request) (*http.Response, error) {
	if origin(request.URL) != r.origin {
		return nil, r.fail(failuref("redirected to another origin, which the probe does not follow; put the final URL in the entry"))
	}
	request = request.Clone(r.ctx)
	for name, value := range r.entry.Headers {
		if request.Header.Get(name) == "" {
			request.Header.Set(name, value)
		}
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, r.fail(unreachable(err))
	}
	if response.StatusCode >= http.StatusBadRequest && request.Method != http.MethodDelete {
		_ = r.fail(refused(response.StatusCode)) // the client reads the response too, and may yet succeed
	}
	response.Body = &meteredBody{response.Body, r}
	return response, nil
}

func unreachable(err error) *failure {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return failuref("its host name was not found")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return failuref("its certificate is not trusted")
	}
	return failuref("could not be reached; check that it is running at that URL")
}

func refused(status int) *failure {
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		return &failure{reason: fmt.Sprintf("needs sign-in (HTTP %d), which the probe never starts", status), connection: inventory.NeedsSignIn}
	}
	failed := failuref("answered HTTP %d %s", status, http.StatusText(status))
	failed.refusal = status < http.StatusInternalServerError && status != http.StatusTooManyRequests
	return failed
}

// meteredBody holds all of a server's responses to one limit.
type meteredBody struct {
	io.ReadCloser
	remote *remote
}

func (b *meteredBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	if b.remote.read.Add(int64(n)) > maxReply {
		return 0, b.remote.fail(tooLarge())
	}
	return n, err
}
