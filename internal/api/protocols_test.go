package api

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"burble/engine"
	_ "burble/proto/burble/v1"
)

func TestProtoAPI(t *testing.T) {
	var lines protoLines
	protoregistry.GlobalFiles.RangeFilesByPackage("burble.v1", func(file protoreflect.FileDescriptor) bool {
		lines.addTypes(file.Messages(), file.Enums())
		for i := range file.Services().Len() {
			for methods, j := file.Services().Get(i).Methods(), 0; j < methods.Len(); j++ {
				m, streams := methods.Get(j), map[bool]string{true: "stream "}
				lines.add(m, "rpc (%s%s) returns (%s%s)", streams[m.IsStreamingClient()], m.Input().FullName(), streams[m.IsStreamingServer()], m.Output().FullName())
			}
		}
		return true
	})
	Compare(t, "proto.txt", lines)
}

type protoLines []string

func (l *protoLines) add(d protoreflect.Descriptor, format string, args ...any) {
	*l = append(*l, string(d.FullName())+" "+fmt.Sprintf(format, args...))
}

func (l *protoLines) addTypes(messages protoreflect.MessageDescriptors, enums protoreflect.EnumDescriptors) {
	for i := range enums.Len() {
		for values, j := enums.Get(i).Values(), 0; j < values.Len(); j++ {
			l.add(values.Get(j), "%s = %d", enums.Get(i).Name(), values.Get(j).Number())
		}
	}
	for i := range messages.Len() {
		message := messages.Get(i)
		l.add(message, "message in %s", message.ParentFile().Path())
		l.addTypes(message.Messages(), message.Enums())
		for j := range message.Fields().Len() {
			l.add(message.Fields().Get(j), "%s = %d", typeOf(message.Fields().Get(j)), message.Fields().Get(j).Number())
		}
	}
}

func typeOf(field protoreflect.FieldDescriptor) string {
	name := field.Kind().String()
	if field.Message() != nil {
		name = string(field.Message().FullName())
	} else if field.Enum() != nil {
		name = string(field.Enum().FullName())
	}
	switch {
	case field.Cardinality() == protoreflect.Repeated:
		return "repeated " + name
	case field.HasOptionalKeyword():
		return "optional " + name
	case field.ContainingOneof() != nil:
		return "oneof " + string(field.ContainingOneof().Name()) + " " + name
	}
	return name
}

// The server spells out its requests and replies, and makes the other addresses from verbs and notification types.
func TestOSCAPI(t *testing.T) {
	var addresses []string
	for _, verb := range engine.Verbs() {
		addresses = append(addresses, "/burble/"+string(verb))
	}
	const server = "../../cmd/internal/osc"
	addresses = append(addresses, found(t, server, `"(/burble/[a-z/_]+)"`)...)
	for _, kind := range found(t, "../../engine/internal/control", `NotificationType = "(\w+)"`) {
		addresses = append(addresses, "/burble/"+kind)
	}
	for _, verbs := range found(t, server, `instanceVerbs = \[\]string\{(.*)\}`) {
		for verb := range strings.SplitSeq(verbs, ", ") {
			addresses = append(addresses, "/burble/i/ID/"+strings.Trim(verb, `"`))
		}
	}
	Compare(t, "osc.txt", addresses)
}

// found returns what a pattern's group matches in the source of a package.
func found(t *testing.T, folder, pattern string) (matches []string) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") || strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		source, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(source, -1) {
			matches = append(matches, string(match[1]))
		}
	}
	return matches
}
