CREATE TABLE contests (
    id         INTEGER PRIMARY KEY,
    name       TEXT NOT NULL UNIQUE,
    game       TEXT NOT NULL,
    format     TEXT NOT NULL,
    games      INTEGER NOT NULL, -- in each meeting
    rounds     INTEGER NOT NULL, -- 0 until the start, unless the operator chose
    wait_ms    BIGINT NOT NULL, -- for an absent entry
    state      TEXT NOT NULL,
    note       TEXT NOT NULL, -- why it was cancelled
    starts_at  BIGINT NOT NULL, -- 0 while it waits for the operator
    ended_at   BIGINT NOT NULL
);

CREATE TABLE contestants (
    contest_id BIGINT NOT NULL REFERENCES contests,
    player_id  BIGINT NOT NULL REFERENCES players,
    live       BOOLEAN NOT NULL, -- it plays on a connection, even if it has a hosted bot
    entered_at BIGINT NOT NULL,
    version    INTEGER NOT NULL DEFAULT 0, -- frozen at the start; 0 for its own play
    seed       INTEGER NOT NULL DEFAULT 0, -- from 1, at the start
    PRIMARY KEY (contest_id, player_id)
);

-- A game's match id is chosen before it is played, so a stored result is found again after any crash.
CREATE TABLE fixtures (
    contest_id BIGINT NOT NULL REFERENCES contests,
    number     INTEGER NOT NULL,
    round      INTEGER NOT NULL,
    meeting    INTEGER NOT NULL,
    seed       BIGINT NOT NULL,
    match_id   TEXT NOT NULL,
    voids      INTEGER NOT NULL,
    state      TEXT NOT NULL,
    seats      TEXT NOT NULL, -- a JSON list
    PRIMARY KEY (contest_id, number)
);
