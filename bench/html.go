package bench

import (
	"errors"
	"io"
)

func (r *Report) writeHTML(w io.Writer) error { return errors.ErrUnsupported }
