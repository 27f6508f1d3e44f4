package main

import (
	"context"
	"os/exec"
	"strings"
)

// currentCommit asks git, since go run records no commit in what it builds. It adds "+dirty" if
// anything has changed but the files that we write, and is empty outside a clone.
func currentCommit(ctx context.Context, folder string) string {
	commit, err := exec.CommandContext(ctx, "git", "-C", folder, "rev-parse", "HEAD").Output()
	if err != nil {
		return ""
	}
	changes, err := exec.CommandContext(ctx, "git", "-C", folder, "status", "--porcelain", "--", ".", ":!results", ":!"+readme).Output()
	if err != nil || len(changes) > 0 {
		return strings.TrimSpace(string(commit)) + "+dirty"
	}
	return strings.TrimSpace(string(commit))
}
