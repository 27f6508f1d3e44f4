package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// checkSchema validates files against one of docs/schema, and fails on a key
// that it does not describe: [!] schema NAME FILE...
func checkSchema(ts *testscript.TestScript, negated bool, args []string) {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	// One schema may refer to another beside it.
	paths, err := filepath.Glob("../../docs/schema/*.schema.json")
	ts.Check(err)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		ts.Check(err)
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(string(text)))
		ts.Check(err)
		closeObjects(ts, document)
		ts.Check(compiler.AddResource("schema:///"+filepath.Base(path), document))
	}
	schema, err := compiler.Compile("schema:///" + args[0] + ".schema.json")
	ts.Check(err)
	for _, file := range args[1:] {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(ts.ReadFile(file)))
		ts.Check(err)
		if err := schema.Validate(value); (err != nil) != negated {
			ts.Fatalf("%s: validation gave %v", file, err)
		}
	}
}

// closeObjects forbids other keys, which the published schemas leave to later releases.
func closeObjects(ts *testscript.TestScript, schema any) {
	switch node := schema.(type) {
	case []any:
		for _, element := range node {
			closeObjects(ts, element)
		}
	case map[string]any:
		if node["additionalProperties"] == false {
			ts.Fatalf("the schema lets no later release add a key")
		}
		for _, member := range node {
			closeObjects(ts, member)
		}
		if node["properties"] != nil {
			node["additionalProperties"] = false
		}
	}
}

// checkSARIF validates files against SARIF's schema, and checks that each result's rule has help: sarif FILE...
func checkSARIF(ts *testscript.TestScript, _ bool, args []string) {
	for _, file := range args {
		var log sarif.Report
		ts.Check(json.Unmarshal([]byte(ts.ReadFile(file)), &log))
		ts.Check(log.Validate())
		for _, result := range log.Runs[0].Results {
			if described := log.Runs[0].Tool.Driver.Rules; result.RuleIndex < 0 || *described[result.RuleIndex].ID != *result.RuleID {
				ts.Fatalf("%s: rule %s has no help", file, *result.RuleID)
			}
		}
	}
}
