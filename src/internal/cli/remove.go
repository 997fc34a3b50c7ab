package cli

type removeCmd struct{}
