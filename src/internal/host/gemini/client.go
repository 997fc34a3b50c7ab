package gemini

import (
	"time"

	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/source"
)

var client = host.Client{
	Wait: 10 * time.Minute, WaitKeys: []host.WaitKey{{Name: "timeout", Unit: time.Millisecond}},
	Speaks:       map[launch.Transport][]launch.Transport{launch.HTTP: {launch.HTTP}, launch.SSE: {launch.SSE}},
	StatesNone:   statesNoTransport,
	Certificates: []string{"NODE_EXTRA_CA_CERTS"},
	WholeLines:   true, ChecksVersion: true,
	Drops: inventory.Undeclared | inventory.LaterPage,
	Voids: inventory.NoSchema | inventory.NotObject | inventory.Malformed | inventory.Loose | inventory.OddOutput,

	MostTools: 512, FewerTools: "List the ones you need under includeTools in the entry",
}

func statesNoTransport(server inventory.Server) bool {
	file, _ := source.JSON(server.Source, source.JSONC) // it has just been read
	entry := file.Get("mcpServers", server.Name)
	return !entry.Get("type").Exists() && !entry.Get("httpUrl").Exists()
}
