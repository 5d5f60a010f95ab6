version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, lll, misspell, nolintlint, unconvert]
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [lll]
        source: '[` ](help|group):"' # a struct tag cannot be wrapped
  settings:
    lll:
      line-length: 120
      tab-width: 4
    misspell:
      ignore-rules: [strat] # as in decorator_find_utility_strat
    # Imports point down the table in docs/develop/architecture.md. Tests may start whole arenas.
    depguard:
      rules:
        leaves:
          files: ["**/rating/**", "**/chat/**", "**/share/**", "**/scene/**", "**/transport/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/games
            - pkg: github.com/arenad/arenad/store
            - pkg: github.com/arenad/arenad/table
            - pkg: github.com/arenad/arenad/match
            - pkg: github.com/arenad/arenad/lobby
            - pkg: github.com/arenad/arenad/front
            - pkg: github.com/arenad/arenad/tools
            - pkg: github.com/arenad/arenad/sdk
        games:
          files: ["**/games/**", "!**/games/*/plugin/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/transport
            - pkg: github.com/arenad/arenad/store
            - pkg: github.com/arenad/arenad/table
            - pkg: github.com/arenad/arenad/match
            - pkg: github.com/arenad/arenad/lobby
            - pkg: github.com/arenad/arenad/front
            - pkg: github.com/arenad/arenad/tools
            - pkg: github.com/arenad/arenad/sdk
        store:
          files: ["**/store/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/match
            - pkg: github.com/arenad/arenad/lobby
            - pkg: github.com/arenad/arenad/front
            - pkg: github.com/arenad/arenad/tools
            - pkg: github.com/arenad/arenad/sdk
        table:
          files: ["**/table/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/match
            - pkg: github.com/arenad/arenad/lobby
            - pkg: github.com/arenad/arenad/front
            - pkg: github.com/arenad/arenad/tools
            - pkg: github.com/arenad/arenad/sdk
        match:
          files: ["**/match/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/lobby
            - pkg: github.com/arenad/arenad/front
            - pkg: github.com/arenad/arenad/tools
            - pkg: github.com/arenad/arenad/sdk
        lobby:
          files: ["**/lobby/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/cluster
            - pkg: github.com/arenad/arenad/front
            - pkg: github.com/arenad/arenad/tools
            - pkg: github.com/arenad/arenad/sdk
        contest:
          files: ["**/contest/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/cluster
            - pkg: github.com/arenad/arenad/front
            - pkg: github.com/arenad/arenad/tools
            - pkg: github.com/arenad/arenad/sdk
        cluster:
          files: ["**/cluster/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/front
            - pkg: github.com/arenad/arenad/tools
            - pkg: github.com/arenad/arenad/sdk
        front:
          files: ["**/front/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/tools
            - pkg: github.com/arenad/arenad/sdk
        tools:
          files: ["**/tools/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/sdk
        below-the-program:
          files:
            - $all
            - "!$test"
            - "!**/arenad.go"
            - "!**/cmd/**"
            - "!**/cli/**"
            - "!**/daemon/**"
            - "!**/plugin/**"
            - "!**/bench/**"
            - "!**/examples/**"
          deny:
            - pkg: github.com/arenad/arenad/plugin
            - pkg: github.com/arenad/arenad/daemon
            - pkg: github.com/arenad/arenad/cli
            - pkg: github.com/arenad/arenad/games/sshfighter/plugin
            - pkg: github.com/arenad/arenad/games/crewrift/plugin
            - pkg: github.com/arenad/arenad/games/botstrikes/plugin
        plugins:
          files: ["**/plugin/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/daemon
            - pkg: github.com/arenad/arenad/cli
            - pkg: github.com/arenad/arenad/sdk
        daemon:
          files: ["**/daemon/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/cli
            - pkg: github.com/arenad/arenad/sdk
        # Only its own folder, the main package and the programs for bot authors name a game.
        only-sshfighter:
          files: [$all, "!$test", "!**/games/sshfighter/**", "!**/cmd/**", "!**/sdk/**", "!**/examples/**", "!**/bench/**"]
          deny:
            - pkg: github.com/arenad/arenad/games/sshfighter
        only-crewrift:
          files: [$all, "!$test", "!**/games/crewrift/**", "!**/cmd/**", "!**/sdk/**", "!**/examples/**", "!**/bench/**"]
          deny:
            - pkg: github.com/arenad/arenad/games/crewrift
        only-botstrikes:
          files: [$all, "!$test", "!**/games/botstrikes/**", "!**/cmd/**", "!**/sdk/**", "!**/examples/**", "!**/bench/**"]
          deny:
            - pkg: github.com/arenad/arenad/games/botstrikes
formatters:
  enable: [gofmt]
