package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/arenad/arenad/daemon"
	botstrikes "github.com/arenad/arenad/games/botstrikes/plugin"
	crewrift "github.com/arenad/arenad/games/crewrift/plugin"
	sshfighter "github.com/arenad/arenad/games/sshfighter/plugin"
	"github.com/arenad/arenad/internal/testkit/testenv"
	"github.com/arenad/arenad/plugin"
	"github.com/arenad/arenad/plugin/toolkit"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func testParser() *kong.Kong {
	return must(newParser(plugin.List{sshfighter.New(), crewrift.New(), botstrikes.New()}))
}

func parseConfig(path string) (daemon.Settings, error) {
	parsed, err := testParser().Parse([]string{"serve", "--config", path})
	if err != nil {
		return daemon.Settings{}, err
	}
	return parsed.Selected().Target.Interface().(serveCommand).Arena, nil
}

func TestServeAndDuelHaveSettingsOfTheirOwn(t *testing.T) {
	t.Setenv("ARENAD_SSHFIGHTER_MAX_ROUNDS", "5")
	serve := must(testParser().Parse([]string{"serve"})).Selected().Target.Interface().(serveCommand)
	parsed := must(testParser().Parse([]string{"duel", "sshfighter", "a", "b"}))
	duel := parsed.Selected().Target.Interface().(duelCommand)
	if got := fmt.Sprint(serve.Games.of(0), duel.Settings.of(0)); got != "{5} {0}" {
		t.Errorf("the settings are %s", got)
	}
}

func TestTheDeployedSettingsExist(t *testing.T) {
	deploy := filepath.Join(testenv.Root(t), "deploy")
	settings, err := parseConfig(filepath.Join(deploy, "systemd", "arenad.toml"))
	if err != nil || settings.SSHPort != 22 {
		t.Errorf("arenad.toml: SSH port %d, %v", settings.SSHPort, err)
	}
	known := map[string]bool{}
	for _, command := range testParser().Model.Children {
		for _, flag := range command.Flags {
			for _, variable := range flag.Envs {
				known[variable] = true
			}
		}
	}
	for _, pattern := range []string{"Dockerfile", "*.yaml", "kubernetes/*.yaml"} {
		for _, path := range must(filepath.Glob(filepath.Join(deploy, pattern))) {
			text := string(must(os.ReadFile(path)))
			for _, variable := range regexp.MustCompile(`ARENAD_\w+`).FindAllString(text, -1) {
				if !known[variable] {
					t.Errorf("%s sets %s, which is no setting", path, variable)
				}
			}
		}
	}
}

func FuzzConfigFile(f *testing.F) {
	f.Add("listen = '0.0.0.0'\nssh-port = 22\nacme = true\ntrusted-proxies = ['10.0.0.0/8']\n" +
		"[rating]\nk = 16\n[grace]\nsshfighter = '5s'\n")
	f.Add("\ufeffHouse_Fill = 'off'\r\nkeep-replays = '90d'\r\npublic-url = 'https://a.test'\r\nlog = {level = 'warn'}")
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "arenad.toml")
		must(0, os.WriteFile(path, []byte(text), 0o600))
		settings, err := parseConfig(path)
		if err == nil && (settings.SSHPort < toolkit.PortOff || settings.SSHPort > 65535) {
			t.Errorf("SSH port %d", settings.SSHPort)
		}
	})
}
