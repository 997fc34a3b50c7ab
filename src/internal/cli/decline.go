package cli

type declineCmd struct{}
