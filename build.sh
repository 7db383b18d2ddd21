#!/usr/bin/env bash
# Builds, serves and tests Loupe. It needs Go, Node and Python, and installs the rest under .cache/ and web/node_modules/.
set -euo pipefail
cd "$(dirname "$0")"

golangci_version=v2.12.2
promptfoo_version=0.121.20 # it still runs on Node 20

# With the same flags, the build, the linter and the tests share what they compile.
export GOFLAGS="${GOFLAGS:-} -trimpath"

usage() {
  cat <<'USAGE'
usage: ./build.sh [command]

  (none)         build the site into dist/
  serve [flags]  build, then serve it (flags: go run serve.go -help)
  model          add the in-page model's weights to dist/, until the next build
  cli            build the command line into bin/loupe
  zip            build, then pack dist/ into loupe-site.zip
  test           linters, type checks, Go tests, and the browser tests that are not tagged @slow
  test-slow      the browser tests that are
  test-live      drive the page with the in-page model, or the endpoint in LOUPE_BASE_URL and LOUPE_MODEL (and LOUPE_API_KEY)
  bench          print the benchmarks
USAGE
}

fail() {
  echo "build.sh: $*" >&2
  exit 1
}

in_web() { (cd web && npx --no-install "$@"); }

install_packages() {
  command -v go >/dev/null || fail "Go 1.26 or later is needed: https://go.dev/dl/"
  command -v npm >/dev/null || fail "Node 20 or later is needed: https://nodejs.org/"
  command -v python3 >/dev/null || fail "Python 3.11 or later is needed: https://www.python.org/"
  if [ ! web/node_modules/.package-lock.json -nt web/package-lock.json ]; then
    (cd web && npm ci --no-audit --no-fund --loglevel=error)
  fi
}

build() {
  install_packages
  in_web tsx build/site.ts
}

add_weights() { in_web tsx build/weights.ts; }

build_cli() {
  command -v go >/dev/null || fail "Go 1.26 or later is needed: https://go.dev/dl/"
  go build -ldflags='-s -w' -o bin/ ./cmd/loupe
}

# Exports CHROME, unless Playwright's own Chromium is to be used. Any names given are tried first.
find_chromium() {
  for name in "$@" chromium chromium-browser google-chrome; do
    CHROME=${CHROME:-$(command -v "$name" || true)}
  done
  if [ -n "$CHROME" ]; then
    export CHROME
  elif ! in_web playwright install chromium; then
    fail "install Chromium, then put it on PATH or name it in CHROME"
  fi
}

lint() {
  local golangci=.cache/bin/golangci-lint-$golangci_version
  if [ ! -x "$golangci" ]; then
    GOBIN=$PWD/.cache/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$golangci_version"
    mv .cache/bin/golangci-lint "$golangci"
  fi
  # Cached findings keep their paths, so those of another checkout would slip past the exclusions.
  export GOLANGCI_LINT_CACHE=$PWD/.cache/golangci
  "$golangci" run ./...
  GOOS=js GOARCH=wasm "$golangci" run ./core/... ./internal/... ./tools/... ./wasm/...
  in_web biome ci --error-on-warnings
  in_web tsc
  (cd web/python && "$python_tools/bin/ruff" check && "$python_tools/bin/ruff" format --check && "$python_tools/bin/mypy")
}

python_tools=$PWD/.cache/python

install_python_tools() {
  local tools=$python_tools pins=web/python/requirements-lint.txt
  if ! cmp -s "$pins" "$tools/pins"; then
    python3 -m venv --clear "$tools" || fail "ruff and mypy need Python 3.11 or later, with venv: https://www.python.org/"
    "$tools/bin/pip" install --quiet --disable-pip-version-check --requirement "$pins"
    cp "$pins" "$tools/pins"
  fi
  web/python/install-frameworks.sh
}

# Of promptfoo's optional packages, which are large, the benchmark needs only this machine's build of its database.
install_promptfoo() {
  local folder=$PWD/.cache/promptfoo-$promptfoo_version database
  local install=(npm install --prefix "$folder" --save-exact --omit=optional --ignore-scripts --no-audit --no-fund --loglevel=error)
  if [ ! -e "$folder/installed" ]; then
    "${install[@]}" "promptfoo@$promptfoo_version"
    database=$(cd "$folder" && node -p '
      const build = [process.platform, process.arch, { linux: "gnu", win32: "msvc" }[process.platform]].filter(Boolean).join("-");
      `@libsql/${build}@${require("./node_modules/libsql/package.json").version}`')
    "${install[@]}" "$database"
    touch "$folder/installed"
  fi
  export LOUPE_BENCH_PROMPTFOO=$folder/node_modules/.bin/promptfoo
}

command=${1:-build}
shift || true
case $command in
  build)
    build
    ;;
  serve)
    build
    exec go run serve.go "$@"
    ;;
  model)
    install_packages
    [ -e dist/index.html ] || build
    add_weights
    ;;
  cli)
    build_cli
    ;;
  zip)
    build
    in_web tsx build/zip.ts ../loupe-site.zip
    ;;
  test)
    install_python_tools & # pip mostly waits, so it shares the machine with the build
    build
    wait $!
    build_cli
    lint
    go test -vet=off ./internal/service ./... # the slowest first; the linter has run vet
    (cd web/python && "$python_tools/bin/pytest" -q)
    find_chromium chromium-headless-shell # it opens pages faster
    in_web playwright test --project=browser --grep-invert=@slow "$@"
    ;;
  test-slow)
    install_python_tools
    build
    build_cli
    find_chromium chromium-headless-shell
    in_web playwright test --project=browser --grep=@slow "$@"
    ;;
  test-live)
    [ -z "${LOUPE_BASE_URL:-}" ] || [ -n "${LOUPE_MODEL:-}" ] || fail "set LOUPE_MODEL as well as LOUPE_BASE_URL"
    build
    [ -n "${LOUPE_BASE_URL:-}" ] || add_weights
    find_chromium
    in_web playwright test --project=live "$@"
    ;;
  bench)
    build
    build_cli
    find_chromium
    install_promptfoo
    add_weights
    LOUPE_BENCH_CLI=$PWD/bin/loupe go test -run '^$' -bench . ./...
    in_web playwright test --project=bench "$@"
    ;;
  *)
    usage >&2
    exit 2
    ;;
esac
