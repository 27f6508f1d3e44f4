package baseline

import (
	"encoding/json"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// jsXRayScript is the example of its README, for each file. The library has no command.
const jsXRayScript = `
import { readdirSync } from "node:fs";
import { AstAnalyser } from "@nodesecure/js-x-ray";

const report = [];
for (const entry of readdirSync(process.argv[1], { recursive: true, withFileTypes: true })) {
  if (!entry.isFile()) continue;
  const file = entry.parentPath + "/" + entry.name;
  const { warnings } = await new AstAnalyser().analyseFile(file);
  for (const { kind, severity } of warnings) report.push({ file, kind, severity });
}
console.log(JSON.stringify(report));
`

func jsXRay() *scanner {
	return &scanner{
		name: "js-x-ray", approach: sandboxscan.Static,
		doc:     "NodeSecure's JS-X-Ray: analysis of syntax trees, built to find malicious and obfuscated code in npm packages.",
		release: fromNPM("@nodesecure/js-x-ray 16.0.0", "js-x-ray.json"),
		gather: reader{[]language{javaScript}, func(name string) string {
			// It would refuse upload.ts as a file of declarations.
			return strings.ReplaceAll(baseIf(name, ".js", ".mjs", ".cjs", ".jsx", ".ts"), "d.ts", "d_.ts")
		}}.gather,
		args:  []string{"--input-type=module", "--eval", jsXRayScript, inputFolder},
		parse: parseJSXRay,
	}
}

func parseJSXRay(text []byte) (alerts []alert, err error) {
	var report []struct{ File, Kind, Severity string }
	err = json.Unmarshal(text, &report)
	weights := map[string]float64{"Information": low, "Warning": medium, "Critical": high}
	for _, w := range report {
		a := alert{file: w.File, unparsed: true}
		if w.Kind != "parsing-error" {
			weight, aboutLeaks := weights[w.Severity], w.Kind == "data-exfiltration" || w.Kind == "serialize-environment"
			a = alert{file: w.File, rule: w.Kind, weight: weight, fails: weight >= medium, aboutLeaks: aboutLeaks}
		}
		alerts = append(alerts, a)
	}
	return alerts, err
}
