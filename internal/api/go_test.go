package api

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// The code that is generated from the proto follows from proto.txt.
func TestGoAPI(t *testing.T) {
	public := publicPackages(t)
	list := exec.Command("go", "list", "-deps", "-export", "-f", "{{.ImportPath}}\t{{.Export}}\t{{.Dir}}")
	list.Args, list.Stderr = append(list.Args, public...), os.Stderr
	listed, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	exports := map[string]string{}
	for line := range strings.SplitSeq(strings.TrimSpace(string(listed)), "\n") {
		fields := strings.Split(line, "\t")
		if exports[fields[0]] = fields[1]; strings.HasPrefix(fields[0], "burble/") {
			os.ReadDir(fields[2]) // so that go test sees a change there, and does not replay a cached pass
		}
	}
	from := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	s := surface{names: map[*types.TypeName]string{}}
	var packages []*types.Package
	for _, path := range public {
		pkg, err := from.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, pkg)
	}
	Compare(t, "go.txt", s.describe(packages))
}

func publicPackages(t *testing.T) (paths []string) {
	listed, err := exec.Command("go", "list", "-find", "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "burble/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for path := range strings.FieldsSeq(string(listed)) {
		if !strings.Contains(path, "/internal/") && !strings.HasPrefix(path, "burble/proto/") {
			paths = append(paths, path)
		}
	}
	return paths
}

// surface writes out all that a program can reach from some packages. A type that they take from an
// internal package goes by its public alias, if it has one.
type surface struct {
	names   map[*types.TypeName]string
	pending []*types.Named
	lines   []string
}

func (s *surface) add(format string, args ...any) {
	s.lines = append(s.lines, fmt.Sprintf(format, args...))
}

func (s *surface) describe(packages []*types.Package) []string {
	var exported []types.Object
	for _, pkg := range packages {
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				exported = append(exported, object)
			}
		}
	}
	for _, object := range exported {
		if _, isType := object.(*types.TypeName); !isType {
			continue
		}
		if named, ok := types.Unalias(object.Type()).(*types.Named); ok && s.names[named.Obj()] == "" && (named.Obj() == object || isInternal(named)) {
			s.names[named.Obj()], s.pending = fullName(object), append(s.pending, named)
		}
	}
	for _, object := range exported {
		name, kind := fullName(object), s.text(object.Type())
		switch object := object.(type) {
		case *types.Const:
			s.add("%s const %s = %s", name, kind, object.Val().ExactString())
		case *types.Var:
			s.add("%s var %s", name, kind)
		case *types.Func:
			s.add("%s %s", name, kind)
		default:
			if kind != name {
				s.add("%s type = %s", name, kind)
			}
		}
	}
	for i := 0; i < len(s.pending); i++ {
		s.describeType(s.pending[i])
	}
	return s.lines
}

func fullName(object types.Object) string {
	return strings.TrimPrefix(object.Pkg().Path(), "burble/") + "." + object.Name()
}

func isInternal(named *types.Named) bool {
	pkg := named.Obj().Pkg()
	return pkg != nil && strings.HasPrefix(pkg.Path(), "burble/") && (strings.Contains(pkg.Path(), "/internal/") || !named.Obj().Exported())
}

func (s *surface) describeType(named *types.Named) {
	name := s.names[named.Obj()]
	switch under := named.Underlying().(type) {
	case *types.Struct:
		if s.add("%s type struct", name); types.Comparable(named) {
			s.add("%s is comparable", name)
		}
		s.describeFields(name, under)
	case *types.Interface:
		s.add("%s type interface of %d methods", name, under.NumMethods())
	default:
		s.add("%s type %s", name, s.text(under))
	}
	listed := map[types.Object]bool{}
	for i, receiver := range []types.Type{named, types.NewPointer(named)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if method.Obj().Exported() && !listed[method.Obj()] {
				listed[method.Obj()] = true
				s.add("%s.%s %s %s", name, method.Obj().Name(), []string{"method", "pointer method"}[i], s.text(method.Type()))
			}
		}
	}
}

func (s *surface) describeFields(owner string, fields *types.Struct) {
	for i := range fields.NumFields() {
		field, embedded := fields.Field(i), map[bool]string{true: " embedded"}
		inner := field.Type()
		if pointer, ok := inner.(*types.Pointer); ok {
			inner = pointer.Elem()
		}
		if field.Exported() {
			s.add("%s.%s %s", owner, field.Name(), strings.TrimSpace(s.text(field.Type())+embedded[field.Embedded()]+" "+fields.Tag(i)))
		} else if promoted, ok := inner.Underlying().(*types.Struct); ok && field.Embedded() {
			s.describeFields(owner, promoted)
		}
	}
}

// text writes a type without the names of parameters, which no caller depends on.
func (s *surface) text(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if s.names[t.Obj()] == "" && isInternal(t) {
			s.names[t.Obj()], s.pending = fullName(t.Obj()), append(s.pending, t.Origin())
		}
		name := s.names[t.Obj()]
		if name == "" {
			name, _, _ = strings.Cut(t.String(), "[")
		}
		for argument := range t.TypeArgs().Types() {
			name += "[" + s.text(argument) + "]"
		}
		return name
	case *types.Pointer:
		return "*" + s.text(t.Elem())
	case *types.Slice:
		return "[]" + s.text(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), s.text(t.Elem()))
	case *types.Map:
		return "map[" + s.text(t.Key()) + "]" + s.text(t.Elem())
	case *types.Chan:
		return []string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + s.text(t.Elem())
	case *types.Signature:
		text := "func(" + s.tuple(t.Params(), t.Variadic()) + ")"
		if t.Results().Len() > 0 {
			text += " (" + s.tuple(t.Results(), false) + ")"
		}
		return text
	default:
		return t.String()
	}
}

func (s *surface) tuple(values *types.Tuple, variadic bool) string {
	var texts []string
	for value := range values.Variables() {
		texts = append(texts, s.text(value.Type()))
	}
	if last := len(texts) - 1; variadic {
		texts[last] = "..." + strings.TrimPrefix(texts[last], "[]")
	}
	return strings.Join(texts, ", ")
}
