package probe

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/net/http/httpproxy"

	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/source"
)

// remote is a server at a URL. Every request passes through it, a redirect and
// the endpoint that an SSE stream names included. It has no OAuth handler, so
// a 401 is only reported.
type remote struct {
	ctx         context.Context
	cancel      context.CancelFunc
	entry       launch.Definition
	origin      string
	network     *http.Transport
	read, count atomic.Int64
	page        atomic.Bool             // it answered with HTML
	failure     atomic.Pointer[failure] // the first
}

func (v visit) dial(ctx context.Context) (link, *failure) {
	address, err := url.Parse(v.entry.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		wrong := failuref("its URL is not an http or https address").advise("correct the entry")
		if len(v.given.Unset) > 0 {
			wrong.Kind = inventory.NoValue
		}
		return nil, wrong
	}
	r := &remote{entry: v.entry, origin: origin(address), network: v.network()}
	r.ctx, r.cancel = context.WithCancel(ctx)
	return r, nil
}

// network has the host's proxy and certificates, which its settings can choose.
func (v visit) network() *http.Transport {
	own := func(name string) string {
		return cmp.Or(host.Own(v.machine, v.server, name), host.Own(v.machine, v.server, strings.ToLower(name)))
	}
	proxy := (&httpproxy.Config{HTTPProxy: own("HTTP_PROXY"), HTTPSProxy: own("HTTPS_PROXY"), NoProxy: own("NO_PROXY")}).ProxyFunc()
	trust := &tls.Config{}
	for _, variable := range v.host.Client.Certificates {
		if authorities, err := source.Bytes(v.machine.Abs(own(variable))); err == nil && trust.RootCAs == nil {
			system, _ := x509.SystemCertPool() // the file's may be enough
			trust.RootCAs = cmp.Or(system, x509.NewCertPool())
			trust.RootCAs.AppendCertsFromPEM(authorities)
		}
		// A host that runs on Node.js obeys this too.
		trust.InsecureSkipVerify = trust.InsecureSkipVerify || strings.HasPrefix(variable, "NODE_") && own("NODE_TLS_REJECT_UNAUTHORIZED") == "0"
	}
	return &http.Transport{ForceAttemptHTTP2: true, TLSClientConfig: trust, Proxy: func(request *http.Request) (*url.URL, error) { return proxy(request.URL) }}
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
			return r.fail(failuref("it redirected more than %d times", maxRedirects).advise("put the final URL in the entry"))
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
	if r.page.Load() {
		seen.words = "text/html"
	}
	r.cancel()
	r.network.CloseIdleConnections()
	return seen
}

func (r *remote) fail(failed *failure) error {
	r.failure.CompareAndSwap(nil, failed)
	return failed
}

// RoundTrip adds the entry's headers, which must reach no other origin.
func (r *remote) RoundTrip(request *http.Request) (*http.Response, error) {
	if origin(request.URL) != r.origin {
		return nil, r.fail(undecided("it redirected to another origin, which the probe does not follow").advise("put the final URL in the entry"))
	}
	request = request.Clone(r.ctx)
	for name, value := range r.entry.Headers {
		if request.Header.Get(name) == "" {
			request.Header.Set(name, value)
		}
	}
	response, err := r.network.RoundTrip(request)
	if err != nil {
		failed := failuref("it could not be reached").saying(err.Error())
		failed.unreached = true
		return nil, r.fail(failed)
	}
	if response.StatusCode >= http.StatusBadRequest && request.Method != http.MethodDelete {
		_ = r.fail(refused(response.StatusCode)) // the client reads the response too, and may yet succeed
	}
	if response.StatusCode == http.StatusOK && strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
		r.page.Store(true)
	}
	response.Body = &meteredBody{response.Body, r}
	return response, nil
}

func refused(status int) *failure {
	failed := failuref("it answered HTTP %d %s", status, http.StatusText(status)).saying(fmt.Sprint("HTTP ", status))
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		failed.connection = inventory.NeedsSignIn
		return failed
	}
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
	if b.remote.read.Add(int64(n)) > maxReply || b.remote.count.Add(int64(bytes.Count(buffer[:n], []byte(`"jsonrpc"`)))) > maxMessages {
		defer b.remote.cancel()
		return 0, b.remote.fail(tooLarge())
	}
	return n, err
}
