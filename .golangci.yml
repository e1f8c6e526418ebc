version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - dupl
    - durationcheck
    - errorlint
    - exptostd
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  exclusions:
    presets: [std-error-handling]
  settings:
    gocognit:
      min-complexity: 40
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: error-return
        - name: error-strings
        - name: exported
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: unreachable-code
        - name: var-naming
    # Imports point one way: cmd, jobs, the features, pipeline, the outputs, table, store, pixie, embed, the walker, bipartite, the leaves.
    depguard:
      rules:
        beam:
          files: ["$all", "!${config-path}/jobs/beamjob/**", "!${config-path}/cmd/alsobought-beam/**"]
          deny:
            - {pkg: github.com/apache/beam, desc: only the Beam binary links Beam}
            - {pkg: github.com/alsobought/alsobought/jobs/beamjob, desc: only the Beam binary links Beam}
        one-parquet-stack:
          files: ["$all"]
          deny:
            - {pkg: github.com/apache/arrow/go/v15/parquet, desc: files go through internal/table}
            - {pkg: github.com/apache/arrow/go/v15/arrow/csv, desc: files go through internal/table}
        command-line:
          files: ["$all", "!${config-path}/cmd/**"]
          deny:
            - {pkg: github.com/urfave/cli, desc: flags belong to cmd}
        features:
          files: ["${config-path}/internal/**", "!${config-path}/internal/gendocs/**", "!${config-path}/internal/bench/**", "!$test"]
          deny:
            - {pkg: github.com/alsobought/alsobought/jobs, desc: jobs is above internal}
        below-reports:
          files: ["${config-path}/internal/**", "!${config-path}/internal/{bench,gendocs,report,tune}/**", "!$test"]
          deny:
            - {pkg: github.com/alsobought/alsobought/internal/report, desc: it is a higher layer}
            - {pkg: github.com/alsobought/alsobought/internal/tune, desc: it is a higher layer}
            - {pkg: github.com/alsobought/alsobought/internal/export, desc: it is a higher layer}
            - {pkg: github.com/alsobought/alsobought/internal/eval, desc: it is a higher layer}
            - {pkg: github.com/alsobought/alsobought/internal/explain, desc: it is a higher layer}
        below-pipeline:
          files: ["${config-path}/internal/**", "!${config-path}/internal/{bench,eval,tune}/**", "!$test"]
          deny:
            - {pkg: github.com/alsobought/alsobought/internal/pipeline, desc: it is a higher layer}
        below-outputs:
          files: ["${config-path}/internal/**", "!${config-path}/internal/{bench,graphfile,pipeline,vectors}/**", "!$test"]
          deny:
            - {pkg: github.com/alsobought/alsobought/internal/graphfile, desc: it is a higher layer}
            - {pkg: github.com/alsobought/alsobought/internal/publish, desc: it is a higher layer}
            - {pkg: github.com/alsobought/alsobought/internal/vectors, desc: it is a higher layer}
        files:
          files: ["${config-path}/internal/{store,table}/**", "!$test"]
          deny:
            - {pkg: github.com/alsobought/alsobought/pixie, desc: files know nothing of walks}
            - {pkg: github.com/alsobought/alsobought/embed, desc: files know nothing of walks}
            - {pkg: github.com/alsobought/alsobought/internal/catalog, desc: files know nothing of walks}
            - {pkg: github.com/alsobought/alsobought/internal/guard, desc: files know nothing of walks}
            - {pkg: github.com/alsobought/alsobought/internal/rules, desc: files know nothing of walks}
        store:
          files: ["${config-path}/internal/store/**", "!$test"]
          deny:
            - {pkg: github.com/alsobought/alsobought/internal/table, desc: table is above store}
        libraries:
          list-mode: lax
          files: ["${config-path}/pixie/**", "${config-path}/embed/**", "${config-path}/bipartite/**", "${config-path}/internal/walker/**", "!$test"]
          allow:
            - github.com/alsobought/alsobought/internal/cache
            - github.com/alsobought/alsobought/internal/cells
            - github.com/alsobought/alsobought/internal/fault
            - github.com/alsobought/alsobought/internal/memory
            - github.com/alsobought/alsobought/internal/seq
            - github.com/alsobought/alsobought/internal/parallel
            - github.com/alsobought/alsobought/internal/progress
            - github.com/alsobought/alsobought/internal/radix
            - github.com/alsobought/alsobought/internal/sealed
            - github.com/alsobought/alsobought/internal/settings
            - github.com/alsobought/alsobought/internal/walker
            - github.com/alsobought/alsobought/internal/words
          deny:
            - {pkg: github.com/alsobought/alsobought/internal, desc: the libraries use only the leaves}
            - {pkg: github.com/alsobought/alsobought/jobs, desc: jobs is above the libraries}
            - {pkg: os$, desc: the libraries do no file I/O}
        below-pixie:
          files: ["${config-path}/embed/**", "${config-path}/bipartite/**", "${config-path}/internal/walker/**", "!$test"]
          deny:
            - {pkg: github.com/alsobought/alsobought/pixie, desc: it is a higher layer}
        pagerank:
          files: ["${config-path}/pixie/pagerank/**", "!$test"]
          deny:
            - {pkg: github.com/alsobought/alsobought/pixie$, desc: it is a higher layer}
        below-embed:
          files: ["${config-path}/bipartite/**", "${config-path}/internal/walker/**", "!$test"]
          deny:
            - {pkg: github.com/alsobought/alsobought/embed, desc: it is a higher layer}
        leaves:
          files: ["${config-path}/bipartite/*/**", "${config-path}/internal/{cells,fault,location,memory,parallel,progress,radix,release,seq,settings,summary,words}/**", "!$test"]
          deny:
            - {pkg: github.com/alsobought/alsobought/bipartite$, desc: a leaf imports only leaves}
            - {pkg: github.com/alsobought/alsobought/embed, desc: a leaf imports only leaves}
            - {pkg: github.com/alsobought/alsobought/pixie, desc: a leaf imports only leaves}
            - {pkg: github.com/alsobought/alsobought/internal/store, desc: a leaf imports only leaves}
            - {pkg: github.com/alsobought/alsobought/internal/table, desc: a leaf imports only leaves}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/alsobought/alsobought]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
