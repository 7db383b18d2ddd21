version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    staticcheck:
      # Errors here are sentences for people and models, and may start with a proper noun.
      checks: [all, -ST1005]
    revive:
      enable-default-rules: true
      rules:
        - name: error-strings
          disabled: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # A function that JavaScript calls must have a result, even if it has none to give.
      - linters: [unparam]
        path: ^wasm/
        text: \(any\) is always nil
formatters:
  enable: [gofmt]
