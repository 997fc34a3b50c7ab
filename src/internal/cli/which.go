package cli

type whichCmd struct{}
