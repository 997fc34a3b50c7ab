package cli

import manifest "capscout/.claude-plugin"

// versionLine is what --version prints.
func versionLine() string { return "capscout " + manifest.Version() }
