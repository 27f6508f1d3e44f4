// Package launcher turns a command that would download a server, such as npx,
// into one that starts with no network. It runs no code of any package.
package launcher

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// Options say where to look for a package.
type Options struct {
	// Fetch allows a missing package to be installed in our cache.
	Fetch bool
	// Pinned says that a lock file covers the package, which our cache then keeps.
	Pinned bool
	// Dir is where the command would start; "" is the current folder.
	Dir string
}

// Resolved is a command that needs no launcher.
type Resolved struct {
	// Command ends with the server's own arguments, unchanged.
	Command []string
	// Dir is where the server starts, or "" if that is where the launcher would.
	Dir string
	// Package is the folder that holds node_modules, or "" if the server is no npm package.
	Package string
	// Floats says that the launcher would take whichever version is the newest.
	Floats bool
}

// FloatWarning is shown for a command with [Resolved.Floats] set.
const FloatWarning = "its launcher names no exact version, so it is unpinned: outside the guard it would run whatever is published next. Add a version, as in npx -y NAME@1.2.3 or uvx NAME@1.2.3"

// Resolve returns a command that is no launcher unchanged. An error that says
// why the server cannot be run matches [errors.ErrUnsupported].
func Resolve(ctx context.Context, command []string, o Options) (Resolved, error) {
	if len(command) == 0 {
		return Resolved{}, unsupported("the command is empty", "give the program that starts the server")
	}
	if IsPackage(command[0]) {
		return resolvePackage(ctx, command[0], command[1:], o)
	}
	program, args := programName(command[0]), command[1:]
	verb, rest := subcommand(args)
	switch program {
	case "npx", "bunx", "pnpx":
		return resolveNode(ctx, args, false, o)
	case "npm", "bun", "pnpm", "yarn":
		if slices.Contains([]string{"npm exec", "npm x", "bun x", "pnpm dlx", "yarn dlx"}, program+" "+verb) {
			return resolveNode(ctx, rest, program == "npm", o)
		}
	case "uvx":
		return resolvePython(ctx, "uvx", args, o)
	case "pipx":
		if verb == "run" {
			return resolvePython(ctx, "pipx run", rest, o)
		}
	case "uv":
		next, ofTool := subcommand(rest)
		if verb == "tool" && next == "run" {
			return resolvePython(ctx, "uv tool run", ofTool, o)
		}
		if verb == "run" {
			return resolveUvRun(ctx, rest, o)
		}
	case "go":
		if verb == "run" {
			return Resolved{}, unsupported("go run downloads and compiles as it starts, and the sandbox has no network",
				"build the server with go build or go install, "+thenScan)
		}
	case "docker", "podman", "nerdctl", "docker-compose":
		return Resolved{}, unsupported(program+" would start the server in a container, outside the sandbox",
			"install the server itself, "+thenScan)
	}
	return Resolved{Command: command}, nil
}

// programName also understands a path from a Windows config.
func programName(path string) string {
	name := strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:])
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}

// subcommand returns the first argument that is no flag, and all the others.
func subcommand(args []string) (verb string, rest []string) {
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			return args[i], slices.Concat(args[:i], args[i+1:])
		}
		if args[i] == "-C" || slices.Contains(nodeValueFlags, args[i]) || takesPythonValue(args[i]) {
			i++
		}
	}
	return "", nil
}

const (
	thenScan         = "then run sandboxscan scan -- COMMAND"
	installIfTrusted = "if you trust it, install it yourself, then scan again"
)

type unsupportedError string

func (e unsupportedError) Error() string { return string(e) }

func (unsupportedError) Is(target error) bool { return target == errors.ErrUnsupported }

func unsupported(cause, nextStep string) error { return unsupportedError(cause + "; " + nextStep) }

func notFetched(what string) error {
	return unsupported(what+" is not installed", "pass --fetch to download it, which runs none of its code outside the sandbox")
}

// An absentError says that a registry lacks a package. It is unsupported, like the error that it wraps.
type absentError struct{ error }

func (e absentError) Unwrap() error { return e.error }

// ForGuard replaces the advice in an error of [Resolve], which is about scanning, with advice for running the server.
func ForGuard(err error) error {
	if !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	cause, _, _ := strings.Cut(err.Error(), "; ")
	return unsupported(cause, "install the server and name its program, or fetch its packages with scan --fetch or pin --fetch")
}
