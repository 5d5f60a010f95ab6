package shipmap

import "image"

// Assemble makes as much of a map as a seat is sent: the floor, and the rectangles under their names
// in a .resources file. It has no picture and no walls.
func Assemble(floor *image.NRGBA, rectangles []Room) (*Map, error) {
	blocks := make([]block, len(rectangles))
	for i, r := range rectangles {
		blocks[i] = block{Rect: r.Rect, name: r.Name, line: i + 1}
	}
	m := &Map{Width: floor.Rect.Dx(), Height: floor.Rect.Dy(), Floor: maskOf(floor)}
	if err := m.classify(blocks); err != nil {
		return nil, err
	}
	m.linkVents()
	m.placeHome()
	return m, m.measureTasks()
}
