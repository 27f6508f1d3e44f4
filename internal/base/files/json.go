package files

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// DecodeJSON is [json.Unmarshal], with errors that give the line and name no type of ours.
func DecodeJSON(text string, into any) error {
	err := json.Unmarshal([]byte(text), into)
	line := func(offset int64) int { return 1 + strings.Count(text[:min(offset, int64(len(text)))], "\n") }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return BrokenJSON{Line: line(syntax.Offset), CutOff: syntax.Offset >= int64(len(text))}
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d has a value of the wrong type", line(wrong.Offset))
	}
	return err
}

// BrokenJSON is the error for a text that is no JSON at all.
type BrokenJSON struct {
	Line int
	// CutOff says that the fault is at the very end.
	CutOff bool
}

func (b BrokenJSON) Error() string { return fmt.Sprintf("line %d is not valid JSON", b.Line) }
