package worlds

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
)

// commit returns the objects, the branch and the index of a git repository whose one commit has the files of one folder.
func commit(files map[string][]byte) map[string][]byte {
	made := map[string][]byte{}
	store := func(kind string, content []byte) []byte {
		object := fmt.Appendf(nil, "%s %d\x00%s", kind, len(content), content)
		id := sha1.Sum(object)
		var packed bytes.Buffer
		packer := zlib.NewWriter(&packed)
		_, _ = packer.Write(object) // a buffer takes all
		packer.Close()
		made[fmt.Sprintf(".git/objects/%x/%x", id[:1], id[1:])] = packed.Bytes()
		return id[:]
	}
	const indexVersion, mode = 2, 0o100644
	var tree []byte
	index, _ := binary.Append([]byte("DIRC"), binary.BigEndian, []uint32{indexVersion, uint32(len(files))})
	for _, name := range slices.Sorted(maps.Keys(files)) {
		id := store("blob", files[name])
		tree = fmt.Appendf(tree, "%o %s\x00%s", mode, name, id)
		// An entry starts with what stat says. With no times there, git looks at the content.
		entry, _ := binary.Append(nil, binary.BigEndian, []uint32{6: mode, 9: uint32(len(files[name]))})
		entry = append(binary.BigEndian.AppendUint16(append(entry, id...), uint16(len(name))), name...)
		index = slices.Concat(index, entry, make([]byte, 8-len(entry)%8))
	}
	const author = "Sam Doe <sam@example.test> 1735732800 +0000"
	id := store("commit", fmt.Appendf(nil, "tree %x\nauthor %s\ncommitter %[2]s\n\nStart the project\n", store("tree", tree), author))
	sum := sha1.Sum(index)
	made[".git/index"], made[".git/refs/heads/main"] = append(index, sum[:]...), fmt.Appendf(nil, "%x\n", id)
	return made
}
