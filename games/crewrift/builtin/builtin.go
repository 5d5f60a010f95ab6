// Package builtin holds Kestrel, the default map, as the pair of files that any map comes in. The
// program in draw/ makes them.
package builtin

import _ "embed"

//go:generate go run ./draw

// Name is the map's name and the stem of its files.
const Name = "kestrel"

// Resources lists the rectangles of the tasks, vents and rooms.
//
//go:embed kestrel.resources
var Resources []byte

// Aseprite holds the picture, the floor and the walls.
//
//go:embed kestrel.aseprite
var Aseprite []byte
