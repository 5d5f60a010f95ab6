package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/arenad/arenad/internal/testenv"
)

func parseConfig(path string) (*serveCommand, error) {
	var commands cli
	_, err := newParser(&commands).Parse([]string{"serve", "--config", path})
	return &commands.Serve, err
}

func TestTheDeployedSettingsExist(t *testing.T) {
	deploy := filepath.Join(testenv.Root(t), "deploy")
	if settings, err := parseConfig(filepath.Join(deploy, "systemd", "arenad.toml")); err != nil || settings.SSHPort != 22 {
		t.Errorf("arenad.toml: SSH port %d, %v", settings.SSHPort, err)
	}
	known := map[string]bool{}
	for _, command := range newParser(&cli{}).Model.Children {
		for _, flag := range command.Flags {
			for _, variable := range flag.Envs {
				known[variable] = true
			}
		}
	}
	for _, pattern := range []string{"Dockerfile", "*.yaml", "kubernetes/*.yaml"} {
		for _, path := range must(filepath.Glob(filepath.Join(deploy, pattern))) {
			for _, variable := range regexp.MustCompile(`ARENAD_\w+`).FindAllString(string(must(os.ReadFile(path))), -1) {
				if !known[variable] {
					t.Errorf("%s sets %s, which is no setting", path, variable)
				}
			}
		}
	}
}

func FuzzConfigFile(f *testing.F) {
	f.Add("listen = '0.0.0.0'\nssh-port = 22\nacme = true\ntrusted-proxies = ['10.0.0.0/8']\n[rating]\nk = 16\n[grace]\nsshfighter = '5s'\n")
	f.Add("\ufeffHouse_Fill = 'off'\r\nkeep-replays = '90d'\r\npublic-url = 'https://a.test'\r\nlog = {level = 'warn'}")
	f.Fuzz(func(t *testing.T, text string) {
		if settings, err := parseConfig(tempFile(t, text)); err == nil && (settings.SSHPort < portOff || settings.SSHPort > 65535) {
			t.Errorf("SSH port %d", settings.SSHPort)
		}
	})
}
