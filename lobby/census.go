package lobby

// Census counts who is where.
type Census struct {
	Sessions     int
	Lounge       int
	Matches      int
	Seated       int // players in matches, without house bots
	QueuedHumans int
	QueuedBots   int
}

// Queued is everybody in a queue.
func (c Census) Queued() int { return c.QueuedHumans + c.QueuedBots }

// Plus adds two counts.
func (c Census) Plus(d Census) Census {
	c.Sessions += d.Sessions
	c.Lounge += d.Lounge
	c.Matches += d.Matches
	c.Seated += d.Seated
	c.QueuedHumans += d.QueuedHumans
	c.QueuedBots += d.QueuedBots
	return c
}

// Census counts the whole arena's queue and matches of one game, or of all if game is empty.
func (l *Lobby) Census(game string) Census { return l.OwnCensus(game).Plus(l.network.Census(game)) }

// OwnCensus is this node's part of Census. The queues and the lounge count on the matchmaker's node.
func (l *Lobby) OwnCensus(game string) Census {
	census := l.matches.census(game)
	census.Sessions = l.presence.connections()
	if matchmaker := l.Matchmaker(); matchmaker != nil {
		census = census.Plus(matchmaker.census(game))
	}
	return census
}
