package cli

type resolveCmd struct{}
