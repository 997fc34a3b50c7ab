package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	gaugeDelay    = 500 * time.Millisecond
	gaugeInterval = 100 * time.Millisecond
	gaugeWidth    = 18
	eraseLine     = "\r\x1b[K"
)

// gauge shows the progress of a scan that turns out to be slow.
type gauge struct {
	done, total, files atomic.Int64
	stopped            chan struct{}
	drawing            sync.WaitGroup
}

func startGauge(out io.Writer, visible bool) *gauge {
	g := &gauge{stopped: make(chan struct{})}
	if visible {
		g.drawing.Go(func() { g.draw(out) })
	}
	return g
}

func (g *gauge) set(done, total, files int) {
	g.total.Store(int64(total))
	g.done.Store(int64(done))
	g.files.Store(int64(files))
}

// stop returns once the gauge's line is blank again.
func (g *gauge) stop() {
	close(g.stopped)
	g.drawing.Wait()
}

func (g *gauge) draw(out io.Writer) {
	for wait := gaugeDelay; ; wait = gaugeInterval {
		select {
		case <-time.After(wait):
			filled := int(gaugeWidth * g.done.Load() / max(g.total.Load(), 1))
			_, _ = fmt.Fprintf(out, "%sScanning [%-*s] %d files", eraseLine, gaugeWidth, strings.Repeat("#", filled), g.files.Load())
		case <-g.stopped:
			if wait != gaugeDelay {
				_, _ = io.WriteString(out, eraseLine)
			}
			return
		}
	}
}
