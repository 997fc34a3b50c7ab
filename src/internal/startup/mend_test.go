package startup

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/hosts"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
)

// Each entry is mended, written and parsed again until no flaw has a repair.
func TestMendsEndInTheEntryThatWasMeant(t *testing.T) {
	for _, test := range []struct{ host, broken, meant string }{
		{"claude", `{"command":"A=1 npx -y a 'b c'","args":["c"]}`, `{"command":"npx","args":["-y","a","b c","c"],"env":{"A":"1"}}`},
		{"claude", `{"command":"cmd","args":["/c","npx -y a"]}`, `{"command":"npx","args":["-y","a"]}`},
		{"claude", `{"type":"stdio","command":"https://a.test/sse","args":[],"env":{}}`, `{"type":"sse","url":"https://a.test/sse"}`},
		{"claude", `{"command":"node","args":["~/a.js","${workspaceFolder}/b","$MY_DIR/c"]}`, `{"command":"node","args":["${HOME}/a.js","./b","${MY_DIR}/c"]}`},
		{"claude", `{"command":"docker","args":["run","-dt","a","-e","LEVEL=1"],"env":{"B":"2"}}`, `{"command":"docker","args":["run","-e","B","-i","-e","LEVEL=1","a"],"env":{"B":"2"}}`},
		{"claude", `{"command":"sh","args":["-c","exec docker run -t a"]}`, `{"command":"sh","args":["-c","exec docker run -i  a"]}`},
		{"claude", `{"command":"docker","args":["run","-i","-v","~/a:/a","--mount=type=bind,src=~/b,dst=/b","a"]}`, `{"command":"docker","args":["run","-i","-v","${HOME}/a:/a","--mount=type=bind,src=${HOME}/b,dst=/b","a"]}`},
		{"claude", `{"type":"http","url":"localhost:9/mcp","headers":{"Authorization:":"Bearer Bearer {env:T}"}}`, `{"type":"http","url":"http://localhost:9/mcp","headers":{"Authorization":"Bearer ${T}"}}`},
		{"copilot", `{"command":"node","args":["--no-warnings a.js --verbose"],"env":{"A":"${env:B}"}}`, `{"command":"node","args":["--no-warnings","a.js","--verbose"],"env":{"A":"${B}"}}`},
		{"gemini", `{"command":"docker","args":["run","-i","-e","A_TOKEN","a"]}`, `{"command":"docker","args":["run","-i","-e","A_TOKEN","a"],"env":{"A_TOKEN":"${A_TOKEN}"}}`},
		{"codex", `{"command":"docker","args":["run","-i","-e","A_TOKEN","a"]}`, `{"command":"docker","args":["run","-i","-e","A_TOKEN","a"],"env_vars":["A_TOKEN"]}`},
		{"codex", `{"command":"a","args":["~/b"],"env":{"A":"${A}","C":"1"},"env_vars":["B"]}`, `{"command":"a","args":["/h/b"],"env":{"C":"1"},"env_vars":["B","A"]}`},
		{"codex", `{"command":"a","env":{"A":"$MY_B"}}`, `{"command":"sh","args":["-c","A=\"${MY_B}\" exec a"],"env_vars":["MY_B"]}`},
		{"codex", `{"url":"https://a.test","http_headers":{"Authorization":"Bearer ${T}"}}`, `{"url":"https://a.test","bearer_token_env_var":"T"}`},
		{"codex", `{"command":"https://a.test/mcp"}`, `{"url":"https://a.test/mcp"}`},
		{"opencode", `{"type":"local","command":["npx -y a"],"environment":{"A":"${B}","C":"${env:D}"}}`, `{"type":"local","command":["npx","-y","a"],"environment":{"A":"{env:B}","C":"{env:D}"}}`},
		{"vscode", `{"command":"a","args":["~/b","${B}"]}`, `{"command":"a","args":["~/b","${env:B}"]}`},
		{"cursor", `{"command":"npx -y a","env":{"A":"${B}"}}`, `{"command":"npx -y a","env":{"A":"${env:B}"}}`},
	} {
		t.Run(test.host, func(t *testing.T) {
			h, m := hosts.Find(test.host), machine.Machine{OS: "linux", Home: "/h", Dir: t.TempDir(), Environ: []string{"A_TOKEN=x"}}
			locations, err := h.Writer.Locate(m, inventory.User)
			if err != nil {
				t.Fatal(err)
			}
			parse := func(entry any) inventory.Server {
				document, _ := locations[0].Syntax.Set(nil, entry, locations[0].Path("a")...)
				servers, err := h.Writer.Parse(locations[0], document)
				if err != nil || len(servers) != 1 || servers[0].State != inventory.Active {
					t.Fatalf("%s: %v", document, err)
				}
				return servers[0]
			}
			encode := func(spec launch.Spec, err error) any {
				entry, encodeErr := h.Writer.Encode(spec.Unseal())
				if err != nil || encodeErr != nil {
					t.Fatal(test.broken, err, encodeErr)
				}
				return entry
			}
			server := parse(json.RawMessage(test.broken))
			for range 10 {
				flaws := Check(m, h, server, false)
				if i := slices.IndexFunc(flaws, func(f diag.Flaw[launch.Spec]) bool { return f.Mend != nil }); i >= 0 {
					server = parse(encode(flaws[i].Mend(server.Launch)))
				}
			}
			if got, want := encode(server.Launch, nil), encode(parse(json.RawMessage(test.meant)).Launch, nil); !reflect.DeepEqual(got, want) {
				t.Errorf("%s\n got %s\nwant %s", test.broken, got, want)
			}
		})
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("docker", "run", "-", "--mount")
	f.Add("sh", "-c", "docker exec -t a; ${A:-~}", "%A_B%")
	f.Add("npx a", "${env:", "'", "-e ''")
	f.Fuzz(func(t *testing.T, command, a, b, c string) {
		for _, h := range hosts.All() {
			spec := launch.New(launch.Definition{Transport: launch.Stdio, Dialect: h.Dialect, Command: command, Args: []string{a, b, c}, Env: map[string]string{"A": c}})
			for _, flaw := range Check(machine.Machine{OS: "linux", Dir: "/gone"}, h, inventory.NewServer(inventory.Item{Scope: inventory.Project}, 1, spec), false) {
				if flaw.Advice == "" {
					t.Errorf("%s has no advice", flaw.Cause)
				}
				if flaw.Mend == nil {
					continue
				}
				if mended, err := flaw.Mend(spec); err != nil || reflect.DeepEqual(mended.Unseal(), spec.Unseal()) {
					t.Errorf("%s changes nothing: %v", flaw.Mended, err)
				}
			}
		}
	})
}
