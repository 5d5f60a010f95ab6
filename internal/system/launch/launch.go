// Package launch is what an unmodified bot program needs to find a game that is not on a ladder: the
// placeholders of its command, its environment and a stand-in for ssh. Tail keeps its last output.
package launch

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/arenad/arenad/games"
)

// Wiring is what a game's programs expect beyond what games.Info says.
type Wiring struct {
	URLVariables []string // for WebSockets: the environment variables that hold the address
	ProtocolID   uint64   // for datagrams
	MapExtension string   // for datagrams: of the map's file
}

// Invitation is how a process finds the wire.
type Invitation struct {
	Words map[string]string // by placeholder
	Env   []string
}

// ForLines invites to the bot protocol at a TCP address. path is from InstallSSH.
func ForLines(address, key, path string) Invitation {
	return Invitation{
		Words: map[string]string{"{tcp}": address, "{key}": key},
		Env:   []string{"PATH=" + path, relayVariable + "=" + key + "@" + address},
	}
}

// ForWebSocket invites to a URL, which each of the environment variables holds too.
func ForWebSocket(url, address, key string, variables []string) Invitation {
	i := Invitation{Words: map[string]string{"{url}": url, "{tcp}": address, "{key}": key, "{token}": key}}
	for _, variable := range variables {
		i.Env = append(i.Env, variable+"="+url)
	}
	return i
}

// ForDatagrams invites with a connect token and a map, both in files.
func ForDatagrams(tokenFile, mapFile string) Invitation {
	return Invitation{Words: map[string]string{"{token}": tokenFile, "{map}": mapFile}}
}

var (
	placeholder  = regexp.MustCompile(`\{(tcp|key|url|token|map)\}`)
	placeholders = map[games.Wire][]string{
		games.Lines:     {"{tcp}", "{key}"},
		games.WebSocket: {"{url}", "{tcp}", "{key}", "{token}"},
		games.Datagrams: {"{token}", "{map}"},
	}
)

// Fill replaces a command's placeholders.
func (i Invitation) Fill(command string) string {
	return placeholder.ReplaceAllStringFunc(command, func(word string) string { return i.Words[word] })
}

// CheckPlaceholders refuses a command that could never find its game.
func CheckPlaceholders(command string, game *games.Info) error {
	offered := placeholders[game.Wire]
	for _, word := range placeholder.FindAllString(command, -1) {
		if !slices.Contains(offered, word) {
			return fmt.Errorf("%q: %s has no %s; its placeholders are %s",
				command, game.Name, word, strings.Join(offered, " "))
		}
	}
	if game.Wire == games.Datagrams && !strings.Contains(command, "{token}") {
		return fmt.Errorf("%q needs {token} where the program takes its token file", command)
	}
	return nil
}
