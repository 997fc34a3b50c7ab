package host

// Spawn is how a host departs from starting an entry just as it is written. Lists
// are words between spaces.
type Spawn struct {
	Tilde string // the parts in which it expands a leading ~: command, argument, env, cwd
	// Proxies are the variables whose proxy gets even a plain http request to loopback.
	Proxies    string
	PluginRoot string // the placeholder for a plugin's folder, where its servers do not start there

	SplitsCommand bool // it takes a whole line as the command
	RunsText      bool // it hands a file with no #! line to sh
	ResolvesNames bool // an env value that is a variable's name stands for that variable
	StrictURL     bool // it does not trim a URL
	NoFolder      bool // it starts a server in a folder of its own choice
}
