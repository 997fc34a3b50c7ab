package secret

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestOrdinaryNamesResembleNoCredential(t *testing.T) {
	for name := range strings.FieldsSeq(`NEO4J_PASSWORD OAuth2ClientId X-B3-TraceId s3BucketV2 getUserByIdOrNameV2 AUTH0_M2M_CLIENT_ID X-MCP-Toolsets
		dangerouslyAllowUnauthenticatedAccess npm_config_registry_url_v2 sk-learn-mcp-server-for-python3 @modelcontextprotocol/server-sequential-thinking
		ConnectionStrings__DefaultConnection Microsoft.DataApiBuilder python3.12 x86_64-unknown-linux-gnu mcp-server-darwin-arm64 k8s-mcp-server context7
		123456789012.dkr.ecr.us-east-1.amazonaws.com/mcp v0.0.0-20240101120000-abcdef123456 dbc-a1b2c3d4-e5f6 ASPNETCORE_ENVIRONMENT i18nMcpServer
		C:\Users\me\AppData\Local\Programs\Python\Python311\python.exe /Users/me/.nvm/versions/node/v20.11.0/bin/npx hf_HUB_ENABLE_HF_TRANSFER_V2`) {
		if Resembles(name) {
			t.Errorf("%s would be hidden", name)
		}
	}
}

func TestRandomKeysResembleCredentials(t *testing.T) {
	const lower, upper, tries = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", 2000
	random := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{lower + upper + digits, lower + upper + digits + "-_", lower + upper, lower + digits, upper + digits, "abcdef" + digits} {
		for length, mostMissed := range map[int]int{20: tries / 4, 32: tries / 50, 40: tries / 100} {
			missed, key := 0, make([]byte, length)
			for range tries {
				for i := range key {
					key[i] = alphabet[random.IntN(len(alphabet))]
				}
				if !Resembles(string(key)) {
					missed++
				}
			}
			if t.Logf("%d of %d missed: %s", missed, tries, key); missed > mostMissed {
				t.Errorf("too many keys like %s pass for names", key)
			}
		}
	}
}
