package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"burble/internal/api"
)

func TestFlagsAPI(t *testing.T) {
	var lines []string
	var list func(path string, command *kong.Node)
	list = func(path string, command *kong.Node) {
		lines = append(lines, path)
		for _, arg := range command.Positional {
			lines = append(lines, fmt.Sprintf("%s argument %d %s", path, arg.Position+1, accepted(arg)))
		}
		for _, flag := range command.Flags {
			lines = append(lines, fmt.Sprintf("%s --%s %s", path, flag.Name, accepted(flag.Value)))
			if flag.Short != 0 {
				lines = append(lines, fmt.Sprintf("%s -%c is --%s", path, flag.Short, flag.Name))
			}
			for _, variable := range flag.Envs {
				lines = append(lines, fmt.Sprintf("%s $%s is --%s", path, variable, flag.Name))
			}
		}
		for _, child := range command.Children {
			list(path+" "+child.Name, child)
		}
	}
	list("burble", kong.Must(&commands{}, kong.Vars{"version": ""}).Model.Node)
	api.Compare(t, "../../internal/api/flags.txt", lines)
}

func accepted(value *kong.Value) string {
	text := strings.TrimPrefix(value.Target.Type().String(), "*")
	if strings.Contains(text, "main.") {
		text = value.Target.Kind().String()
	}
	if value.Required {
		text += ", required"
	}
	if value.Enum != "" {
		text += ", one of " + value.Enum
	}
	if value.HasDefault {
		text += ", default " + value.Default
	}
	return text
}
