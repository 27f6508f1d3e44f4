package report

import (
	"errors"
	"io"

	"github.com/sandboxscan/sandboxscan/internal/scan"
)

// HTML writes a scan as one page.
func HTML(w io.Writer, r *scan.Report) error { return errors.ErrUnsupported }
