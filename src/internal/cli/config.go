package cli

import "capscout/src/internal/config"

// configFlag is embedded in the commands that read or write the user's choices.
type configFlag struct {
	Config string `help:"Use this config.json, such as another plugin's." placeholder:"FILE"`
}

func (f configFlag) configFile(a *app) config.File { return config.Locate(a.machine, a.data, f.Config) }
