package cli

import (
	"capscout/src/internal/report"
)

type declineCmd struct {
	Server string `arg:"" help:"A catalog id, as propose shows it."`
	Undo   bool   `effects:"none" help:"Let it be proposed again."`
}

func (declineCmd) Help() string { return example("decline redis", "decline redis --undo") }

func (c declineCmd) Run(a *app) error {
	editor, problems := a.Editor()
	a.warn(problems...)
	if err := editor.Decline(c.Server, c.Undo); err != nil {
		return err
	}
	result := struct {
		Server   string `json:"server"`
		Declined bool   `json:"declined"`
	}{c.Server, !c.Undo}
	return a.emit(result, func(page *report.Page) {
		if c.Undo {
			page.Text(0, c.Server+" may be proposed again.")
			return
		}
		page.Text(0, c.Server+" will not be proposed in this repository again. You can still add it:")
		page.Verbatim(2, report.Strong, a.Caller().Run("add").On(c.Server).Or("/mcp-discover").String())
	})
}
