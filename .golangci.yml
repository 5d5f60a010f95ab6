version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, misspell, nolintlint, unconvert]
  exclusions:
    presets: [std-error-handling]
  settings:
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
            - pkg: github.com/arenad/arenad/match
            - pkg: github.com/arenad/arenad/lobby
            - pkg: github.com/arenad/arenad/front
            - pkg: github.com/arenad/arenad/sdk
        games:
          files: ["**/games/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/transport
            - pkg: github.com/arenad/arenad/store
            - pkg: github.com/arenad/arenad/match
            - pkg: github.com/arenad/arenad/lobby
            - pkg: github.com/arenad/arenad/front
            - pkg: github.com/arenad/arenad/sdk
        store:
          files: ["**/store/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/match
            - pkg: github.com/arenad/arenad/lobby
            - pkg: github.com/arenad/arenad/front
            - pkg: github.com/arenad/arenad/sdk
        match:
          files: ["**/match/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/lobby
            - pkg: github.com/arenad/arenad/front
            - pkg: github.com/arenad/arenad/sdk
        lobby:
          files: ["**/lobby/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/cluster
            - pkg: github.com/arenad/arenad/front
            - pkg: github.com/arenad/arenad/sdk
        cluster:
          files: ["**/cluster/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/front
            - pkg: github.com/arenad/arenad/sdk
        front:
          files: ["**/front/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/sdk
        no-game-names:
          files: ["**/store/**", "**/match/**", "**/lobby/**", "**/cluster/**", "!$test"]
          deny:
            - pkg: github.com/arenad/arenad/games/sshfighter
            - pkg: github.com/arenad/arenad/games/crewrift
            - pkg: github.com/arenad/arenad/games/botstrikes
formatters:
  enable: [gofmt]
