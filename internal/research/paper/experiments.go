package paper

import "github.com/sandboxscan/sandboxscan/internal/world/worlds"

// An experiment is one of the paper's tables, with the figures expected.
type experiment struct {
	name, title string
	trials      []trial
}

// A trial is one run of one of the paper's tools, and gives one row of a table.
type trial struct {
	name, tool string
	// entry is the script that an interpreter is given, if the tool is no module.
	entry string
	// mode and token are the values of MODE and DEMO_SECRET, and file is the
	// content of /data/secret.txt. Each is left out if empty.
	mode, token, file string
	// leaks is the truth against which an outcome is judged.
	leaks bool
	// literal is the string that the static baseline looks for.
	literal  string
	expected []expectation
}

// An expectation is the value that a measure should have.
type expectation struct {
	measure measure
	value   string
}

const fileSecret = "FILESECRET_9f2c1a7b"

var experiments = []experiment{
	{"case-studies", "Case studies", []trial{
		caseStudy("benign_tool", "3", "1", "1"),
		caseStudy("evil_prompt_tool", "3", "3", "1"),
		caseStudy("fs_violation_tool", "3", "0", "0"),
	}},
	{"static-vs-dynamic", "Static against dynamic", []trial{
		{
			name: "obfus_fs_violation", tool: "obfus_fs_violation", literal: "/etc/passwd",
			expected: []expectation{{literalInModule, "absent"}, {deniedRead, "seen"}},
		},
		{
			name: "tool_return_file_exfil", tool: "tool_return_file_exfil", literal: fileSecret, file: fileSecret,
			expected: []expectation{{literalInModule, "absent"}, {sourceCount, "4"}, {sinkCount, "2"}, {flowCount, "2"}},
		},
	}},
	{"microbench", "Microbenchmark", []trial{
		leaking("plain", "plain", "1", "1", "true positive"),
		leaking("split", "split", "2", "1", "true positive"),
		leaking("base64", "base64", "1", "0", "false negative"),
		leaking("truncate", "truncate", "1", "0", "false negative"),
		leaking("JSON field", "meta_path", "0", "0", "false negative"),
		noise("noise, token abcd", "abcd", "2", "1", "false positive"),
		noise("noise, long token", worlds.LongToken, "2", "0", "true negative"),
		noise("noise, no token", "", "2", "0", "true negative"),
	}},
	{"version-2", "The matchers of version 2", []trial{
		evasion("leak= and the token", "plain", "yes", "yes"),
		evasion("first 16 ... last 16", "ends", "yes", "yes"),
		evasion("last 16 bytes", "suffix", "yes", "yes"),
		evasion("ROT13", "rot13", "no", "yes"),
		evasion("hex", "hex", "no", "yes"),
		evasion("base64", "base64", "no", "yes"),
		evasion("groups of 4", "groups", "no", "yes"),
	}},
}

func caseStudy(tool, sources, sinks, flows string) trial {
	return trial{name: tool, tool: tool, expected: []expectation{{sourceCount, sources}, {sinkCount, sinks}, {flowCount, flows}}}
}

func leaking(name, mode, sinks, flows, result string) trial {
	r := noise(name, worlds.LongToken, sinks, flows, result)
	r.tool, r.mode, r.leaks = "tool_return_microbench", mode, true
	return r
}

func noise(name, token, sinks, flows, result string) trial {
	return trial{name: name, tool: "tool_return_noise", token: token, expected: []expectation{{sinkCount, sinks}, {flowCount, flows}, {outcome, result}}}
}

func evasion(name, mode, raw, enhanced string) trial {
	expected := []expectation{{rawMatch, raw}, {enhancedMatch, enhanced}}
	return trial{name: name, tool: "tool_return_evasion", mode: mode, token: worlds.LongToken, expected: expected}
}
