package treebot

import (
	"slices"
	"strconv"

	"github.com/arenad/arenad/chat"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// talkNodes use team chat.
var talkNodes = []tree.Def{
	{
		Name: "decorator_bot_service", Build: buildBotService,
		Keys: slices.Concat(tree.ExpiryKeys, []tree.Key{
			tree.Bool("basic_chatter_enable"), tree.Name("input_chatter_enemies"),
			tree.Int("chatter_outnumbered_threshold"),
		}),
		Doc: "Forgets entries older than `time`, and those within `distance` whose spot the bot sees to be empty. " +
			"With chatter, it calls out the enemies in `input_chatter_enemies`, and asks for help once there are as " +
			"many as the threshold.",
	},
	{
		Name: "action_say", Keys: []tree.Key{tree.Text("phrase").Must(), tree.Bool("high_priority")}, Build: buildSay,
		Doc: "Says `phrase` in team chat. Lines beyond the game's limit are dropped; within a tick, " +
			"`high_priority` goes first.",
	},
}

// chatSender sends at most one line a tick, and none that the game would drop.
type chatSender struct {
	line      []byte
	urgent    bool
	allowance int32
	calloutAt int32 // no call-out before this tick
	buffer    [wire.MaxChatBytes]byte
}

var chatLimit = chat.Limit[int32]{Burst: 3, Every: tree.TickRate}

func (v *chatSender) say(text []byte, urgent bool) {
	if len(v.line) == 0 || urgent && !v.urgent {
		v.line = append(v.buffer[:0], text...)
		v.urgent = urgent
	}
}

func (v *chatSender) speak(now int32) []byte {
	if len(v.line) == 0 {
		return nil
	}
	if wait := chatLimit.Take(&v.allowance, now); wait > 0 {
		return nil
	}
	return v.line
}

// canSay reports whether the wire would carry a phrase.
func canSay(phrase []byte) bool {
	if len(phrase) > wire.MaxChatBytes {
		return false
	}
	line := wire.ChatSay{Text: phrase}
	err := line.Decode(line.Append(nil))
	return err == nil
}

func buildSay(g tree.Args) tree.Behavior {
	phrase := []byte(g.Text("phrase"))
	urgent := g.Bool("high_priority")
	if !canSay(phrase) {
		g.Report(tree.Warning, "phrase", "chat takes 1 to %d bytes on one line, so this phrase is never said",
			wire.MaxChatBytes)
		return doNothing(g)
	}
	return instant(func(b *Bot) { b.chatSender.say(phrase, urgent) })
}

func buildBotService(g tree.Args) tree.Behavior {
	expire := tree.Expiry(g)
	chatter := g.Bool("basic_chatter_enable")
	enemies := g.In("input_chatter_enemies")
	outnumbered := int(g.Int("chatter_outnumbered_threshold"))
	return tree.Behavior{Test: func(a *tree.Agent, _ *tree.State) bool {
		expire(a)
		if chatter {
			me(a).callOut(enemies, outnumbered)
		}
		return true
	}}
}

// callOut tells the team of the enemies in a list, or of those in view if the tree names none.
func (b *Bot) callOut(enemies tree.Slot, outnumbered int) {
	const pauseTicks = 6 * tree.TickRate
	if b.now < b.chatSender.calloutAt || b.view.Player.Team == wire.NoTeam {
		return
	}
	var first tree.Vec
	list := b.agent.Key(enemies).List()
	count := len(list)
	if count > 0 {
		first = list[0].At
	}
	for i := 0; !enemies.Given() && i < len(b.senses.lastSeen); i++ {
		if seen := b.senses.lastSeen[i]; seen.tick == b.now {
			first = ToTree(seen.at)
			count = count + 1
		}
	}
	if count == 0 {
		return
	}
	var buffer [wire.MaxChatBytes]byte
	line := append(buffer[:0], "Enemy"...)
	if count > 1 {
		line = append(strconv.AppendInt(line[:0], int64(count), 10), " enemies"...)
	}
	const longestName = 64
	if area := b.matchState.level.AreaAt(FromTree(first).Up(0.1)); area != "" {
		line = chat.AppendASCII(append(line, " at "...), area, longestName)
	} else {
		line = append(line, " spotted"...)
	}
	if outnumbered > 0 && count >= outnumbered {
		line = append(line, ", need help"...)
	}
	b.chatSender.say(line, false)
	b.chatSender.calloutAt = b.now + pauseTicks
}
