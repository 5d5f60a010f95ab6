//go:build !wasip1

package stdio

import (
	"io"
	"os"
)

func stdin() io.Reader { return os.Stdin }
