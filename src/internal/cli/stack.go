package cli

type stackCmd struct{}
