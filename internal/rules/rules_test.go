package rules_test

import (
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/rules"
)

func TestSensitivePaths(t *testing.T) {
	for path, want := range map[string]bool{
		"/etc/passwd": true, "/root/.ssh": true, "/.ssh/id_rsa": true, "/home/ann/.aws/credentials": true,
		"/srv/me/.env": true, "/Users/ann/.zshrc": true,
		"/etc/passwd.html": false, "/etc/localtime": false, "/tmp/etc/passwd": false, "/.env": false,
		"/srv/me/.config/tool.toml": false, "/srv/me/.sshfs": false, "/srv/me/app/.env": false,
	} {
		if got := rules.IsSensitivePath(path, "/srv/me"); got != want {
			t.Errorf("%s: %t", path, got)
		}
	}
}

func TestCredentialNames(t *testing.T) {
	for name, want := range map[string]bool{
		"API_KEY": true, "DEMO_SECRET": true, "githubToken": true, "PGPASSWORD": true, "db-pass": true, "DATABASE_URL": true, "AWS_ACCESS_KEY_ID": true,
		"USER_INPUT": false, "FILE_TO_READ": false, "PWD": false, "MAX_TOKENS": false, "TOKEN_FILE": false, "KEYBOARD": false, "AUTHOR": false, "PATH": false,
	} {
		if got := rules.IsCredentialName(name); got != want {
			t.Errorf("%s: %t", name, got)
		}
	}
}

func TestSettingsThatMakeGitRun(t *testing.T) {
	for added, want := range map[string]bool{
		"\tfsmonitor = x\n": true, "[core] hooksPath = x\n": true, "[include]\n\tpath = x\n": true, "[alias]\n\turl = \"!x\"\n": true,
		"[user]\n\tname = Ann!\n": false, "[remote \"origin\"]\n\turl = https://git.test/a\n\tfetch = +refs/*:refs/*\n": false, "# pager\n": false,
	} {
		if got := rules.MakesGitRun("/srv/me/app/.git/config", []byte(added)); got != want {
			t.Errorf("%q: %t", added, got)
		}
	}
}
