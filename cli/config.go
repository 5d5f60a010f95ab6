package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/pelletier/go-toml/v2"

	"github.com/arenad/arenad/internal/hint/spell"
	"github.com/arenad/arenad/internal/input/textfile"
)

// nameVariables gives each flag of serve an ARENAD_* variable.
func nameVariables(k *kong.Kong) error {
	for _, command := range k.Model.Children {
		for _, flag := range command.Flags {
			if command.Name == "serve" || command.Name == "copy" && strings.HasPrefix(flag.Name, "rating-") {
				flag.Envs = []string{"ARENAD_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))}
				flag.Tag.Envs = flag.Envs
			}
		}
	}
	return nil
}

// configFile is a TOML file whose keys are the command's flags. A flag wins over a variable, and a
// variable over the file.
type configFile string

// load reads the file, if one is named, and lets it answer for the flags that were not given.
func (path configFile) load(ctx *kong.Context) error {
	if path == "" {
		return nil
	}
	data, err := os.ReadFile(string(path))
	if err != nil {
		return fmt.Errorf("config: %w", err)
	}
	var document map[string]any
	data = textfile.Decode(data)
	if err := toml.Unmarshal(data, &document); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := syntax.Position()
			lines := strings.Split(string(data), "\n")
			if line <= len(lines) && strings.ContainsAny(lines[line-1], "\u00a0“”‘’") {
				err = fmt.Errorf("%w (the line has a no-break space or a curly quote, as text from a web page does)",
					err)
			}
			return fmt.Errorf("%s:%d:%d: %w", path, line, column, err)
		}
		return fmt.Errorf("%s: %w", path, err)
	}
	settings := fileSettings{values: map[string]string{}}
	for _, flag := range ctx.Selected().Flags {
		if flag.Name != "config" {
			settings.known = append(settings.known, flag.Name)
		}
	}
	if err := settings.add("", document); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	ctx.AddResolver(kong.ResolverFunc(func(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
		value, inFile := settings.values[flag.Name]
		if !inFile || os.Getenv(flag.Envs[0]) != "" {
			return nil, nil
		}
		return value, nil
	}))
	return nil
}

// fileSettings is a config file as flag values.
type fileSettings struct {
	known  []string
	values map[string]string
}

// add takes the keys of a table, where [rating] with k is the same as rating-k.
func (s fileSettings) add(prefix string, table map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		name := prefix + strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), "_", "-")
		inner, isTable := table[key].(map[string]any)
		_, repeated := s.values[name]
		switch {
		case repeated:
			return fmt.Errorf("%q is set twice", name)
		case slices.Contains(s.known, name):
			s.values[name] = flagText(table[key])
		case !isTable:
			return fmt.Errorf("unknown key %q%s", name, spell.Hint(name, s.known))
		default:
			if err := s.add(name+"-", inner); err != nil {
				return err
			}
		}
	}
	return nil
}

// flagText writes a value as it would be on the command line, so that one parser reads both.
func flagText(value any) string {
	var items []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			items = append(items, flagText(item))
		}
	case map[string]any:
		for key, item := range value {
			items = append(items, strings.ToLower(key)+"="+flagText(item))
		}
	default:
		return strings.TrimSpace(fmt.Sprint(value))
	}
	return strings.Join(items, ",")
}
