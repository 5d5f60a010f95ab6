-- A rating becomes a belief with a variance, and belongs to an entry: a player's own play, which is
-- version 0, or one version of a hosted bot.

ALTER TABLE seasons ADD COLUMN needed INTEGER NOT NULL DEFAULT 10; -- the proven matches that place an entry

ALTER TABLE seasons ADD COLUMN first_seq BIGINT NOT NULL DEFAULT 0; -- of the matches stored since it began
UPDATE seasons SET first_seq = COALESCE(
    (SELECT MIN(seq) FROM matches WHERE season >= seasons.id), (SELECT MAX(seq) + 1 FROM matches), 0)
WHERE id > 1;
DROP VIEW standings;
CREATE TABLE entries (
    season    INTEGER NOT NULL REFERENCES seasons,
    player_id BIGINT NOT NULL REFERENCES players,
    game      TEXT NOT NULL,
    version   INTEGER NOT NULL,
    label     TEXT NOT NULL, -- what the player calls this version
    bot       BOOLEAN NOT NULL, -- the player's mark or a hosted version, so that a ladder of one kind has an index
    listed    BOOLEAN NOT NULL, -- false for a hosted version that is not the active one
    guess     DOUBLE PRECISION NOT NULL, -- where it started: the mean is this plus the changes in seats
    mean      DOUBLE PRECISION NOT NULL,
    variance  DOUBLE PRECISION NOT NULL,
    proven    INTEGER NOT NULL, -- matches played out against established opponents
    placed    BOOLEAN NOT NULL, -- this and elo follow from the three above, and order the ladder
    elo       INTEGER NOT NULL,
    peak_elo  INTEGER NOT NULL,
    matches   INTEGER NOT NULL DEFAULT 0,
    wins      INTEGER NOT NULL DEFAULT 0,
    losses    INTEGER NOT NULL DEFAULT 0,
    score     INTEGER NOT NULL DEFAULT 0,
    rated     INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (player_id, season, game, version)
);
-- Plain Elo starts at a deviation of 650 too, but takes about a hundred matches to come down to its own noise of 53.
INSERT INTO entries
SELECT season, player_id, game, 0, '', bot, TRUE, 1200, elo, 2809 + 419691.0 / (1 + proven * proven / 25.0), proven,
    proven >= 10, elo, peak_elo, matches, wins, losses, score, rated
FROM season_standings;
DROP TABLE season_standings;
CREATE INDEX entries_by_rank ON entries (season, game, placed DESC, elo DESC, matches DESC, wins DESC, player_id, version)
    WHERE listed;
CREATE INDEX entries_by_kind ON entries (season, game, bot, placed DESC, elo DESC, matches DESC, wins DESC, player_id, version)
    WHERE listed;

-- The ledger is the two changes and proves. The other columns are what the player was told.
ALTER TABLE seats ADD COLUMN version INTEGER NOT NULL DEFAULT 0;
ALTER TABLE seats ADD COLUMN label TEXT NOT NULL DEFAULT '';
ALTER TABLE seats ADD COLUMN further BOOLEAN NOT NULL DEFAULT FALSE; -- another seat keeps this entry's ledger
ALTER TABLE seats ADD COLUMN mean_change DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE seats ADD COLUMN variance_change DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE seats ADD COLUMN proves BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE seats ADD COLUMN variance DOUBLE PRECISION NOT NULL DEFAULT 0; -- 0 for house bots, and in schema 1
ALTER TABLE seats ADD COLUMN proven INTEGER NOT NULL DEFAULT 0;
ALTER TABLE seats ADD COLUMN needed INTEGER NOT NULL DEFAULT 0;
UPDATE seats SET
    mean_change = elo_after - elo_before,
    proves = unrated = '' AND NOT departed AND (SELECT end_reason FROM matches WHERE seq = match_seq) <> 'forfeit'
WHERE player_id IS NOT NULL;
DROP INDEX seats_by_player;
CREATE INDEX seats_by_entry ON seats (player_id, game, version, match_seq) WHERE player_id IS NOT NULL;
CREATE INDEX seats_by_outcome ON seats (player_id, game, version, outcome, match_seq) WHERE player_id IS NOT NULL;

-- An entry's record against each opponent. A house level has a name and the rival_id 0.
CREATE TABLE rivalries (
    player_id     BIGINT NOT NULL REFERENCES players,
    game          TEXT NOT NULL,
    season        INTEGER NOT NULL,
    version       INTEGER NOT NULL,
    rival_id      BIGINT NOT NULL,
    rival_version INTEGER NOT NULL,
    house         TEXT NOT NULL,
    matches       INTEGER NOT NULL,
    wins          INTEGER NOT NULL,
    losses        INTEGER NOT NULL,
    played_out    INTEGER NOT NULL, -- matches that were not forfeits
    taken         DOUBLE PRECISION NOT NULL, -- rating points, net
    PRIMARY KEY (player_id, game, season, version, rival_id, rival_version, house)
);
INSERT INTO rivalries
SELECT player_id, game, season, 0, rival_id, 0, house, COUNT(*), COUNT(*) FILTER (WHERE outcome = 'win'),
    COUNT(*) FILTER (WHERE outcome = 'loss'), COUNT(*) FILTER (WHERE end_reason <> 'forfeit'), 0
FROM (
    SELECT DISTINCT seq, own.player_id, own.game, season, own.outcome, end_reason, COALESCE(rival.player_id, 0) AS rival_id,
        CASE WHEN rival.kind = 'house' THEN rtrim(rival.name, '-0123456789') ELSE '' END AS house
    FROM matches JOIN seats own ON own.match_seq = seq JOIN seats rival ON rival.match_seq = seq AND rival.side <> own.side
    WHERE own.player_id IS NOT NULL AND rival.kind <> 'guest' AND mode = 'versus' AND season > 0 AND NOT void
) AS met
GROUP BY player_id, game, season, rival_id, house;
