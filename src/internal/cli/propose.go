package cli

type proposeCmd struct{}
