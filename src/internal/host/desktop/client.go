package desktop

import (
	"path/filepath"
	"strings"
	"time"

	"capscout/src/internal/host"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
)

var client = host.Client{Wait: time.Minute, WholeLines: true, MindsNoise: true, Log: logs}

// logs reads the one file that the app keeps for each server, with every start in it.
func logs(m machine.Machine) func(inventory.Server) host.Start {
	folder := scan.Under(home(m), "logs")
	if m.OS == "darwin" {
		folder = m.InHome("Library", "Logs", "Claude")
	}
	return func(server inventory.Server) host.Start {
		file := scan.Under(folder, "mcp-server-"+filepath.Base(server.Name)+".log")
		tail, at := host.ReadLog(file)
		begins := strings.LastIndex(tail, "Initializing server...")
		last := tail[max(begins, 0):]
		worked := strings.Contains(last, "Message from server")
		if begins < 0 || !worked && !strings.Contains(last, "[error]") {
			return host.Start{}
		}
		return host.Start{File: file, At: at, Failed: !worked, Words: last}
	}
}
