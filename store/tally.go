package store

import "github.com/arenad/arenad/games"

// tally adds a match to the tables of sums.
func tally(b *batch, m *Match, hasReplay bool) {
	b.exec(`INSERT INTO match_counts VALUES ($1, $2, 1, $3) ON CONFLICT (game, mode) DO UPDATE SET
		matches = match_counts.matches + 1, replays = match_counts.replays + excluded.replays`, m.Game, m.Mode, count(hasReplay))
	if m.Void || m.Mode != Versus {
		return
	}
	for i, seat := range m.Seats {
		rival := ""
		if len(m.Seats) == 2 {
			rival = m.Seats[1-i].Role
		}
		b.exec(`INSERT INTO matchups VALUES ($1, $2, $3, 1, $4) ON CONFLICT (game, role, rival) DO UPDATE SET
			games = matchups.games + 1, wins = matchups.wins + excluded.wins`, m.Game, seat.Role, rival, count(seat.Outcome == Win))
		if seat.PlayerID != 0 {
			tallyPlayer(b, m, &seat)
		}
	}
	b.exec(`DELETE FROM meetings WHERE day < $1`, day(m))
	for _, pair := range opponents(m) {
		if low, high := m.Seats[pair[0]], m.Seats[pair[1]]; low.Rated() || high.Rated() {
			b.exec(`INSERT INTO meetings VALUES ($1, $2, $3, $4, 1) ON CONFLICT (day, game, low, high) DO UPDATE SET
				matches = meetings.matches + 1`, day(m), m.Game, low.PlayerID, high.PlayerID)
		}
	}
}

func tallyPlayer(b *batch, m *Match, seat *Seat) {
	won := count(seat.Outcome == Win)
	proven := seat.Rated() && !seat.Left && m.End != games.Forfeit
	b.exec(`INSERT INTO standings VALUES ($1, $2, $3, $4, 1, $5, $6, $7, $8, $9) ON CONFLICT (player_id, game) DO UPDATE SET
		elo = excluded.elo,
		peak_elo = CASE WHEN excluded.elo > standings.peak_elo THEN excluded.elo ELSE standings.peak_elo END,
		matches = standings.matches + 1,
		wins = standings.wins + excluded.wins,
		losses = standings.losses + excluded.losses,
		score = standings.score + excluded.score,
		rated = standings.rated + excluded.rated,
		proven = standings.proven + excluded.proven`,
		seat.PlayerID, m.Game, seat.EloAfter, max(seat.EloBefore, seat.EloAfter),
		won, count(seat.Outcome == Loss), seat.Score, count(seat.Rated()), count(proven))
	b.exec(`INSERT INTO player_roles VALUES ($1, $2, $3, 1, $4) ON CONFLICT (player_id, game, role) DO UPDATE SET
		games = player_roles.games + 1, wins = player_roles.wins + excluded.wins`, seat.PlayerID, m.Game, seat.Role, won)
	for name, amount := range seat.Stats {
		if amount != 0 {
			b.exec(`INSERT INTO player_stats VALUES ($1, $2, $3, $4, $4) ON CONFLICT (player_id, game, name) DO UPDATE SET
				total = player_stats.total + excluded.total,
				best = CASE WHEN excluded.best > player_stats.best THEN excluded.best ELSE player_stats.best END`,
				seat.PlayerID, m.Game, name, amount)
		}
	}
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
