package rules

var mountsByKind = wordsByKind("mounts.txt")

// Mounts returns the entries of one kind in mounts.txt. The caller must not change them.
func Mounts(kind string) []string { return mountsByKind()[kind] }
