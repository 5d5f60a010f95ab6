package scene

import (
	"bytes"
	"image"
	"reflect"
	"testing"
)

func TestPackets(t *testing.T) {
	press := Packet{Type: Buttons, Buttons: ButtonA | ButtonUp}
	for name, c := range map[string]struct {
		message string
		want    []Packet
		fails   bool
	}{
		"empty": {message: ""},
		"several": {
			message: "\x84\x21\x81\x02\x00hi\x85",
			want:    []Packet{press, {Type: Chat, Data: []byte("hi")}, {Type: Ready}},
		},
		"top bit dropped": {message: "\x84\xff", want: []Packet{{Type: Buttons, Buttons: 0x7f}}},
		"mouse with layer": {
			message: "\x82\xff\xff\x02\x00\x07\x83\x01\x01",
			want: []Packet{
				{Type: MousePosition, X: -1, Y: 2, Layer: 7}, {Type: MouseButton, Buttons: 1, Down: true},
			},
		},
		"mouse without layer": {
			message: "\x82\x01\x00\x02\x00\x84\x21", want: []Packet{{Type: MousePosition, X: 1, Y: 2}, press},
		},
		"debug": {
			message: "\x86\x01\x00\x00\x00\x09\x84\x21",
			want:    []Packet{{Type: DebugSprites, Data: []byte{9}}, press},
		},
		"unknown type":       {message: "\x84\x21\x00\x01", want: []Packet{press}, fails: true},
		"truncated":          {message: "\x84\x21\x86\xff\xff\xff\xff", want: []Packet{press}, fails: true},
		"bitscreen buttons":  {message: "\x00\xa1", want: []Packet{press}},
		"bitscreen chat":     {message: "\x01hi", want: []Packet{{Type: Chat, Data: []byte("hi")}}},
		"bitscreen too long": {message: "\x00\x21\x00", fails: true},
	} {
		got, err := readPackets([]byte(c.message))
		if !reflect.DeepEqual(got, c.want) || (err != nil) != c.fails {
			t.Errorf("%s: got %v and error %v, want %v", name, got, err, c.want)
		}
	}
}

func readPackets(message []byte) (all []Packet, _ error) {
	for p, err := range Packets(message) {
		if err != nil {
			return all, err
		}
		all = append(all, p)
	}
	return all, nil
}

func TestDecoderRefusesBrokenRecords(t *testing.T) {
	sprite := func(width, height int, pixels string) []byte {
		return (&Record{Type: DefineSprite, Width: width, Height: height, Pixels: []byte(pixels)}).Append(nil)
	}
	for name, message := range map[string][]byte{
		"unknown type":       {9},
		"truncated":          {2, 0, 0},
		"no size":            sprite(0, 0, "\x00"),
		"wrong size":         sprite(2, 1, "\x04\x0cRGBA"),
		"too short for size": sprite(8192, 8192, "\x80\x80\x80\x80\x01\x0cRGBA"),
	} {
		if new(Decoder).Apply(message) == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func FuzzPackets(f *testing.F) {
	f.Add([]byte("\x84\x21\x81\x02\x00hi\x85\x82\x01\x00\x02\x00\x83\x01\x01\x86\x01\x00\x00\x00\x09"))
	f.Add([]byte("\x00\xff"))
	f.Fuzz(func(t *testing.T, message []byte) {
		if len(message) > 1<<16 {
			t.Skip("longer than chat can say")
		}
		packets, _ := readPackets(message)
		var again []byte
		for _, p := range packets {
			again = p.Append(again)
		}
		if got, err := readPackets(again); err != nil || !reflect.DeepEqual(got, packets) {
			t.Fatalf("%v came back as %v, error %v", packets, got, err)
		}
	})
}

func FuzzDecoder(f *testing.F) {
	s := &Scene{Layers: screen, Objects: []Object{{ID: 1, X: -1, SpriteID: 2, Sprite: block("box", 3, 3, red)}}}
	f.Add(append(new(SpriteEncoder).Encode(s, nil), byte(DeleteObject), 7, 0))
	f.Fuzz(func(t *testing.T, message []byte) {
		var again []byte
		for r, err := range Records(message) {
			if err == nil {
				again = r.Append(again)
			}
		}
		var d Decoder
		if err := d.Apply(message); !bytes.HasPrefix(message, again) || (err == nil) != (len(again) == len(message)) {
			t.Fatalf("% x came back as % x, error %v", message, again, err)
		}
		d.Scene().Draw(image.NewRGBA(Box(0, 0, 64, 64)))
		new(BitscreenEncoder).Encode(d.Scene())
	})
}
