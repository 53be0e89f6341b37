package main

import (
	"context"
	"os"

	"burble/cmd/internal/lsp"
)

type lspCmd struct {
	Folders []string `arg:"" name:"folder" optional:"" type:"existingdir" sep:"none" help:"Project folders. Left out, the folder that the editor has open is the project."`
}

func (*lspCmd) Help() string {
	return "An editor starts this, and speaks the Language Server Protocol on standard input and output. docs/editors.md has the set-up."
}

func (l *lspCmd) Run(ctx context.Context, c console) error {
	return lsp.Serve(ctx, os.Stdin, c.out, l.Folders)
}
