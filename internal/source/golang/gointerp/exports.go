package gointerp

import (
	"go/constant"
	"path"
	"reflect"

	"github.com/goplus/ixgo"

	"loupe/core/chat"
	"loupe/core/schema"
	"loupe/core/tool"
)

// The parts of core/ that tools, hooks and factories name in their signatures.
func init() {
	export("loupe/core/schema", nil, reflect.TypeFor[schema.Function]())
	export("loupe/core/chat",
		map[string]chat.MediaKind{"Image": chat.Image, "Audio": chat.Audio, "Video": chat.Video, "File": chat.File},
		reflect.TypeFor[chat.Media](), reflect.TypeFor[chat.MediaKind]())
	export("loupe/core/tool", nil,
		reflect.TypeFor[tool.RunContext](), reflect.TypeFor[tool.Agent](), reflect.TypeFor[tool.Team](),
		reflect.TypeFor[tool.Images](), reflect.TypeFor[tool.Videos](), reflect.TypeFor[tool.Audios](), reflect.TypeFor[tool.Files](),
		reflect.TypeFor[tool.Call](), reflect.TypeFor[tool.Next](), reflect.TypeFor[tool.Hook](), reflect.TypeFor[tool.Wrapper](),
		reflect.TypeFor[tool.Retry](), reflect.TypeFor[tool.Stop]())
}

func export(importPath string, kinds map[string]chat.MediaKind, types ...reflect.Type) {
	pkg := &ixgo.Package{Name: path.Base(importPath), Path: importPath, NamedTypes: map[string]reflect.Type{}, TypedConsts: map[string]ixgo.TypedConst{}}
	for _, t := range types {
		pkg.NamedTypes[t.Name()] = t
	}
	for name, kind := range kinds {
		pkg.TypedConsts[name] = ixgo.TypedConst{Typ: reflect.TypeFor[chat.MediaKind](), Value: constant.MakeString(string(kind))}
	}
	ixgo.RegisterPackage(pkg)
}
