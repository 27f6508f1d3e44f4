package wasm

// FunctionNames returns what the name section calls each function, or "". A
// damaged name section is no error, since it does not affect what runs.
func (m *Module) FunctionNames() []string {
	const functionNames = 1
	found := make([]string, m.Functions)
	for r := m.reader(m.names); r.remaining() > 0; {
		id, names := r.byte(), r.sized()
		if id == functionNames {
			names.each("names", maxEntries+maxLinks, func() {
				i, name := names.u32(), names.name()
				if i < m.Functions && names.err == nil {
					found[i] = name
				}
			})
		}
	}
	return found
}
