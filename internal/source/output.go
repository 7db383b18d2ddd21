package source

import (
	"maps"
	"slices"

	"loupe/internal/project"
	"loupe/internal/runner/protocol"
	"loupe/internal/suggest"
)

// OutputSchema returns the JSON Schema that a setting stands for, and the type that it names, if any.
func OutputSchema(setting project.OutputSchema, declaration protocol.Declaration) (string, protocol.DeclaredTool, error) {
	name := setting.TypeName()
	if name == "" {
		return string(setting), protocol.DeclaredTool{}, nil
	}
	declared, known := declaration.Types[name]
	if known && declaration.ReadType != nil {
		signature, err := declaration.ReadType(name)
		if err != nil {
			return "", protocol.DeclaredTool{}, err
		}
		declared = &protocol.DeclaredTool{Signature: signature}
	}
	switch {
	case declared == nil:
		names := slices.Collect(maps.Keys(declaration.Types))
		return "", protocol.DeclaredTool{}, suggest.Unknown(name, names, "output_schema names %q, which is not a type of the source.", name)
	case declared.Definition != nil:
		return string(declared.Definition.Parameters), *declared, nil
	}
	built, err := declared.Signature.BuildAnswer()
	return string(built), *declared, err
}
