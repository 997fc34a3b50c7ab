package snippet

import (
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

type addCommand struct {
	Line
	Scope  string `short:"s"`
	DryRun bool
}

func parseLine(t *testing.T, words ...string) (addCommand, Server, error) {
	t.Helper()
	var add addCommand
	if _, err := kong.Must(&add).Parse(words); err != nil {
		return add, Server{}, err
	}
	s, err := add.Server()
	return add, s, err
}

func TestLineTakesEverySpelling(t *testing.T) {
	// In a line, ~~ is a space within a word.
	for line, want := range map[string]string{
		"n -- npx -y p":                                       "n: stdio npx|-y|p",
		"-- n npx -y p":                                       "n: stdio npx|-y|p",
		"n npx -- -y p":                                       "n: stdio npx|-y|p",
		"n npx -y p --port 1":                                 "n: stdio npx|-y|p|--port|1",
		"n run -- a -- -e b":                                  "n: stdio run|a|--|-e|b",
		"n npx -e A=1 B=2 -t stdio p":                         "n: stdio npx|p -e A=1 -e B=2",
		"-e A=1 B=2 n npx p":                                  "n: stdio npx|p -e A=1 -e B=2",
		"-eA=1 --env=B=2,3 --env C== n x":                     "n: stdio x -e A=1 -e B=2,3 -e C==",
		"n -e API_KEY OTHER_ID -- x":                          "n: stdio x -e API_KEY=${API_KEY} -e OTHER_ID=${OTHER_ID} #API_KEY* #OTHER_ID",
		"n -- A=1 x":                                          "n: stdio x -e A=1",
		"n npx~~-y~~'p~~q'":                                   "n: stdio npx|-y|p q",
		"n /opt/My~~App/bin/x":                                "n: stdio /opt/My App/bin/x",
		"n https://a.test/mcp":                                "n: http https://a.test/mcp",
		"n https://a.test/sse?a=1":                            "n: sse https://a.test/sse?a=1",
		"-thttp n https://a.test/sse":                         "n: http https://a.test/sse",
		"n -t streamable-http https://a.test":                 "n: http https://a.test",
		"-H A:~~b:c C:d n https://a.test":                     "n: http https://a.test -H A=b:c -H C=d",
		"n -H A:b https://a.test":                             "n: http https://a.test -H A=b",
		"n https://a.test --client-id i --callback-port 8080": `n: http https://a.test + oauth={"clientId":"i","callbackPort":8080}`,

		"n https://a.test --web":                     "!--web: capscout writes only",
		"n https://a.test --client-secret=" + hidden: "!--client-secret: only Claude Code",
		"n --client-secret " + hidden:                "!--client-secret: only Claude Code",
		"n -H A:" + hidden + " -- x":                 "!a header is sent to a URL",
		"n https://a.test -e A=" + hidden:            "!a URL gets none",
		"n https://a.test " + hidden:                 "!a URL takes no command",
		"n https://a.test -H " + hidden:              "!no header",
		"n https://a.test -H a~~b:" + hidden:         "!a header is not valid",
		"n -e 1A=" + hidden + " -- x":                "!name is not valid",
		"n -e sk-" + hidden + " -- x":                "!is no variable",
		"n -e A=" + hidden:                           "!nothing to run",
		"n -e":                                       "!needs a value",
		"n -t " + hidden + " x":                      "!transport is unknown",
		"n -t http x":                                "!none is given",
		"n -t stdio https://a.test":                  "!stdio is for a command",
		"n --client-id i x":                          "!OAuth is for a URL",
		"n https://a.test --callback-port " + hidden: "!no port",
		"n -- npx -y @smithery/cli install p":        "!is no server",
		"-- npx -y p":                                "!has no name",
		"n docker run -i -e A=" + hidden + " image":  "!-e could be meant for the server",
		"n cd~~a~~&&~~x":                             "!second command",
		"n x~~$(cat~~" + hidden + ")":                "!substitution",
	} {
		words := strings.Fields(line)
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], "~~", " ")
		}
		_, s, err := parseLine(t, words...)
		expect(t, line, s, err, want)
	}
}

