package cli

type discoverCmd struct{}
