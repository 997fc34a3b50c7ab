package codex

import (
	"time"

	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
)

var client = host.Client{
	Wait:         30 * time.Second,
	WaitKeys:     []host.WaitKey{{Name: "startup_timeout_sec", Unit: time.Second}, {Name: "startup_timeout_ms", Unit: time.Millisecond}},
	Speaks:       map[launch.Transport][]launch.Transport{launch.HTTP: {launch.HTTP}},
	Certificates: []string{"CODEX_CA_CERTIFICATE", "SSL_CERT_FILE"},
	HelperKey:    "http_headers_helper",
	PassVariable: `add "%s" to the entry's env_vars`,
	WholeLines:   true,
	Drops:        inventory.Malformed | inventory.InnerRequired,
	Voids:        inventory.NoSchema,
}
