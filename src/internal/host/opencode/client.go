package opencode

import (
	"time"

	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
)

var client = host.Client{
	Wait: 30 * time.Second, WaitKeys: []host.WaitKey{{Name: "timeout", Unit: time.Millisecond}},
	Certificates: []string{"NODE_EXTRA_CA_CERTS"},
	WholeLines:   true, ChecksVersion: true, SendsLongNames: true,
	Drops: inventory.Undeclared,
	Voids: inventory.NoSchema | inventory.NotObject | inventory.Malformed | inventory.Loose,
}
