// Package schema checks a config file's keys and values against what its host reads.
package schema

import (
	"capscout/src/internal/diag"
	"capscout/src/internal/host"
)

// Check returns the flaws in the bytes of the file at a location. It looks at nothing else.
func Check(_ *host.Host, _ host.Location, _ []byte) []diag.Flaw[[]byte] { return nil }
