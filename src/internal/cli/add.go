package cli

type addCmd struct{}
