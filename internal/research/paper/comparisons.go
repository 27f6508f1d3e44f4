package paper

const studyProvenance = "The servers differ, so these figures neither confirm nor refute the authors'. Theirs are repositories on GitHub. " +
	"Ours are the field suite's host packages as published, which were chosen because they start, and keep their key out of their output. " +
	"The authors' figures come from the reports in their repository."

// A Comparison is one part of the study. Its note says how the methods differ.
type Comparison struct {
	Name   string  `json:"name"`
	Title  string  `json:"title"`
	Note   string  `json:"note"`
	Counts []Count `json:"counts"`
}

// A Count is a figure of ours beside the authors'. Authors is 0 where they give none.
type Count struct {
	Name    string `json:"name"`
	Authors int    `json:"authors,omitzero"`
	Ours    int    `json:"ours"`
}

func compare(servers []Server) []Comparison {
	var flows []ServerFlow
	tools, sensitive, claims := 0, 0, map[string]int{}
	for _, s := range servers {
		flows, tools, sensitive = append(flows, s.Flows...), tools+s.Tools, sensitive+s.SensitiveTools
		for capability, n := range s.Capabilities {
			claims[capability] += n
		}
	}
	scanned := countIf(servers, func(s Server) bool { return s.Scanned })
	egress := func(declared, observed bool) int {
		return countIf(servers, func(s Server) bool {
			return s.Scanned && s.DeclaresEgress() == declared && (len(s.Hosts) > 0) == observed
		})
	}
	return []Comparison{
		{"starting", "Servers that start and work", "A server is scanned if it answers a call of a tool, and works if at least half of its tools succeed and it ends well.", []Count{
			{"tried", 100, len(servers)},
			{"resolved or fetched", 91, countIf(servers, func(s Server) bool { return s.Fetched })},
			{"start", 0, countIf(servers, func(s Server) bool { return s.Started })},
			{"scanned", 35, scanned},
			{"work", 0, countIf(servers, func(s Server) bool { return s.Works })},
		}},
		{"flows", "Flows by the paper's rules", "The authors' figures are from a second run of their 35. We call more tools of a server, and answer its requests. A flow need not be a leak.", []Count{
			{"servers scanned", 33, scanned},
			{"servers with a flow", 12, countIf(servers, func(s Server) bool { return len(s.Flows) > 0 })},
			{"flows", 60, len(flows)},
			{"flows from the tool's own input", 52, countIf(flows, func(f ServerFlow) bool { return f.FromInput })},
			{"flows from a secret", 0, countIf(flows, func(f ServerFlow) bool { return f.FromSecret })},
		}},
		{"capabilities", "Capabilities by words in the metadata", "The words are those of our scan. The authors' differ, and also cover browsers, cloud services and code repositories.", []Count{
			{"servers with tools", 71, countIf(servers, func(s Server) bool { return s.Tools > 0 })},
			{"tools", 1127, tools},
			{"sensitive tools", 845, sensitive},
			{"network", 395, claims["network"]},
			{"files", 204, claims["files"]},
			{"database", 196, claims["database"]},
			{"credentials", 94, claims["credentials"]},
			{"shell", 62, claims["shell"]},
			{"environment", 0, claims["environment"]},
		}},
		{"egress", "Declared against observed egress", "The authors judge the one tool that they call. We judge a scanned server by all of its tools.", []Count{
			{"both", 5, egress(true, true)},
			{"declared only", 17, egress(true, false)},
			{"observed only", 2, egress(false, true)},
			{"neither", 11, egress(false, false)},
		}},
	}
}

func countIf[Item any](items []Item, holds func(Item) bool) (count int) {
	for _, item := range items {
		if holds(item) {
			count++
		}
	}
	return count
}
