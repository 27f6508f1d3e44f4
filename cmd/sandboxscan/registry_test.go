package main

import (
	"net/http/httptest"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sandboxscan/sandboxscan/internal/testing/registrytest"
)

// serveRegistry has npm and uv know only the packages in a folder, and gives
// them and us empty caches. With no folder they find nothing listening: registry [DIR]
func serveRegistry(ts *testscript.TestScript, _ bool, args []string) {
	packages := ts.MkAbs(append(args, "none")[0])
	npm, python := httptest.NewServer(registrytest.Npm(packages)), httptest.NewServer(registrytest.Python(packages))
	for _, server := range []*httptest.Server{npm, python} {
		ts.Defer(server.Close)
		if len(args) == 0 {
			server.Close()
		}
	}
	for name, value := range map[string]string{
		"SANDBOXSCAN_CACHE": ts.MkAbs("cache"), "HTTPS_PROXY": "",
		"npm_config_registry": npm.URL, "npm_config_fetch_retries": "0", "npm_config_cache": ts.MkAbs("npm"),
		"npm_config_userconfig": ts.MkAbs("user.npmrc"), "npm_config_globalconfig": ts.MkAbs("global.npmrc"),
		"UV_DEFAULT_INDEX": python.URL + "/simple", "UV_HTTP_RETRIES": "0", "UV_NO_CONFIG": "1", "UV_CACHE_DIR": ts.MkAbs("uv"), "UV_PYTHON_INSTALL_DIR": ts.MkAbs("uv"),
	} {
		ts.Setenv(name, value)
	}
}
