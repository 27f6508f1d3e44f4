package dynamic_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	wabin "github.com/tetratelabs/wabin/wasm"
	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/dynamic"
	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
	"github.com/sandboxscan/sandboxscan/internal/wasm"
	"github.com/sandboxscan/sandboxscan/static"
)

func TestAModuleThatCannotRunGetsOneLine(t *testing.T) {
	const huge = "\xff\xff\xff\xff\x0f"
	section := func(id byte, payload string) string { return string(wasm.AppendSection(nil, id, []byte(payload))) }
	only := func(id byte, payload string) string { return wasm.Header + section(id, payload) }
	withBody := func(body string) string {
		return only(1, "\x01\x60\x00\x00") + section(3, "\x01\x00") + section(10, "\x01"+string(rune(len(body)))+body)
	}
	command := func(code string) string { return string(wasmtest.Encode(wasmtest.Command([]byte(code)))) }
	changed := func(change func(*wabin.Module)) string {
		m := wasmtest.Printing("hello")
		change(m)
		return string(wasmtest.Encode(m))
	}
	whole := changed(func(*wabin.Module) {})

	for name, test := range map[string]struct {
		file, want  string
		unsupported bool
	}{
		"empty":                 {"", "the file is empty", false},
		"text":                  {"hello, world", "not a WebAssembly module", false},
		"wat":                   {"(module)", "wat2wasm", false},
		"half a header":         {"\x00as", "cut off", false},
		"cut off":               {whole[:len(whole)-3], "cut off", false},
		"too many types":        {only(1, huge), "4294967295 types are declared", false},
		"too many parameters":   {only(1, "\x01\x60"+huge), "parameters are declared", false},
		"too long a name":       {only(2, "\x01"+huge), "cut off", false},
		"too many elements":     {only(9, "\x01\x01\x00"+huge), "elements are declared", false},
		"too long a segment":    {only(11, "\x01\x01"+huge), "cut off", false},
		"too many locals":       {withBody("\x01" + huge + "\x7f\x0b"), "more than 50000 locals", false},
		"too many labels":       {command("\x41\x00\x0e" + huge), "labels are declared", false},
		"ill-typed":             {command("\x6a"), "malformed module", false},
		"naming the fuel tank":  {command("\x42\x3f\x24\x00"), "global 0 does not exist", false},
		"calling past the end":  {command("\x10\x01"), "function 1 does not exist", false},
		"a padded opcode":       {command("\xfd\x8c\x00"), "shortest form", false},
		"code after the end":    {command("\x0b\x01"), "after the end", false},
		"no _start":             {wasm.Header, "exports no _start", true},
		"foreign import":        {changed(func(m *wabin.Module) { m.ImportSection[0].Module = "env" }), `imports "env.fd_write"`, true},
		"importing the meter":   {changed(func(m *wabin.Module) { *m.ImportSection[0] = wabin.Import{Module: "sandboxscan", Name: "refuel"} }), "does not provide", true},
		"wrong signature":       {changed(func(m *wabin.Module) { m.ImportSection[1].DescFunc = 0 }), "proc_exit with a signature", true},
		"component":             {"\x00asm\x0d\x00\x01\x00", "component", true},
		"GC":                    {only(1, "\x01\x5f\x00"), "GC", true},
		"memory64":              {only(5, "\x01\x04\x01"), "memory64", true},
		"two memories":          {only(5, "\x02\x00\x01\x00\x01"), "several memories", true},
		"threads":               {only(5, "\x01\x03\x01\x01"), "threads", true},
		"exceptions":            {command("\x1f\x40\x00\x0b"), "exception handling", true},
		"_start with parameter": {changed(func(m *wabin.Module) { m.FunctionSection[0] = 2 }), "takes parameters", true},
	} {
		_, err := dynamic.NewTool([]byte(test.file)).Run(t.Context(), sandboxscan.World{})
		if err == nil {
			t.Errorf("%s: it ran", name)
			continue
		}
		_, nextStep, _ := strings.Cut(err.Error(), "; ")
		if !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "\n") || nextStep == "" || errors.Is(err, errors.ErrUnsupported) != test.unsupported {
			t.Errorf("%s: got %q, want one line with %q and a next step (unsupported: %t)", name, err, test.want, test.unsupported)
		}
	}
}

func TestALyingNameSectionIsIgnored(t *testing.T) {
	module := wasm.AppendSection(wasmtest.Encode(wasmtest.Command([]byte{wabin.OpcodeUnreachable})), 0, []byte("\x04name\x01\x05\xff\xff\xff\xff\x0f"))
	if trace := run(t, dynamic.NewTool(module), sandboxscan.World{}); trace.Events[0].Call != "func[0]" {
		t.Errorf("got %+v", trace.Events)
	}
}

// checkHandled fails unless a file gives a trace, or an error of one line that is about the file.
func checkHandled(ctx context.Context, t rapid.TB, file []byte) {
	_, staticErr := static.Analyze(file)
	_, runErr := dynamic.NewTool(file).Run(ctx, sandboxscan.World{Limits: sandboxscan.Limits{Fuel: 50_000, Memory: 1 << 20}})
	for _, err := range []error{staticErr, runErr} {
		if err != nil && (strings.Contains(err.Error(), "\n") || !strings.Contains(err.Error(), "; ")) {
			t.Fatalf("%q gave %q", file, err)
		}
	}
}

func damageable() []byte {
	m := wasmtest.Printing("hello", countdown(3)...)
	m.TableSection = []*wabin.Table{{Min: 1, Type: wabin.RefTypeFuncref}}
	m.ElementSection = []*wabin.ElementSegment{{OffsetExpr: wasmtest.Constant(0), Init: []*wabin.Index{new(wabin.Index)}}}
	m.GlobalSection = []*wabin.Global{{Type: &wabin.GlobalType{ValType: wabin.ValueTypeI32}, Init: wasmtest.Constant(1)}}
	return wasmtest.Encode(m)
}

func TestNoDamageToAModuleCrashesUs(t *testing.T) {
	wasmtest.Property(t, func(t *rapid.T) {
		for range 20 {
			file := damageable()
			for range rapid.IntRange(1, 3).Draw(t, "changes") {
				file[rapid.IntRange(len(wasm.Header), len(file)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
			}
			checkHandled(t.Context(), t, file)
		}
	})
}

func FuzzModule(f *testing.F) {
	f.Add(damageable())
	f.Fuzz(func(t *testing.T, file []byte) { checkHandled(t.Context(), t, file) })
}
