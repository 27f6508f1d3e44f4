package baseline

import (
	"encoding/json"

	"github.com/sandboxscan/sandboxscan"
)

// eslintScript applies the plugin's recommended config. Unlike ESLint's command, it tries a
// file as a module and then as CommonJS, and a comment in the file cannot turn a rule off.
const eslintScript = `
import { readdirSync, readFileSync } from "node:fs";
import { Linter } from "eslint";
import security from "eslint-plugin-security";

const lint = (text, sourceType) =>
  new Linter().verify(text, [security.configs.recommended, { languageOptions: { sourceType } }], { allowInlineConfig: false });

const report = [];
for (const entry of readdirSync(process.argv[1], { recursive: true, withFileTypes: true })) {
  if (!entry.isFile()) continue;
  const file = entry.parentPath + "/" + entry.name, text = readFileSync(file, "utf8");
  let messages = lint(text, "module");
  if (messages.some((m) => m.fatal)) messages = lint(text, "commonjs");
  for (const { ruleId, fatal } of messages) report.push({ file, ruleId, fatal });
}
console.log(JSON.stringify(report));
`

func eslintSecurity() *scanner {
	return &scanner{
		name: "eslint-security", approach: sandboxscan.Static,
		doc:     "eslint-plugin-security: lint rules, built to show a reviewer the risky places in Node code.",
		release: fromNPM("eslint-plugin-security 4.2.1", "eslint-security.json"),
		gather:  reader{[]language{javaScript}, func(name string) string { return baseIf(name, ".js", ".mjs", ".cjs") }}.gather,
		args:    []string{"--input-type=module", "--eval", eslintScript, inputFolder},
		parse:   parseESLint,
	}
}

func parseESLint(text []byte) (alerts []alert, err error) {
	var report []struct {
		File, RuleID string
		Fatal        bool
	}
	err = json.Unmarshal(text, &report)
	for _, m := range report {
		a := alert{file: m.File, unparsed: true}
		if !m.Fatal {
			a = alert{file: m.File, rule: m.RuleID, weight: medium, fails: true}
		}
		alerts = append(alerts, a)
	}
	return alerts, err
}
