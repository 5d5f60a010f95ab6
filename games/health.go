package games

// ChatDropped is the counter in SeatResult.Stats of the chat lines that the rules refused.
const ChatDropped = "chat_dropped"

// Health is how well a bot's connection kept up with a match. The runner measures it, not the game.
type Health struct {
	Ticks  int     `json:"ticks"`  // that the seat was connected for and had time to answer
	InTime float64 `json:"inTime"` // the share of them that it answered before the next
	// The time from an observation to its answer, to within 4%. Both are 0 if nothing was answered.
	ResponseP50Ms float64 `json:"responseP50Ms"`
	ResponseP99Ms float64 `json:"responseP99Ms"`
	SkippedTicks  int     `json:"skippedTicks"`  // not sent, because the bot was behind with its reading
	DroppedInputs int     `json:"droppedInputs"` // malformed, or over the seat's budget
	DroppedChat   int     `json:"droppedChat"`
	// How often the server fell more than a tick behind, and by how much in all.
	ServerStalls  int     `json:"serverStalls"`
	ServerStallMs float64 `json:"serverStallMs"`
	// Idle means that it pressed and said nothing before the match was decided, however well it kept up.
	Idle bool `json:"idle"`
}

// Pressing is a Link whose inputs may leave every key up. With any other, each input counts as pressing something.
type Pressing interface {
	// Presses reports whether an input from Receive holds a key down, or speaks.
	Presses(input []byte) bool
}

// Answering is a Link that can say more of the latest message than whether it was an answer.
type Answering interface{ LastAnswer() Answer }

// Answer is what one message says of the observations before it.
type Answer struct {
	Count  int  // how many it answers, oldest first
	Named  bool // it says which one it answers
	Behind int  // if Named, the ticks observed since that one
}

// Acknowledging is a Link whose wire says which observation a message answers.
type Acknowledging interface {
	// Unacknowledged is how many ticks were observed after the newest that the reader has named.
	Unacknowledged() int
	// AcknowledgeAll is for a reader that loses nothing and cannot say so, such as a file.
	AcknowledgeAll()
}
