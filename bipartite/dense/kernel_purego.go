//go:build !amd64 || purego

package dense

func (p *product) runTiles() (columns int) { return 0 }

func skipBelow([]float32, float32) int { return 0 }

func addScaled(dst, src []float32, factor float32) { addScaledGo(dst, src, factor) }
