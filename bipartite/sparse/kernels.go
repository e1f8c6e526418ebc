package sparse

// The kernels in use. They start as the portable ones below; kernels_amd64.go swaps in their twins.
var (
	addGram       = addGramGo
	combine       = combineGo
	scalePanel    = scalePanelGo
	firstReaching = firstReachingGo
	flatten       = flattenGo
	addListed     = addListedGo
	scatterRuns   = scatterRunsGo
	dots          = dotsGo
	widen         = widenGo
)

func addGramGo(dst, src Panel, starts, columns []uint32, values, rowScale []float32) {
	for r, scale := range rowScale {
		var sum [Lanes]float32
		for i := int(starts[r]); i < int(starts[r+1]); i++ {
			addLanes(&sum, &src[columns[i]], At(values, i))
		}
		for i := int(starts[r]); i < int(starts[r+1]); i++ {
			addLanes(&dst[columns[i]], &sum, scale*At(values, i))
		}
	}
}

func combineGo(dst []float32, rows []uint32, weights, src []float32) {
	clear(dst)
	for i, row := range rows {
		weight := At(weights, i)
		for lane, value := range src[int(row)*len(dst):][:len(dst)] {
			dst[lane] += weight * value
		}
	}
}

func scalePanelGo(panel Panel, factors []float32) {
	for r, factor := range factors {
		for lane := range Lanes {
			panel[r][lane] *= factor
		}
	}
}

func firstReachingGo(panel Panel, factors []float32, floors *[Lanes]float32) int {
	for r, factor := range factors {
		for lane := range Lanes {
			if panel[r][lane]*factor >= floors[lane] {
				return r
			}
		}
	}
	return len(factors)
}

func addLanes(dst, src *[Lanes]float32, factor float32) {
	for lane := range Lanes {
		dst[lane] += factor * src[lane]
	}
}

// flattenGo writes the entries of the runs out, one after another.
func flattenGo(toColumns []uint32, toValues []float32, runs []Run, columns []uint32, values []float32) {
	at := 0
	for _, run := range runs {
		for i := int(run.From); i < int(run.To); i++ {
			toColumns[at], toValues[at] = columns[i], run.Weight*At(values, i)
			at++
		}
	}
}

// addListedGo returns the new length of touched.
func addListedGo(sums []float32, touched, columns []uint32, values []float32, weight float32) int {
	for i, column := range columns {
		if sums[column] == 0 {
			touched = append(touched, column)
		}
		sums[column] += max(least, weight*At(values, i))
	}
	return len(touched)
}

func scatterRunsGo(row []float32, runs []Run, columns []uint32, values []float32) {
	for _, run := range runs {
		for i := int(run.From); i < int(run.To); i++ {
			row[columns[i]] += max(least, run.Weight*At(values, i))
		}
	}
}

func dotsGo(products [][2]float32, rows []uint32, matrix, x, y []float32) {
	for i, row := range rows {
		var withX, withY float32
		for lane, value := range matrix[int(row)*len(x):][:len(x)] {
			withX += value * x[lane]
			withY += value * y[lane]
		}
		products[i] = [2]float32{withX, withY}
	}
}

// widenGo fills dst from src. Its twin takes only a multiple of 8.
func widenGo(dst []uint32, src []uint16) {
	for i := range dst {
		dst[i] = uint32(src[i])
	}
}
