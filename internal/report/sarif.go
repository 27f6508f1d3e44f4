package report

import (
	"errors"
	"io"

	"github.com/sandboxscan/sandboxscan/internal/scan"
)

// SARIF writes a scan as SARIF 2.1.0.
func SARIF(w io.Writer, r *scan.Report) error { return errors.ErrUnsupported }
