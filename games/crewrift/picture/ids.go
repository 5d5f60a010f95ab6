package picture

// Bots know these numbers, with the labels, sizes and positions that go with them. Where a comment
// gives a sum, the constant is the start of a range.

// Object ids.
const (
	mapObject          = 1
	playerObjects      = 1000 // + slot
	bodyObjects        = 2000 // + slot, since a rank would tell how many other bodies there are
	bubbleObjects      = 3000 // + task
	counterObject      = 4000
	backdropObject     = 5006
	statusObject       = 5008
	taskBarObject      = 5009
	tickObject         = 5016
	arrowObjects       = 7000 // + task
	textObjects        = 9000 // + the text's rank on the screen; also its sprite
	speakerObjects     = 9200 // + the line's rank, newest first
	candidateObjects   = 9300 // + index
	lobbyObjects       = 9400 // + index
	revealObjects      = 9500 // + rank
	ejectedObject      = 9600
	resultObjects      = 9700 // + index
	callerObject       = 9800
	causeObject        = 9801
	cursorObject       = 10000
	selfMarkerObject   = 10001
	voteTimerObject    = 10002
	chatPanelObject    = 10003
	cooldownBarObject  = 10004
	voteObjects        = 10100 // + 16 * target's index + voter's index
	skipVoteObjects    = 10400 // + voter's index
	nameObjects        = 11000 // + slot; also its sprite
	scoreObjects       = 12000 // + index; also its sprite
	scoreFigureObjects = 12100 // + index
	shadowObject       = 13000
	markerObjects      = 20000 // + rank among tasks, vents and rooms; also its sprite
)

// Sprite ids.
const (
	mapSprite         = 1
	playerSprites     = 100 // + 16 * colour + 2 * costume + 1 if facing left
	ghostSprites      = 400 // + 2 * colour + 1 if facing left
	bodySprites       = 500 // + 8 * colour + costume
	bubbleSprite      = 700
	killReadySprite   = 5000
	killWaitSprite    = 5001
	ghostIconSprite   = 5002
	counterSprite     = 5003
	taskBarSprite     = 5004
	arrowSprite       = 5005
	backdropSprite    = 5006
	floorSprite       = 5007
	shadowSprite      = 5010
	cursorSprite      = 5011
	skipCursorSprite  = 5012
	voteTimerSprite   = 5013
	chatPanelSprite   = 5014
	cooldownBarSprite = 5015
	tickSprite        = 5016
	buttonSprite      = 5017
	selfMarkerSprites = 5020 // + colour
	voteSprites       = 5040 // + colour
)

// Depths. A figure in the world has its y instead.
const (
	mapZ      = -32768
	shadowZ   = -32767
	bubbleZ   = 30000
	taskBarZ  = 30001
	nameZ     = 30002
	counterZ  = 30003
	panelZ    = 30006
	cursorZ   = 30007
	portraitZ = 30008
	markZ     = 30009
	textZ     = 30010
)
