// Package python holds the source of the Python runner, for a program that
// unpacks it and starts "python -P -m loupe" in the user's own interpreter.
package python

import "embed"

// Package has the folder loupe at its root. The patterns name files because a
// folder's name would leave out __init__.py, or else bring in __pycache__.
//
//go:embed loupe/*.py loupe/*/*.py loupe/*/*/*.py
var Package embed.FS
