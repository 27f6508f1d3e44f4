package launcher

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
)

func resolveNode(ctx context.Context, args []string, flagsAnywhere bool, o Options) (Resolved, error) {
	r, err := parseRequest(args, flagsAnywhere)
	if err != nil {
		return Resolved{}, err
	}
	dir, err := filepath.Abs(o.Dir)
	if err != nil {
		return Resolved{}, err
	}
	root, bin := findInProject(r, dir)
	if root == "" {
		root, err = findOrFetch(ctx, r, o.Fetch)
	}
	if err != nil {
		return Resolved{}, err
	}
	return start(r, root, bin, o)
}

// start returns the command for a request whose packages are in root. If bin is "", it chooses the program.
func start(r request, root, bin string, o Options) (_ Resolved, err error) {
	use(root, o.Pinned)
	if bin == "" {
		bin, err = chooseBin(r, root)
	}
	root, linkErr := filepath.EvalSymlinks(root)
	if err := cmp.Or(err, linkErr); err != nil {
		return Resolved{Package: root}, err
	}
	command := []string{bin}
	if isJavaScript(bin) {
		command = []string{"node", bin}
	}
	floats := slices.ContainsFunc(r.specs, func(s spec) bool { return s.exact() == "" })
	return Resolved{Command: append(command, r.args...), Package: root, Floats: floats}, nil
}

func findOrFetch(ctx context.Context, r request, mayFetch bool) (root string, err error) {
	if root := findElsewhere(ctx, r); root != "" {
		return root, nil
	}
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case r.ownSource:
		return "", unsupported(r.String()+" is not installed, and --fetch does not use a registry that a command names",
			"install it yourself, then scan again")
	case !mayFetch:
		return "", notFetched(r.String())
	}
	return fetch(ctx, r)
}
