package launch

import (
	"strings"
	"testing"
)

func TestIsCredential(t *testing.T) {
	// Assembled here, so that no scanner takes this file for a leak.
	token := "ghp" + "_" + strings.Repeat("a1B2", 9)
	credentials := [][2]string{
		{"GITHUB_PAT", "s3cr3t"}, {"apiKey", "abcdef"}, {"X-API-Key", "abcdef"}, {"--password", "hunter2"},
		{"STRIPE_SECRET_KEY", "abcdef"}, {"AWS_SECRET_ACCESS_KEY", "ab/cd+ef"}, {"REDIS_PWD", "abcdef"}, {"API_KEY_PROD", "abcdef"},
		{"Authorization", "Basic dTpw"}, {"X-Custom", "Bearer abcdef"}, {"Cookie", "session=abcdef"},
		{"ANY", token}, {"", "--opt=" + token}, {"", "--api-key=abcdef"}, {"", "--env=API_KEY=abcdef"}, {"-e", "DB_PASSWORD=abcdef"},
		{"DSN", "postgres://app:abcdef@db:5432/x"}, {"URL", "redis://:abcdef@db"}, {"", "app:abcdef@tcp(db)/x"},
		{"CONN", "Server=db;User Id=sa;Password=abcdef;"}, {"HEADERS", `{"Authorization": "Bearer abcdef"}`},
		{"--header", "Authorization:Bearer abcdef"}, {"", "https://h.test/?a=1&token=abcdef"}, {"DB_PASSWORD", "12345678"},
		{"PROJECT_API_KEY", "abcdef"}, {"TEAM_TOKEN", "abcdef"}, {"CACHE_PASSWORD", "abcdef"}, {"REDIS_AUTH", "s3cr3t"}, {"DB_PASSWORD", "TOP_SECRET"},
		{"--config", `"{\"searchApiKey\":\"abcdef\"}"`}, {"", "https://h.test/fc-" + strings.Repeat("0a", 16) + "/mcp"},
		{"WEBHOOK_URL", "https://hooks.slack.com/" + "services/T1/B1/" + strings.Repeat("aB3", 8)},
	}
	lookalikes := [][2]string{
		{"API_KEY", ""}, {"API_KEY", "${API_KEY}"}, {"API_KEY", "${API_KEY:-}"}, {"API_KEY", "$API_KEY"}, {"API_KEY", "${input:key}"},
		{"API_KEY", "<your key>"}, {"API_KEY", "YOUR_API_KEY"}, {"TOKEN", "your-token-here"}, {"TOKEN", "changeme"}, {"TOKEN", "ghp_" + strings.Repeat("x", 36)},
		{"TOKEN", "op://vault/item/field"}, {"Authorization", "Bearer ${TOKEN}"}, {"Authorization", "Sentry-Bearer ${TOKEN}"},
		{"TOKEN_FILE", "token"}, {"SSH_KEY", "~/.ssh/id"}, {"TLS_KEY", `C:\keys\a`}, {"CREDENTIALS", "creds.json"},
		{"AUTH_PORT", "8080"}, {"AUTH", "true"}, {"AUTH_MODE", "oauth"}, {"TOKEN_URL", "https://h.test/token"}, {"MAX_TOKENS", "128000"},
		{"PUBLIC_KEY", "abcdef"}, {"JIRA_PROJECT_KEY", "ENG"}, {"AWS_ACCESS_KEY_ID", "${ID}"}, {"KEYBOARD", "dvorak"}, {"AUTHOR", "someone"}, {"--no-auth", "serve"},
		{"DSN", "postgres://app:${PASSWORD}@db/x"}, {"DSN", "postgres://app@db:5432/x"}, {"DSN", "postgres://USER:PASSWORD@HOST/x"},
		{"", "@scope/token@1.2.3"}, {"", "image:1@sha256:abcdef"}, {"", "task-management-assistant-server"}, {"", "https://h.test:443/@scope/name"},
		{"", "npm:pkg@1"}, {"", "vault/secret:1.2"},
		{"--auth", "azcli"}, {"", "--auth=interactive"}, {"AZURE_TOKEN_CREDENTIALS", "AzureCliCredential"}, {"AUTH_STRATEGY", "a1"},
		{"API_KEY_LOCATION", "header"}, {"TOKEN_BUDGET", "200000"}, {"TOKEN_ENCODING", "cl100k_base"}, {"FIGMA_FILE_KEY", "abc123"},
		{"API_KEY", "api_key"}, {"API_KEY", "not-needed"}, {"API_KEY", "__API_KEY__"}, {"API_KEY", "GITHUB_TOKEN"}, {"API_KEY", "你的密钥"},
		{"", "postgres://user:password@db/x"}, {"", `--key=C:\keys\a`}, {"--config", `"{\"apiKey\":\"\"}"`},
	}
	for want, cases := range map[bool][][2]string{true: credentials, false: lookalikes} {
		for _, pair := range cases {
			if got := Braced.IsCredential(pair[0], pair[1]); got != want {
				t.Errorf("IsCredential(%q, %q) = %t", pair[0], pair[1], got)
			}
		}
	}
}
