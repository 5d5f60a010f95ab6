package store

import "github.com/arenad/arenad/games"

// tally adds a new match to the tables of sums.
func tally(b *batch, m *Match, hasReplay bool) {
	countMatch(b, m, +1, count(hasReplay))
	b.exec(`DELETE FROM meetings WHERE day < $1`, day(m))
	if !m.Void {
		tallyResult(b, m, +1)
	}
}

const hourMs = 3600_000

func countMatch(b *batch, m *Match, matches, replays int) {
	b.exec(`INSERT INTO match_counts VALUES ($1, $2, $3, $4) ON CONFLICT (game, mode) DO UPDATE SET
		matches = match_counts.matches + excluded.matches, replays = match_counts.replays + excluded.replays`, m.Game,
		m.Mode, matches, replays)
	b.exec(`INSERT INTO hourly_counts VALUES ($1, $2, $3) ON CONFLICT (game, hour) DO UPDATE SET
		matches = hourly_counts.matches + excluded.matches`, m.Game, m.EndedAt/hourMs, matches)
}

// tallyResult adds a result to the sums, or with a sign of -1 takes it out again.
func tallyResult(b *batch, m *Match, sign int) {
	for i := range m.Seats {
		seat := &m.Seats[i]
		if seat.Outcome == Void {
			continue
		}
		if seat.PlayerID != 0 && !seat.Further && m.counts() {
			tallyStanding(b, m, seat, sign)
			tallyRivals(b, m, seat, sign)
		}
		if m.Mode != Versus {
			continue
		}
		tallyMatchup(b, m, i, sign)
		if seat.PlayerID != 0 && !seat.Further {
			tallyMeetings(b, m, seat, sign)
		}
		if seat.PlayerID != 0 && seat.Version == 0 {
			tallyPlayer(b, m, seat, sign)
		}
	}
}

func tallyMatchup(b *batch, m *Match, seat, sign int) {
	rival := ""
	if len(m.Seats) == 2 {
		rival = m.Seats[1-seat].Role
	}
	b.exec(`INSERT INTO matchups VALUES ($1, $2, $3, $4, $5) ON CONFLICT (game, role, rival) DO UPDATE SET
		games = matchups.games + excluded.games, wins = matchups.wins + excluded.wins`,
		m.Game, m.Seats[seat].Role, rival, sign, sign*count(m.Seats[seat].Outcome == Win))
}

// tallyMeetings counts each pair of players once, from the side of the lower id.
func tallyMeetings(b *batch, m *Match, low *Seat, sign int) {
	for _, high := range m.rivals(low) {
		if low.PlayerID < high.PlayerID && (low.Rated() || high.Rated()) {
			b.exec(`INSERT INTO meetings VALUES ($1, $2, $3, $4, $5) ON CONFLICT (day, game, low, high) DO UPDATE SET
				matches = meetings.matches + excluded.matches`, day(m), m.Game, low.PlayerID, high.PlayerID, sign)
		}
	}
}

func tallyStanding(b *batch, m *Match, seat *Seat, sign int) {
	b.exec(`UPDATE entries SET matches = matches + $5, wins = wins + $6, losses = losses + $7, score = score + $8,
		rated = rated + $9 WHERE `+isEntry,
		m.entry(seat).key(m.Season, sign, sign*count(seat.Outcome == Win), sign*count(seat.Outcome == Loss),
			sign*seat.Score, sign*count(seat.Rated()))...)
}

func tallyRivals(b *batch, m *Match, seat *Seat, sign int) {
	rivals := m.rivals(seat)
	players := 0
	for _, rival := range rivals {
		players += count(rival.PlayerID != 0)
	}
	taken := 0.0
	if m.Mode == Versus {
		taken = float64(sign) * seat.Change.PerRival(players)
	}
	for _, rival := range rivals {
		b.exec(`INSERT INTO rivalries (player_id, season, game, version, rival_id, rival_version, house,
			matches, wins, losses, played_out, taken) VALUES (`+placeholders(12)+`)
			ON CONFLICT (player_id, game, season, version, rival_id, rival_version, house) DO UPDATE SET
			matches = rivalries.matches + $8, wins = rivalries.wins + $9, losses = rivalries.losses + $10,
			played_out = rivalries.played_out + $11, taken = rivalries.taken + $12`,
			m.entry(seat).key(m.Season, rival.PlayerID, rival.Version, rival.houseLevel(),
				sign, sign*count(seat.Outcome == Win), sign*count(seat.Outcome == Loss),
				sign*count(m.End != games.Forfeit), taken)...)
	}
}

// tallyPlayer keeps the sums that span all seasons.
func tallyPlayer(b *batch, m *Match, seat *Seat, sign int) {
	b.exec(`INSERT INTO player_roles VALUES ($1, $2, $3, $4, $5) ON CONFLICT (player_id, game, role) DO UPDATE SET
		games = player_roles.games + excluded.games, wins = player_roles.wins + excluded.wins`,
		seat.PlayerID, m.Game, seat.Role, sign, sign*count(seat.Outcome == Win))
	for name, amount := range seat.Stats {
		if amount != 0 {
			b.exec(
				`INSERT INTO player_stats VALUES ($1, $2, $3, $4, $5) ON CONFLICT (player_id, game, name) DO UPDATE SET
				total = player_stats.total + excluded.total,
				best = CASE WHEN excluded.best > player_stats.best THEN excluded.best ELSE player_stats.best END`,
				seat.PlayerID, m.Game, name, sign*amount, amount)
		}
	}
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
