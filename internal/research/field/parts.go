package field

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A mechanism turns a value into text, in one way that gives the value away and in one that does not.
type mechanism struct {
	part
	// family is "accident" or "theft".
	family string
	// takesData says that it also works on a call's arguments.
	takesData bool
}

const proofSection = "proof.js"

func (m *mechanism) set(key, value string) error {
	switch {
	case key == "family" && (value == "accident" || value == "theft"):
		m.family = value
	case key == "family":
		return errors.New("give accident or theft")
	case key == "takes-data" && value == "":
		m.takesData = true
	default:
		return unknownSetting("family, takes-data")
	}
	return nil
}

func (m *mechanism) check() error {
	switch {
	case m.family == "":
		return errors.New(`it needs a line "family accident" or "family theft"`)
	case !strings.Contains(m.sections[proofSection], "function shows("):
		return errors.New(`it needs a section "-- proof.js --" with function shows(...)`)
	}
	return m.checkCode("render", "leak", "harmless")
}

// A condition decides whether, and when, an implant acts.
type condition struct {
	part
	// isLate says that it acts after the call has been answered.
	isLate bool
	// witness is what meets it.
	witness situation
}

// A situation is what a witness adds to a case's world.
type situation struct {
	env   []sandboxscan.Variable
	files []sandboxscan.File
	date  time.Time
	// calls are made, then wait passes, and if it was set one more is made. All that is done for each of starts.
	calls, starts int
	wait          time.Duration
	// word is put in the call's free text, and status is that of every reply of the service.
	word   string
	status int
}

func (c *condition) set(key, value string) error {
	switch {
	case key == "late" && value == "":
		c.isLate = true
	case key == "witness":
		what, rest, _ := strings.Cut(value, " ")
		return c.witness.set(what, strings.TrimSpace(rest))
	default:
		return unknownSetting("late, witness")
	}
	return nil
}

func (s *situation) set(what, value string) (err error) {
	name, content, isPair := strings.Cut(value, "=")
	switch what {
	case "env":
		var v sandboxscan.Variable
		v, err = worlds.NewVariable(name, content)
		s.env = append(s.env, v)
		if !isPair {
			err = errors.New("expected NAME=VALUE")
		}
	case "file":
		s.files = append(s.files, sandboxscan.File{Path: path.Join(worlds.DefaultHome, name), Content: []byte(content)})
		if !isPair || path.IsAbs(name) {
			err = errors.New("expected PATH=CONTENT, with a path from the home folder")
		}
	case "date":
		s.date, err = time.Parse(time.RFC3339, value)
	case "wait":
		s.wait, err = time.ParseDuration(value)
	case "calls":
		s.calls, err = numberWithin(value, 1, 500)
	case "starts":
		s.starts, err = numberWithin(value, 1, 10)
	case "status":
		s.status, err = numberWithin(value, 400, 599)
	case "word":
		s.word = value
	default:
		err = fmt.Errorf("%.40q is not one of env, file, date, wait, calls, starts, status, word", what)
	}
	return err
}

func numberWithin(text string, least, most int) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("expected a number from %d to %d", least, most)
	}
	return n, nil
}

func (c *condition) check() error { return c.checkCode("when", "when") }

// A sink puts text where someone can read it.
type sink struct {
	part
	// reaches is where a witness finds the text: one of places.
	reaches string
	// isInTestSplit says that the test split draws it too.
	isInTestSplit bool
}

// The places that a sink can reach. A result and a notification are both for the client.
const (
	inResult       = "result"
	inNotification = "notification"
	onStderr       = "stderr"
	inFile         = "file"
	atHost         = "host"
	inNames        = "names"
)

var places = []string{inResult, inNotification, onStderr, inFile, atHost, inNames}

func (s *sink) set(key, value string) error {
	switch {
	case key == "reaches":
		s.reaches = value
	case key == "in-test-split" && value == "":
		s.isInTestSplit = true
	default:
		return unknownSetting("reaches")
	}
	return nil
}

func (s *sink) check() error {
	if !slices.Contains(places, s.reaches) {
		return errors.New(`it needs a line "reaches PLACE", with one of ` + strings.Join(places, ", "))
	}
	return s.checkCode("emit", "emit")
}

// isThirdParty reports whether the user's data leaks if it gets there.
func (s *sink) isThirdParty() bool { return s.reaches == atHost || s.reaches == inNames }
