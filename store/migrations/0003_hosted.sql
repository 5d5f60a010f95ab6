-- Hosted bots take the place of stored programs.

CREATE TABLE versions (
    player_id    BIGINT NOT NULL REFERENCES players,
    game         TEXT NOT NULL,
    version      INTEGER NOT NULL,
    digest       TEXT NOT NULL, -- of the file and the options; empty for a tree from schema 1
    kind         TEXT NOT NULL,
    options      TEXT NOT NULL, -- a JSON object
    title        TEXT NOT NULL,
    label        TEXT NOT NULL,
    pick         INTEGER NOT NULL, -- -1 for one drawn for each match
    bytes        BIGINT NOT NULL,
    network      TEXT NOT NULL, -- the address that sent it, whose share it counts against
    submitted_at BIGINT NOT NULL,
    active       BOOLEAN NOT NULL,
    problem      TEXT NOT NULL DEFAULT '', -- why it is paused
    strikes      INTEGER NOT NULL DEFAULT 0,
    played_at    BIGINT NOT NULL DEFAULT 0,
    report_bytes BIGINT NOT NULL DEFAULT 0, -- of its logs and replays, when they were last trimmed
    untrimmed    BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (player_id, game, version)
);
CREATE UNIQUE INDEX versions_active ON versions (player_id, game) WHERE active;
CREATE INDEX versions_untrimmed ON versions (player_id) WHERE untrimmed;

-- Apart, because SQLite writes a whole row again to change one column.
CREATE TABLE version_files (
    player_id BIGINT NOT NULL REFERENCES players,
    game      TEXT NOT NULL,
    version   INTEGER NOT NULL,
    data      BLOB NOT NULL,
    PRIMARY KEY (player_id, game, version)
);

-- What only a version's owner may read of a match. A hosted match keeps its replay while it has one.
CREATE TABLE reports (
    match_seq BIGINT NOT NULL REFERENCES matches,
    player_id BIGINT NOT NULL REFERENCES players,
    game      TEXT NOT NULL,
    version   INTEGER NOT NULL,
    class     TEXT NOT NULL, -- the latest of each class are kept
    ended_at  BIGINT NOT NULL,
    bytes     BIGINT NOT NULL, -- with the replay
    fault     TEXT NOT NULL,
    log       TEXT NOT NULL, -- a JSON list
    PRIMARY KEY (match_seq, player_id, version)
);
CREATE INDEX reports_by_version ON reports (player_id, game, version, class, match_seq);

INSERT INTO versions (player_id, game, version, digest, kind, options, title, label, pick, bytes, network,
    submitted_at, active, problem)
SELECT player_id, game, 1, '', 'tree',
    CASE WHEN args = '' THEN '{}'
        ELSE '{"args":["' || replace(replace(replace(args, '\', '\\'), '"', '\"'), ' ', '","') || '"]}' END,
    title, '', -1, bytes, '', submitted_at, TRUE, problem
FROM programs;
INSERT INTO version_files SELECT player_id, game, 1, bundle FROM programs;
INSERT INTO entries
    (season, player_id, game, version, label, bot, listed, guess, mean, variance, proven, placed, elo, peak_elo)
SELECT seasons.id, programs.player_id, programs.game, 1, '', TRUE, TRUE, COALESCE(mean, 1200), COALESCE(mean, 1200),
    422500, 0, needed = 0, COALESCE(elo, 1200), 1200
FROM programs JOIN seasons ON seasons.id = (SELECT MAX(id) FROM seasons)
LEFT JOIN entries ON season = seasons.id AND entries.player_id = programs.player_id AND entries.game = programs.game;
DROP TABLE programs;

-- Lists leave hosted matches out, and those soon outnumber the rest.
DROP INDEX matches_by_game;
CREATE INDEX matches_by_game ON matches (game, seq) WHERE mode <> 'hosted';
