//go:build e2e

package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

const dummyKey = "sk-ant-dummy"

// Model stands in for the Messages API. Each request that offers tools, from
// the session or a subagent, takes the next turn of the script. The host's side
// requests, and those past the script's end, are answered "ok".
type Model struct {
	url string

	mu       sync.Mutex
	script   []Turn
	requests []Request
}

// Turn answers one request. It runs outside the test's goroutine, so it must
// not end the test.
type Turn func(Request) Reply

// Reply is a call of Tool, or else Text, which ends the model's turn.
type Reply struct {
	Text  string
	Tool  string
	Input map[string]any
}

func Say(text string) Turn {
	return func(Request) Reply { return Reply{Text: text} }
}

func Call(tool string, input map[string]any) Turn {
	return func(Request) Reply { return Reply{Tool: tool, Input: input} }
}

func Bash(command string) Turn { return Call("Bash", map[string]any{"command": command}) }

func newModel(t *testing.T) *Model {
	m := &Model{}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// Script replaces the script, and forgets the requests so far.
func (m *Model) Script(turns ...Turn) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.requests = turns, nil
}

// Requests returns those that offered tools, oldest first.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

func (m *Model) nextTurn(request Request) Turn {
	m.mu.Lock()
	defer m.mu.Unlock()
	turn := Say("ok")
	if len(request.Tools()) > 0 {
		m.requests = append(m.requests, request)
		if len(m.script) > 0 {
			turn, m.script = m.script[0], m.script[1:]
		}
	}
	return turn
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.URL.Path != "/v1/messages" {
		http.NotFound(w, r)
		return
	}
	request := Request{gjson.ParseBytes(body)}
	m.nextTurn(request)(request).send(w, request)
}

type object = map[string]any

func (r Reply) send(w http.ResponseWriter, request Request) {
	block, stop := object{"type": "text", "text": ""}, "end_turn"
	delta := object{"type": "text_delta", "text": r.Text}
	if r.Tool != "" {
		input, _ := json.Marshal(r.Input) // a test's literal
		block, stop = object{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": r.Tool, "input": object{}}, "tool_use"
		delta = object{"type": "input_json_delta", "partial_json": string(input)}
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	message := object{"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": request.Get("model").Str, "content": []object{}, "usage": usage}
	if !request.Get("stream").Bool() { // only side requests are not streamed
		message["content"], message["stop_reason"] = []object{{"type": "text", "text": r.Text}}, "end_turn"
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(message)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []object{
		{"type": "message_start", "message": message},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	} {
		data, _ := json.Marshal(event)
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data)
	}
}

// Request is the body of one request to the model.
type Request struct{ gjson.Result }

// Text returns all that the model was told: the system prompt and the messages.
func (r Request) Text() string { return prose(r.Get("system")) + prose(r.Get("messages")) }

// Tools returns the names of the tools on offer.
func (r Request) Tools() (names []string) {
	for _, name := range r.Get("tools.#.name").Array() {
		names = append(names, name.Str)
	}
	return names
}

// Results returns the result of each tool call so far, oldest first.
func (r Request) Results() (results []string) {
	for _, block := range r.Get(`messages.#.content.#(type=="tool_result")#|@flatten`).Array() {
		results = append(results, prose(block))
	}
	return results
}

// LastResult returns the result of the latest tool call, if there was one.
func (r Request) LastResult() string {
	results := append([]string{""}, r.Results()...)
	return results[len(results)-1]
}

// prose joins the text in a message, a content block or a list of either.
func prose(content gjson.Result) string {
	switch {
	case content.IsObject():
		return prose(content.Get("text")) + prose(content.Get("content"))
	case content.IsArray():
		var text strings.Builder
		for _, part := range content.Array() {
			text.WriteString(prose(part) + "\n")
		}
		return text.String()
	}
	return content.Str
}
