package play

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/arenad/arenad/games/sshfighter"
)

func TestEveryErrorCodeIsInTheSchemaAndTheManual(t *testing.T) {
	schema, _ := json.Marshal(sshfighter.Schema(nil))
	manual, _ := os.ReadFile("../../docs/reference/sshfighter.md")
	here, _ := filepath.Glob("*.go")
	inLobby, _ := filepath.Glob("../../lobby/*.go")
	found := 0
	for _, path := range append(here, inLobby...) {
		source, _ := os.ReadFile(path)
		for _, match := range regexp.MustCompile(`Code: +"(\w+)"`).FindAllSubmatch(source, -1) {
			found++
			if code := string(match[1]); !strings.Contains(string(schema), `"`+code+`"`) ||
				!strings.Contains(string(manual), "`"+code+"`") {
				t.Errorf("%s has the code %s, which is not described", path, code)
			}
		}
	}
	if found < 20 {
		t.Errorf("only %d codes were found", found)
	}
}
