-- Times are Unix milliseconds. The types are SQLite's; postgres.go translates them.

CREATE TABLE players (
    id          INTEGER PRIMARY KEY,
    fingerprint TEXT UNIQUE,
    handle      TEXT NOT NULL,
    handle_key  TEXT NOT NULL UNIQUE, -- the handle in lower case
    chosen      BOOLEAN NOT NULL DEFAULT FALSE, -- the player has confirmed or replaced the first handle
    renamed     BOOLEAN NOT NULL DEFAULT FALSE,
    is_bot      BOOLEAN NOT NULL DEFAULT FALSE,
    banned      BOOLEAN NOT NULL DEFAULT FALSE,
    muted       BOOLEAN NOT NULL DEFAULT FALSE,
    created_at  BIGINT NOT NULL,
    last_seen   BIGINT NOT NULL
);

CREATE INDEX players_who_are_bots ON players (id) WHERE is_bot;

CREATE TABLE banned_networks (
    network TEXT PRIMARY KEY
);

CREATE TABLE api_keys (
    hash       TEXT PRIMARY KEY,
    player_id  BIGINT NOT NULL REFERENCES players,
    label      TEXT NOT NULL, -- the key's first characters, by which its owner names it
    created_at BIGINT NOT NULL,
    last_used  BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX api_keys_by_player ON api_keys (player_id, created_at);

CREATE TABLE preferences (
    player_id BIGINT PRIMARY KEY REFERENCES players,
    terminal  TEXT NOT NULL -- a JSON object
);

-- What a browser signs in with: see LoginKind.
CREATE TABLE logins (
    hash       TEXT PRIMARY KEY,
    player_id  BIGINT NOT NULL REFERENCES players,
    kind       TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX logins_by_player ON logins (player_id, kind, expires_at);

CREATE TABLE chat (
    id         INTEGER PRIMARY KEY,
    player_id  BIGINT REFERENCES players,
    username   TEXT NOT NULL,
    message    TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

-- Bots that the arena runs for their absent authors.
CREATE TABLE programs (
    player_id    BIGINT NOT NULL REFERENCES players,
    game         TEXT NOT NULL,
    title        TEXT NOT NULL,
    bytes        INTEGER NOT NULL,
    submitted_at BIGINT NOT NULL,
    matches      INTEGER NOT NULL DEFAULT 0,
    played_at    BIGINT NOT NULL DEFAULT 0,
    problem      TEXT NOT NULL DEFAULT '', -- why it no longer plays
    args         TEXT NOT NULL,
    bundle       BLOB NOT NULL, -- last, so that reading the other columns skips it
    PRIMARY KEY (player_id, game)
);

-- Matches in play. What is left here after a crash is settled as void.
CREATE TABLE open_matches (
    id     TEXT PRIMARY KEY,
    node   TEXT NOT NULL, -- the process that hosts it; empty outside a cluster
    record TEXT NOT NULL
);

CREATE TABLE seasons (
    id         INTEGER PRIMARY KEY,
    name       TEXT NOT NULL UNIQUE,
    started_at BIGINT NOT NULL,
    frozen_at  BIGINT
);
INSERT INTO seasons VALUES (1, 'first', 0, NULL);

CREATE TABLE matches (
    seq           INTEGER PRIMARY KEY, -- the order of settling
    id            TEXT NOT NULL UNIQUE,
    game          TEXT NOT NULL,
    mode          TEXT NOT NULL,
    season        INTEGER NOT NULL, -- 0 if it counts in none
    arena         TEXT NOT NULL,
    seed          BIGINT NOT NULL,
    region        TEXT NOT NULL,
    engine        TEXT NOT NULL,
    engine_commit TEXT,
    engine_dirty  BOOLEAN,
    winner        INTEGER NOT NULL, -- a side, or -1
    end_reason    TEXT NOT NULL,
    void          BOOLEAN NOT NULL,
    unrated       TEXT NOT NULL,
    ticks         INTEGER NOT NULL,
    started_at    BIGINT NOT NULL,
    ended_at      BIGINT NOT NULL
);
CREATE INDEX matches_by_game ON matches (game, seq);
CREATE INDEX matches_by_mode ON matches (game, mode, seq);
CREATE INDEX matches_by_time ON matches (game, ended_at);

-- One row for each seat of a match. The elo columns are the rating ledger.
CREATE TABLE seats (
    match_seq   BIGINT NOT NULL REFERENCES matches,
    seat        INTEGER NOT NULL,
    game        TEXT NOT NULL,
    player_id   BIGINT REFERENCES players, -- null for guests and house bots
    fingerprint TEXT NOT NULL,
    name        TEXT NOT NULL,
    kind        TEXT NOT NULL,
    side        INTEGER NOT NULL,
    role        TEXT NOT NULL,
    score       INTEGER NOT NULL,
    outcome     TEXT NOT NULL,
    departed    BOOLEAN NOT NULL,
    stats       TEXT NOT NULL, -- a JSON object of counters
    health      TEXT NOT NULL, -- JSON: null, or an object for a bot that played on a connection
    unrated     TEXT NOT NULL, -- empty when the seat was rated
    elo_before  INTEGER NOT NULL,
    elo_after   INTEGER NOT NULL,
    elo_delta   INTEGER NOT NULL,
    PRIMARY KEY (match_seq, seat)
);
CREATE INDEX seats_by_player ON seats (player_id, game, match_seq) WHERE player_id IS NOT NULL;

CREATE TABLE maps (
    hash TEXT PRIMARY KEY,
    data BLOB NOT NULL
);

CREATE TABLE replays (
    match_seq INTEGER PRIMARY KEY REFERENCES matches,
    map_hash  TEXT REFERENCES maps,
    data      BLOB NOT NULL
);

-- The tables below are sums over the ones above, kept up in the transaction that settles a match,
-- so that no page grows with the number of matches.

CREATE TABLE season_standings (
    season    INTEGER NOT NULL REFERENCES seasons,
    player_id BIGINT NOT NULL REFERENCES players,
    game      TEXT NOT NULL,
    bot       BOOLEAN NOT NULL, -- the player's mark, copied here so that a ladder of one kind has an index
    elo       INTEGER NOT NULL,
    peak_elo  INTEGER NOT NULL,
    matches   INTEGER NOT NULL DEFAULT 0,
    wins      INTEGER NOT NULL DEFAULT 0,
    losses    INTEGER NOT NULL DEFAULT 0,
    score     INTEGER NOT NULL DEFAULT 0,
    rated     INTEGER NOT NULL DEFAULT 0,
    proven    INTEGER NOT NULL DEFAULT 0, -- rated matches that were not forfeits
    PRIMARY KEY (player_id, season, game)
);
CREATE INDEX standings_by_rank ON season_standings (season, game, elo DESC, matches DESC, wins DESC, player_id);
CREATE INDEX standings_by_kind ON season_standings (season, game, bot, elo DESC, matches DESC, wins DESC, player_id);
CREATE VIEW standings AS SELECT * FROM season_standings WHERE season = (SELECT MAX(id) FROM seasons);

CREATE TABLE player_roles (
    player_id BIGINT NOT NULL REFERENCES players,
    game      TEXT NOT NULL,
    role      TEXT NOT NULL,
    games     INTEGER NOT NULL,
    wins      INTEGER NOT NULL,
    PRIMARY KEY (player_id, game, role)
);

CREATE TABLE player_stats (
    player_id BIGINT NOT NULL REFERENCES players,
    game      TEXT NOT NULL,
    name      TEXT NOT NULL,
    total     BIGINT NOT NULL,
    best      BIGINT NOT NULL,
    PRIMARY KEY (player_id, game, name)
);

-- How each role does against each other. The rival is empty in games of more than two seats.
CREATE TABLE matchups (
    game  TEXT NOT NULL,
    role  TEXT NOT NULL,
    rival TEXT NOT NULL,
    games INTEGER NOT NULL,
    wins  INTEGER NOT NULL,
    PRIMARY KEY (game, role, rival)
);

-- Today's rated matches between two opponents, for the daily cap. low < high.
CREATE TABLE meetings (
    day     INTEGER NOT NULL,
    game    TEXT NOT NULL,
    low     BIGINT NOT NULL,
    high    BIGINT NOT NULL,
    matches INTEGER NOT NULL,
    PRIMARY KEY (day, game, low, high)
);

CREATE TABLE hourly_counts (
    game    TEXT NOT NULL,
    hour    BIGINT NOT NULL, -- since 1970, of the matches' end
    matches INTEGER NOT NULL,
    PRIMARY KEY (game, hour)
);

CREATE TABLE match_counts (
    game    TEXT NOT NULL,
    mode    TEXT NOT NULL,
    matches BIGINT NOT NULL,
    replays BIGINT NOT NULL,
    PRIMARY KEY (game, mode)
);
