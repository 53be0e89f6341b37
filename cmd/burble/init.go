package main

import (
	"fmt"
	"strconv"
	"strings"

	"burble/cmd/internal/starter"
)

type initCmd struct {
	Folder string   `arg:"" default:"." help:"Where to write. It is made if need be, and the default is this folder."`
	Copy   []string `placeholder:"EVENT" help:"Write these library events, for editing, instead of the starter's."`
}

func (*initCmd) Help() string {
	return `No file is ever overwritten.

Examples:

  burble init sounds
  burble init sounds --copy laser`
}

func (i *initCmd) Run(c console) error {
	var written []string
	var err error
	event := "drone"
	if len(i.Copy) == 0 {
		written, err = starter.Create(i.Folder)
	} else {
		event = i.Copy[0]
		written, err = starter.Copy(i.Folder, i.Copy)
	}
	if err != nil {
		return err
	}
	for _, path := range written {
		fmt.Fprintln(c.out, "wrote", path)
	}
	folder := i.Folder
	if strings.Contains(folder, " ") {
		folder = strconv.Quote(folder)
	}
	fmt.Fprintf(c.out, "Run this, then edit and save while it plays:\n  burble play -i %s %s\n", folder, event)
	return nil
}
