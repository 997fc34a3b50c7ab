package probe

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// messages is a server's stdout without the banners and log lines, at which
// the SDK would give up.
type messages struct {
	lines         *bufio.Scanner
	pending       bytes.Buffer
	passed, noise int // bytes
	count         int
	wholeLines    bool   // the host loses a reply that follows other text
	hangUp        func() // frees a client that is stuck writing

	noisyLines atomic.Int64
	spoke      atomic.Bool
	failure    atomic.Pointer[failure]
}

func newMessages(stdout io.Reader) *messages {
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, maxReply)
	return &messages{lines: lines, hangUp: func() {}}
}

func (m *messages) Read(buffer []byte) (int, error) {
	for m.pending.Len() == 0 {
		if failed := m.failure.Load(); failed != nil {
			m.hangUp()
			return 0, failed
		}
		switch {
		case m.lines.Scan():
			m.take(m.lines.Bytes())
		case errors.Is(m.lines.Err(), bufio.ErrTooLong):
			m.failure.Store(tooLarge())
		default:
			return 0, io.EOF
		}
	}
	return m.pending.Read(buffer)
}

func (m *messages) take(line []byte) {
	// A banner with no line break, or a byte-order mark, may come first.
	message := bytes.TrimSpace(line[max(bytes.IndexByte(line, '{'), 0):])
	decoded, err := jsonrpc.DecodeMessage(message)
	if err != nil || !json.Valid(message) {
		if len(message) > 0 {
			m.noisyLines.Add(1)
		}
		if m.noise += len(line) + 1; m.noise > maxNoise {
			m.failure.Store(failuref("it wrote more than the limit of %d MiB of other output on its stdout", maxNoise>>20).advise("have it log to stderr"))
		}
		return
	}
	if _, isReply := decoded.(*jsonrpc.Response); isReply && m.wholeLines && len(bytes.TrimSpace(line)) > len(message) {
		m.failure.Store(failuref("it prints text with no line break, or a byte-order mark, on stdout before its answer, so the host cannot read that as JSON").advise("have it log to stderr"))
		return
	}
	m.spoke.Store(true)
	if m.passed, m.count = m.passed+len(message), m.count+1; m.passed > maxReply || m.count > maxMessages {
		m.failure.Store(tooLarge())
		return
	}
	m.pending.Write(message)
	m.pending.WriteByte('\n')
}

func (m *messages) observed() observed {
	return observed{failure: m.failure.Load(), noise: int(m.noisyLines.Load())}
}