func TestFlagsOfAddStayItsOwnAmongTheCommandsWords(t *testing.T) {
	add, s, err := parseLine(t, "n", "npx", "-s", "user", "-y", "p", "--dry-run", "--", "--dry-run")
	expect(t, "the line", s, err, "n: stdio npx|-y|p|--dry-run")
	if add.Scope != "user" || !add.DryRun {
		t.Errorf("the scope is %q, and the dry run %v", add.Scope, add.DryRun)
	}
}

func TestAStandInBecomesAVariable(t *testing.T) {
	for _, value := range []string{
		"YOUR_API_KEY", "<token>", "<your token here>", "your-key-here", "ghp_xxx", "ghp_XXXXXXXXXXXXXXXXXXXX", "...", "sk-...", "sk-ant-api03-...", "",
		"xxxx-xxxx", "ntn_****", "{{token}}", "[YOUR-KEY]", "{api_key}", "fc-YOUR_API_KEY", "fc-<key>", "yourApiKey", "yourtoken", "paste_key", "changeme",
		"REPLACE_WITH_REAL", "API_KEY", "NOTES_TOKEN", "my-api-key", "key goes here", "Your API key", "${your-key}", "${YOUR_KEY}", "<$A_KEY>", "<key, 32 characters>", "你的密钥",
	} {
		_, s, err := parseLine(t, "n", "-e", "API_KEY="+value, "x")
		expect(t, value, s, err, "n: stdio x -e API_KEY=${API_KEY} #API_KEY*")
	}
	for arg, want := range map[string]string{
		"/path/to/dir":                          "${N_PATH} #N_PATH",
		`C:\Users\username\My Files`:            "${N_PATH} #N_PATH",
		"/Users/username/Desktop":               "${N_PATH} #N_PATH",
		"--api-key=YOUR_KEY":                    "--api-key=${N_API_KEY} #N_API_KEY*",
		"--api-key=":                            "--api-key=${N_API_KEY} #N_API_KEY*",
		"--root=/path/to/a,/path/to/b":          "--root=${N_ROOT},${N_PATH} #N_ROOT #N_PATH",
		"/path/to/certs:/certs:ro":              "${N_PATH}:/certs:ro #N_PATH",
		"Authorization: Bearer your-own-token":  "Authorization: Bearer ${N_TOKEN} #N_TOKEN*",
		`{"X-Key": "<key>", "V": "1"}`:          `{"X-Key": "${N_KEY}", "V": "1"} #N_KEY*`,
		"https://a.test/<team>/mcp?key=xxx&v=2": "https://a.test/${N_TEAM}/mcp?key=${N_KEY}&v=2 #N_TEAM #N_KEY*",
		"https://mcp.<region>.a.test":           "https://mcp.${N_REGION}.a.test #N_REGION",
		"https://your-site.a.test/mcp":          "https://${N_HOST}/mcp #N_HOST",
		"postgres://app:YOUR_PASSWORD@db/app":   "postgres://app:${N_PASSWORD}@db/app #N_PASSWORD*",
		"postgres://user:password@host/db":      "${N_DATABASE_URL} #N_DATABASE_URL*",
		"https://mcp.YOUR_ZONE.a.test":          "https://mcp.${N_ZONE}.a.test #N_ZONE",
		"~/notes":                               "${HOME}/notes",
	} {
		_, s, err := parseLine(t, "n", "--", "x", arg)
		expect(t, arg, s, err, "n: stdio x|"+want)
	}
	for header, want := range map[string]string{
		"Authorization: Bearer <token>": "Authorization=Bearer ${N_TOKEN} #N_TOKEN*",
		"Authorization: Bearer TOKEN":   "Authorization=Bearer ${N_TOKEN} #N_TOKEN*",
		"Authorization: Bearer ":        "Authorization=Bearer ${N_TOKEN} #N_TOKEN*",
		"X-Api-Key: your-key":           "X-Api-Key=${N_API_KEY} #N_API_KEY*",
	} {
		_, s, err := parseLine(t, "n", "https://a.test", "-H", header)
		expect(t, header, s, err, "n: http https://a.test -H "+want)
	}
}

