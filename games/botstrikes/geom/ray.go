package geom

// Ray is a segment, prepared for tests against many boxes. Places on it are shares of its length:
// 0 at From and 1 at the other end.
type Ray struct {
	From, Delta Vec
	Inverse     Vec // of each component of Delta; huge in place of infinite, so that no NaN arises
}

// NewRay is the segment between two points.
func NewRay(from, to Vec) Ray {
	delta := to.Sub(from)
	return Ray{from, delta, Vec{inverse(delta.X), inverse(delta.Y), inverse(delta.Z)}}
}

func inverse(x float32) float32 {
	const tiny = 1e-20
	if x > -tiny && x < tiny {
		return 1 / tiny
	}
	return 1 / x
}

// At is the point at a share t of the ray.
func (r *Ray) At(t float32) Vec { return r.From.Add(r.Delta.Scale(t)) }

// Clip is the stretch of the ray that lies in a box. It misses the box unless enter < exit.
func (r *Ray) Clip(b *Box) (enter, exit float32) {
	enter, exit = slab(0, 1, b.Min.X-r.From.X, b.Max.X-r.From.X, r.Inverse.X)
	enter, exit = slab(enter, exit, b.Min.Z-r.From.Z, b.Max.Z-r.From.Z, r.Inverse.Z)
	return slab(enter, exit, b.Min.Y-r.From.Y, b.Max.Y-r.From.Y, r.Inverse.Y)
}

// slab narrows a stretch to the part between two parallel planes.
func slab(enter, exit, low, high, inverse float32) (float32, float32) {
	if inverse < 0 {
		low, high = high, low
	}
	if t := float32(low * inverse); t > enter {
		enter = t
	}
	if t := float32(high * inverse); t < exit {
		exit = t
	}
	return enter, exit
}
