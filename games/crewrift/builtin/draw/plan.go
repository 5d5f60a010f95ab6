package main

import "image"

// The public bots have the map's size and the rectangles of its tasks, vents and rooms built in,
// so those figures and their order are fixed. The floor is free: bots learn it from the stream.
const (
	width, height = 1235, 659
	stationSize   = 14
)

var home = pt(137, 342) // the middle of the Bridge's marker, where the emergency button is

// station is the rectangle of a task or a vent.
func station(corner image.Point) image.Rectangle {
	return box(corner.X, corner.Y, stationSize, stationSize)
}

var tasks = []image.Point{
	{196, 265}, {170, 265}, {196, 415}, {226, 355}, {87, 336}, {298, 564}, {451, 539},
	{437, 514}, {494, 539}, {510, 525}, {378, 338}, {431, 318}, {420, 362}, {541, 304},
	{299, 135}, {355, 152}, {541, 373}, {641, 373}, {641, 304}, {552, 113}, {552, 156},
	{614, 156}, {745, 154}, {702, 154}, {614, 111}, {680, 472}, {680, 521}, {724, 521},
	{877, 530}, {964, 472}, {964, 427}, {912, 265}, {964, 170}, {964, 145}, {955, 127},
	{978, 268}, {978, 338}, {912, 338}, {728, 473}, {284, 487}, {170, 415},
}

var vents = []struct {
	group  int
	corner image.Point
}{
	{4, pt(733, 334)}, {4, pt(922, 479)}, {4, pt(922, 111)},
	{3, pt(494, 334)}, {3, pt(222, 338)},
	{2, pt(545, 378)}, {2, pt(503, 514)}, {2, pt(347, 564)},
	{1, pt(545, 282)}, {1, pt(316, 108)}, {1, pt(607, 111)},
}

// The floor leaves a few pixels around each station, as some bots misjudge their place by four.
var rooms = []struct {
	name     string
	marker   image.Rectangle
	flooring flooring
	floor    polygon
}{
	{"Bridge", box(10, 217, 254, 251), carpet, polygon{
		{80, 320}, {142, 258}, {234, 258}, {246, 270}, {246, 424}, {234, 436}, {142, 436}, {80, 374},
	}},
	{"Hydroponics", box(347, 292, 134, 113), moss, octagon(370, 310, 468, 384, 10)},
	{"Observatory", box(268, 82, 134, 126), parquet, octagon(288, 100, 384, 196, 22)},
	{"Shuttle Bay", box(249, 468, 134, 124), tarmac, octagon(260, 480, 374, 586, 10)},
	{"Science Bay", box(407, 473, 148, 118), labTiles, octagon(428, 494, 532, 560, 10)},
	{"Med Bay", box(641, 431, 134, 140), wardTiles, octagon(660, 464, 760, 542, 10)},
	{"Engineering Nook", box(861, 537, 54, 36), treadPlate, octagon(858, 514, 906, 562, 8)},
	{"Storage Deck", box(517, 268, 170, 150), tarmac, octagon(532, 274, 664, 402, 10)},
	{"Reactor", box(884, 244, 136, 134), reactorPlate, octagon(902, 256, 1000, 362, 8)},
	{"Starboard Engine", box(900, 87, 128, 130), copperPlate, octagon(912, 102, 986, 200, 8)},
	{"Port Engine", box(900, 405, 128, 123), copperPlate, octagon(912, 416, 986, 502, 8)},
	{"Data Storage", box(681, 118, 103, 95), circuits, octagon(695, 140, 766, 198, 6)},
	{"Engineering", box(518, 71, 137, 130), treadPlate, octagon(544, 100, 636, 184, 8)},
}

const corridorRadius = 14

// corridors are centre lines, in steps that are straight or diagonal.
var corridors = [][]image.Point{
	{{240, 296}, {290, 296}, {336, 250}, {336, 190}},                         // Bridge to Observatory
	{{336, 250}, {360, 250}, {404, 294}, {404, 316}},                         // and on to Hydroponics
	{{378, 140}, {440, 140}, {500, 200}, {500, 232}, {548, 280}},             // Observatory to Storage
	{{462, 341}, {538, 341}},                                                 // Hydroponics to Storage
	{{590, 178}, {590, 280}},                                                 // Engineering to Storage
	{{730, 192}, {730, 218}, {716, 232}, {694, 232}, {646, 280}},             // Data Storage to Storage
	{{240, 398}, {290, 398}, {332, 440}, {332, 486}},                         // Bridge to Shuttle Bay
	{{332, 440}, {598, 440}},                                                 // and on to the Med Bay's passage
	{{478, 440}, {478, 500}},                                                 // with a turn for the Science Bay
	{{598, 396}, {598, 466}, {636, 504}, {666, 504}},                         // Storage to Med Bay
	{{754, 504}, {796, 504}, {828, 536}, {864, 536}},                         // Med Bay to the Nook
	{{880, 520}, {880, 452}},                                                 // the Nook to the port passage
	{{658, 341}, {838, 341}, {870, 309}, {908, 309}},                         // Storage to Reactor
	{{740, 341}, {740, 302}, {816, 226}, {816, 200}, {862, 154}, {918, 154}}, // crossing to Starboard Engine
	{{740, 341}, {740, 380}, {812, 452}, {918, 452}},                         // crossing to Port Engine
	{{946, 194}, {946, 262}},                                                 // Starboard Engine to Reactor
	{{946, 356}, {946, 422}},                                                 // Reactor to Port Engine
}

var crossing = octagon(712, 313, 768, 369, 14)

var hull = polygon{
	{26, 318}, {120, 224}, {214, 212}, {246, 180}, {246, 92}, {282, 56}, {420, 56}, {444, 80}, {492, 80},
	{516, 56}, {664, 56}, {696, 88}, {836, 88}, {868, 56}, {1030, 56}, {1062, 88},
	{1062, 524}, {1030, 556}, {976, 556}, {928, 604}, {836, 604}, {816, 584}, {640, 584},
	{620, 604}, {420, 604}, {400, 624}, {250, 624}, {222, 596}, {222, 490}, {210, 478}, {120, 466}, {26, 372},
}

var fins = []polygon{
	{{600, 90}, {760, 14}, {910, 14}, {860, 90}},
	{{600, 570}, {760, 646}, {910, 646}, {860, 570}},
}

// pipes run over the hull, between the rooms that they serve.
var pipes = [][]image.Point{
	{{250, 340}, {290, 340}, {300, 330}, {346, 330}},
	{{250, 354}, {296, 354}, {306, 364}, {346, 364}},
	{{388, 108}, {470, 108}, {482, 120}, {540, 120}},
	{{640, 150}, {662, 150}, {672, 160}, {692, 160}},
	{{640, 112}, {668, 112}, {682, 98}, {846, 98}, {866, 118}, {910, 118}},
	{{536, 540}, {590, 540}, {612, 562}, {800, 562}},
	{{378, 560}, {400, 560}, {412, 548}, {426, 548}},
	{{800, 382}, {850, 382}, {880, 352}, {900, 352}},
	{{846, 256}, {846, 226}, {882, 190}, {910, 190}},
	{{1002, 200}, {1030, 228}, {1030, 284}},
	{{1002, 410}, {1030, 382}, {1030, 334}},
}

// engineRows are the heights of the three drives.
var engineRows = []int{151, 309, 459}
