package match

// Admits reports whether a seat's player can still connect to it.
func (r *Run) Admits(seat int) bool {
	defer r.exit()
	return r.enter() && !r.seats[seat].gone
}
