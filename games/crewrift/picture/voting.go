package picture

import (
	"image"

	"github.com/arenad/arenad/games/crewrift/rules"
)

const (
	voteColumns   = 7
	voteRowHeight = 22
)

// skipAt is where Skip is written, under the candidates.
func skipAt(v *rules.View) image.Point {
	return image.Pt(50, 3+voteRowHeight*((len(v.Players)+voteColumns-1)/voteColumns))
}

func chatTop(v *rules.View) int { return skipAt(v).Y + 10 }

func (p *painter) paintVoting() {
	v := p.view
	cells := newGrid(len(v.Players), voteColumns, 2, voteRowHeight)
	skip := skipAt(v)
	p.write(p.plain(votingTitle), skip, style{ink: white})
	for i := range v.Players {
		p.place(candidateObjects+i, census(&v.Players[i]), cells.cell(i), portraitZ)
	}
	if me := v.Me(); me != nil {
		if v.Self.Cursor == len(v.Players) {
			p.place(cursorObject, skipCursorSprite, skip.Sub(image.Pt(1, 1)), cursorZ)
		} else {
			p.place(cursorObject, cursorSprite, cells.cell(v.Self.Cursor).Sub(image.Pt(0, 1)), cursorZ)
		}
		p.place(selfMarkerObject, selfMarkerSprites+int(me.Color), cells.cell(v.Self.Index).Add(image.Pt(8, -2)), markZ)
	}
	p.paintVotes(cells, skip)
	p.paintChat(chatTop(v))

	size := image.Pt(124, 2)
	total := v.Config.VoteTimerTicks
	left := (v.Meeting.VoteTimer*size.X + total - 1) / total
	p.placeOwn(voteTimerObject, voteTimerSprite, p.voteTimer.set(p.plain("vote timer"), size, left, orange, navy),
		image.Pt(2, 126), textZ)
}

// paintVotes puts a dot of each voter's colour under its choice, eight to a row.
func (p *painter) paintVotes(cells grid, skip image.Point) {
	var counts [rules.MaxSeats + 1]int // the last is for Skip
	for voter, target := range p.view.Meeting.Votes {
		if target == rules.None {
			continue
		}
		id := skipVoteObjects + voter
		first := skip.Add(image.Pt(30, 0))
		count := &counts[rules.MaxSeats]
		if target != rules.Skip {
			id = voteObjects + 16*target + voter
			first = cells.cell(target).Add(image.Pt(1, 19))
			count = &counts[target]
		}
		p.place(id, voteSprites+int(p.view.Players[voter].Color), first.Add(image.Pt(*count%8*2, *count/8)), markZ)
		*count++
	}
}
