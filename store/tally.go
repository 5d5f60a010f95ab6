package store

import (
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/rating"
)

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
		matches = match_counts.matches + excluded.matches, replays = match_counts.replays + excluded.replays`, m.Game, m.Mode, matches, replays)
	b.exec(`INSERT INTO hourly_counts VALUES ($1, $2, $3) ON CONFLICT (game, hour) DO UPDATE SET
		matches = hourly_counts.matches + excluded.matches`, m.Game, m.EndedAt/hourMs, matches)
}

// tallyResult adds a result to the sums, or with a sign of -1 takes it out again.
func tallyResult(b *batch, m *Match, sign int) {
	if m.Mode != Versus {
		return
	}
	for i, seat := range m.Seats {
		rival := ""
		if len(m.Seats) == 2 {
			rival = m.Seats[1-i].Role
		}
		b.exec(`INSERT INTO matchups VALUES ($1, $2, $3, $4, $5) ON CONFLICT (game, role, rival) DO UPDATE SET
			games = matchups.games + excluded.games, wins = matchups.wins + excluded.wins`,
			m.Game, seat.Role, rival, sign, sign*count(seat.Outcome == Win))
		if seat.PlayerID != 0 {
			tallyPlayer(b, m, &seat, sign)
		}
		if seat.PlayerID != 0 && m.Season != 0 {
			tallyStanding(b, m, &seat, sign)
		}
	}
	for _, pair := range opponents(m) {
		if low, high := m.Seats[pair[0]], m.Seats[pair[1]]; low.Rated() || high.Rated() {
			b.exec(`INSERT INTO meetings VALUES ($1, $2, $3, $4, $5) ON CONFLICT (day, game, low, high) DO UPDATE SET
				matches = meetings.matches + excluded.matches`, day(m), m.Game, low.PlayerID, high.PlayerID, sign)
		}
	}
}

func tallyStanding(b *batch, m *Match, seat *Seat, sign int) {
	proven := seat.Rated() && !seat.Left && m.End != games.Forfeit
	b.exec(`INSERT INTO season_standings (season, player_id, game, bot, elo, peak_elo)
		VALUES ($1, $2, $3, (SELECT is_bot FROM players WHERE id = $2), $4, $4) ON CONFLICT DO NOTHING`,
		m.Season, seat.PlayerID, m.Game, rating.Start)
	b.exec(`UPDATE season_standings SET
		elo = elo + $4, peak_elo = CASE WHEN elo + $4 > peak_elo THEN elo + $4 ELSE peak_elo END,
		matches = matches + $5, wins = wins + $6, losses = losses + $7, score = score + $8, rated = rated + $9, proven = proven + $10
		WHERE season = $1 AND player_id = $2 AND game = $3`,
		m.Season, seat.PlayerID, m.Game, sign*(seat.EloAfter-seat.EloBefore), sign,
		sign*count(seat.Outcome == Win), sign*count(seat.Outcome == Loss), sign*seat.Score, sign*count(seat.Rated()), sign*count(proven))
}

// tallyPlayer keeps the sums that span all seasons.
func tallyPlayer(b *batch, m *Match, seat *Seat, sign int) {
	b.exec(`INSERT INTO player_roles VALUES ($1, $2, $3, $4, $5) ON CONFLICT (player_id, game, role) DO UPDATE SET
		games = player_roles.games + excluded.games, wins = player_roles.wins + excluded.wins`,
		seat.PlayerID, m.Game, seat.Role, sign, sign*count(seat.Outcome == Win))
	for name, amount := range seat.Stats {
		if amount != 0 {
			b.exec(`INSERT INTO player_stats VALUES ($1, $2, $3, $4, $5) ON CONFLICT (player_id, game, name) DO UPDATE SET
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