func TestARealValueIsNeverChanged(t *testing.T) {
	for _, value := range []string{
		"", "xxxHunter2", "maxxx", "yourStrong(!)Password", "YourPassword123", "your-dog-is-loud", "put-it-here", "<Xk9$2m>", "a<b>c", "[abc1", "{x7Qp}", "hunter2...",
		"pa$word", "pa$WORD", "$ECRET", "$2b$10$abc", "p@xxx:9", "a,xxx,b", "key=xxx", "not-needed", "dummy", "my-secret-pw", "TOP_SECRET", "~", "a${b-c}d", "abc/path/to9", "密码123",
	} {
		_, s, err := parseLine(t, "n", "-e", "DB_PASSWORD="+value, "x")
		expect(t, value, s, err, "n: stdio x -e DB_PASSWORD="+value)
	}
	for _, arg := range []string{
		"./...", "main...HEAD", "/home/user/notes", "Do your best", "<b>hi</b>", "Ann <ann@a.test>", "pkg[cli]", "[::1]", "yourls", "API_KEY", "--auth=token",
		"https://a.test/mcp?a=b", "postgres://app:x,xxx;1@db/app", "postgres://user:" + hidden + "@host/db", `{"a": 1}`, "--no-token",
	} {
		_, s, err := parseLine(t, "n", "--", "x", arg)
		expect(t, arg, s, err, "n: stdio x|"+arg)
	}
}

func TestAStandInForCodeIsRefused(t *testing.T) {
	for line, want := range map[string]string{
		"/path/to/server":                    "the command",
		"node /path/to/build/index.js":       "argument 1",
		"node --no-warnings <script>":        "argument 2",
		"python3 -m your_module":             "argument 2",
		"npx -y <package>":                   "argument 2",
		"npx -y @your-org/notes":             "argument 2",
		"npx -y notes@<version>":             "argument 2",
		"npx -y notes@x.y.z":                 "argument 2",
		"uvx notes==<version>":               "argument 1",
		"npx tsx /path/to/index.ts":          "argument 2",
		"uv --directory /path/to/repo run x": "argument 2",
		"uvx --from /path/to/repo x":         "argument 2",
		"java -jar /path/to/x.jar":           "argument 2",
		"docker run -i <image>":              "argument 3",
		"docker run -i acme/notes:<tag>":     "argument 3",
		"docker run -i your-registry/notes":  "argument 3",
	} {
		_, s, err := parseLine(t, strings.Fields("n -- "+line)...)
		expect(t, line, s, err, "!"+want+" is a stand-in for the code")
	}
	for line, want := range map[string]string{
		"node a.js /path/to/dir":           "node|a.js|${N_PATH} #N_PATH",
		"docker run -e A_KEY=<key> mine":   "docker|run|-e|A_KEY=${A_KEY}|mine #A_KEY*",
		"npx p --cwd /path/to/dir":         "npx|p|--cwd|${N_CWD} #N_CWD",
		"docker run -v /path/to/a:/a mine": "docker|run|-v|${N_PATH}:/a|mine #N_PATH",
		"npx p /path/to/a /path/to/b":      "npx|p|${N_PATH}|${N_PATH_2} #N_PATH #N_PATH_2",
	} {
		_, s, err := parseLine(t, strings.Fields("n -- "+line)...)
		expect(t, line, s, err, "n: stdio "+want)
	}
}
