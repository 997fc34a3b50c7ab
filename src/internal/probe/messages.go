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

	noisyLines atomic.Int64
	failure    atomic.Pointer[failure]
}

func newMessages(stdout io.Reader) *messages {
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, maxReply)
	return &messages{lines: lines}
}

func (m *messages) Read(buffer []byte) (int, error) {
	for m.pending.Len() == 0 {
		if failed := m.failure.Load(); failed != nil {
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
	if _, err := jsonrpc.DecodeMessage(message); err != nil || !json.Valid(message) {
		if len(message) > 0 {
			m.noisyLines.Add(1)
		}
		if m.noise += len(line) + 1; m.noise > maxNoise {
			m.failure.Store(failuref("wrote more than the limit of %d MiB of other output on its stdout", maxNoise>>20))
		}
		return
	}
	if m.passed += len(message); m.passed > maxReply {
		m.failure.Store(tooLarge())
		return
	}
	m.pending.Write(message)
	m.pending.WriteByte('\n')
}

func (m *messages) observed() observed {
	return observed{failure: m.failure.Load(), noise: int(m.noisyLines.Load())}
}
