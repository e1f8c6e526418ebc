package eval

// Options say how purchases are held out and judged: the [evaluate] table of a config file.
// They serve tune too.
type Options struct {
	Task    Task     `toml:"task" default:"items" range:"items|users" help:"whose lists are judged: each item's, as on a product page, or each user's"`
	Split   string   `toml:"split" default:"auto" range:"auto|time|share" help:"hold out the newest purchases, or a share of each buyer's items; auto takes the newest if there are times"`
	Share   float64  `toml:"share" default:"0.2" range:"(0, 0.9]" help:"how much is held out"`
	Test    []string `toml:"test" path:"true" help:"held-out purchases, with the input's columns, in place of a split"`
	Against string   `toml:"against" path:"true" help:"a second config for evaluate to compare with"`
	K       int      `toml:"k" range:"[0, 1000]" help:"how many places of a list count; 0 is 10 for items and 20 for users, or output.top_k if that is less"`
	Buyers  int      `toml:"buyers" default:"100000" range:"[50, inf)" help:"the most buyers to judge; of more, a sample is drawn"`
	Seed    int64    `toml:"seed" default:"1" help:"seeds the split and the sample"`
}

// places returns how many places count, of lists that have at most topK.
func (o Options) places(topK int) int {
	switch {
	case o.K > 0:
		return o.K
	case o.Task == Users:
		return min(20, topK)
	}
	return min(10, topK)
}
