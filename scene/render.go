package scene

import (
	"image"
	"image/draw"
)

// Image renders the scene on black, one pixel for one.
func (s *Scene) Image() *image.RGBA {
	img := image.NewRGBA(s.Bounds())
	draw.Draw(img, img.Rect, image.Black, image.Point{}, draw.Src)
	s.Draw(img)
	return img
}

// Draw paints the scene over dst, whose bounds choose the part of the screen.
func (s *Scene) Draw(dst *image.RGBA) {
	s.paint(dst.Rect, func(sprite *Sprite, at image.Point, clip image.Rectangle) {
		draw.Draw(dst, clip, sprite.Image(), clip.Min.Sub(at), draw.Over)
	})
}
