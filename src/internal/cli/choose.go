package cli

type chooseCmd struct{}
