package cli

type listCmd struct{}
