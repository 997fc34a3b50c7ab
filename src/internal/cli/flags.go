package cli

import "capscout/src/internal/config"

// hostFlag is embedded in the commands that are about one host.
type hostFlag struct {
	Host *string `effects:"none" enum:"${hosts}" help:"Read this host (${enum}) instead of the running one." placeholder:"HOST"`
}

// configFlag is embedded in the commands that read or write the user's choices.
type configFlag struct {
	Config string `effects:"writes" help:"Use this config.json, such as another plugin's." placeholder:"FILE"`
}

func (f configFlag) configFile(a *app) config.File { return config.Locate(a.Machine, a.Data, f.Config) }
