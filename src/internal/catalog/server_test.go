package catalog

import "testing"

func builtIn(t *testing.T) Servers {
	t.Helper()
	servers, problems := LoadServers("")
	for _, problem := range problems {
		t.Error(problem)
	}
	return servers
}

func TestEveryBuiltInServerSaysWhereItComesFrom(t *testing.T) {
	for _, s := range builtIn(t) {
		if s.Summary == "" || s.Publisher == "" || s.Evidence.Kind == "" || s.Evidence.Date == "" || s.Evidence.Detail == "" {
			t.Errorf("%s lacks a summary, a publisher or evidence", s.ID)
		}
	}
}
