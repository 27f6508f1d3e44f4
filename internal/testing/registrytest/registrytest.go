// Package registrytest serves packages that a test makes, as npm's registry and as a Python index do.
package registrytest

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// Npm serves each folder NAME@VERSION. The last has the tag next, and the last that is no prerelease the tag latest.
// The fields of a file NAME@VERSION.json beside it replace those of its package.json in what the registry says.
func Npm(root string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		if folder, isTarball := strings.CutSuffix(name, ".tgz"); isTarball {
			serve(w, func() ([]byte, error) { return tarball(root, folder) })
		} else {
			serve(w, func() ([]byte, error) { return describe(os.DirFS(root), name, "http://"+r.Host) })
		}
	})
}

func serve(w http.ResponseWriter, content func() ([]byte, error)) {
	body, err := content()
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	w.Write(body)
}

func describe(packages fs.FS, name, address string) ([]byte, error) {
	manifests, _ := fs.Glob(packages, name+"@*/package.json")
	if len(manifests) == 0 {
		return nil, fs.ErrNotExist
	}
	versions, tags := map[string]map[string]any{}, map[string]string{}
	for _, manifest := range manifests {
		folder := path.Dir(manifest)
		version := folder[len(name)+1:]
		fields := map[string]any{"name": name, "version": version, "dist": map[string]string{"tarball": address + "/" + folder + ".tgz"}}
		for _, file := range []string{manifest, folder + ".json"} {
			var more map[string]any
			content, _ := fs.ReadFile(packages, file)
			if err := json.Unmarshal(content, &more); err != nil && content != nil {
				return nil, err
			}
			maps.Copy(fields, more)
		}
		versions[version], tags["next"] = fields, version
		if !strings.Contains(version, "-") {
			tags["latest"] = version
		}
	}
	return json.Marshal(map[string]any{"name": name, "dist-tags": tags, "versions": versions})
}

// tarball does without archive/tar, whose use of os/user would link the C library into a test of our static program.
func tarball(root, folder string) ([]byte, error) {
	return exec.Command("tar", "-czf", "-", "-C", filepath.Join(root, path.Dir(folder)), path.Base(folder)).Output()
}

// Python serves each folder NAME-VERSION-py3-none-any.whl as a wheel, and each folder NAME-VERSION.zip as a source
// archive. A wheel needs only its code and NAME-VERSION.dist-info/METADATA. The index is at /simple.
func Python(root string) http.Handler {
	mux, packages := http.NewServeMux(), os.DirFS(root)
	mux.HandleFunc("/simple/{name}/", func(w http.ResponseWriter, r *http.Request) {
		archives, _ := fs.Glob(packages, strings.ReplaceAll(r.PathValue("name"), "-", "_")+"-*")
		if len(archives) == 0 {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		for _, name := range archives {
			fmt.Fprintf(w, "<a href=\"/files/%s\">%[1]s</a>\n", name)
		}
	})
	mux.HandleFunc("/files/{name}", func(w http.ResponseWriter, r *http.Request) {
		serve(w, func() ([]byte, error) { return zipped(packages, r.PathValue("name")) })
	})
	return mux
}

func zipped(packages fs.FS, name string) ([]byte, error) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	content, err := fs.Sub(packages, name)
	if err != nil {
		return nil, err
	}
	if release, isWheel := strings.CutSuffix(name, "-py3-none-any.whl"); isWheel {
		for file, text := range map[string]string{"WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n", "RECORD": ""} {
			f, _ := w.Create(release + ".dist-info/" + file) // a buffer takes all
			f.Write([]byte(text))
		}
	}
	err = errors.Join(w.AddFS(content), w.Close())
	return archive.Bytes(), err
}
