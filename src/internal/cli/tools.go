package cli

type toolsCmd struct{}
