package copilot

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"capscout/src/internal/host"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
)

var client = host.Client{
	Wait: time.Minute, WaitKeys: []host.WaitKey{{Name: "timeout", Unit: time.Millisecond, Least: time.Minute}},
	Speaks:       map[launch.Transport][]launch.Transport{launch.HTTP: {launch.HTTP}, launch.SSE: {launch.SSE}},
	Certificates: []string{"NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"},
	Log:          logs,
}

// logs reads only the newest process's log, since it records no start that worked.
// Nor does it record the folder, so it says nothing of a project's server.
func logs(m machine.Machine) func(inventory.Server) host.Start {
	folder, failures := scan.Under(home(m), "logs"), map[string]host.Start{}
	files, _ := os.ReadDir(folder) // absent until its first start
	if files = slices.DeleteFunc(files, func(f os.DirEntry) bool { return !strings.HasPrefix(f.Name(), "process-") }); len(files) > 0 {
		file := filepath.Join(folder, files[len(files)-1].Name())
		tail, _ := host.ReadLog(file)
		for line := range strings.Lines(tail) {
			if head, record, found := strings.Cut(line, " MCP server connection failed "); found {
				stamp, _, _ := strings.Cut(head, " ")
				at, _ := time.Parse(time.RFC3339, stamp) // without one it is too old to count
				words := gjson.Get(record, "stderr_detail").Str + "\n" + gjson.Get(record, "raw_error").Str
				failures[gjson.Get(record, "server_name").Str] = host.Start{File: file, At: at, Failed: true, Words: words}
			}
		}
	}
	return func(server inventory.Server) host.Start {
		if server.Scope == inventory.Project {
			return host.Start{}
		}
		return failures[server.Name]
	}
}
