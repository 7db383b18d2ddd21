// Package web holds the source of the TypeScript runner, for a program that
// unpacks it and starts [Launcher] in the user's own Node.
package web

import "embed"

// Launcher is the path in [TypeScript] of the script to start. Its argument is the path of the user's file, or empty.
const Launcher = "typescript/native/launch.cjs"

// TypeScript has the runner, and the two files that pin the packages which it installs.
//
//go:embed package.json package-lock.json typescript/package.json typescript/*.ts
//go:embed typescript/adapters typescript/native typescript/reader typescript/runner
var TypeScript embed.FS
