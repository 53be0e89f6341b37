package lsp

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"burble/cmd/internal/atomicfile"
	"burble/engine/authoring"
)

// builtinFolder is where built-in patches are copied to, since an editor can go only to a file.
func builtinFolder() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "burble", "builtin"), err
}

func isBuiltinCopy(path string) bool {
	folder, err := builtinFolder()
	_, within := nameWithin(folder, path)
	return err == nil && within
}

// copyBuiltin returns a read-only copy of a built-in patch. Each version of its text has its own.
func copyBuiltin(found authoring.Location) (string, error) {
	folder, err := builtinFolder()
	if err != nil {
		return "", err
	}
	digest := sha256.Sum256([]byte(found.Builtin))
	path := filepath.Join(folder, fmt.Sprintf("%x", digest[:4]), filepath.FromSlash(found.File))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	if err := atomicfile.Write(path, []byte(found.Builtin)); err != nil {
		return "", err
	}
	return path, os.Chmod(path, 0o444)
}
