package bipartite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/parallel"
)

// With placeholderOrders or more, a user who holds over one in placeholderShare of them is suspect.
const (
	placeholderOrders = 1000
	placeholderShare  = 10
)

// A PlaceholderError refuses purchases in which some users hold so many orders that each is probably
// one id for all guests. Taken as a person, such a user would link every item to every other.
type PlaceholderError struct {
	Orders   int // of all buyers
	Suspects []Suspect
}

// A Suspect is a user who may be a placeholder. It does not give a person's id away.
type Suspect struct {
	Orders  int
	Example string // one of the user's orders, by which to look them up, unless all spell out the user
	ID      string // only if it is a usual placeholder, such as 0 or "guest"
}

// String describes the suspect for a message.
func (s Suspect) String() string {
	switch {
	case s.ID != "":
		return fmt.Sprintf("the user id %q", s.ID)
	case s.Example != "":
		return fmt.Sprintf("the user of order %q", s.Example)
	default:
		return "one user"
	}
}

func (e *PlaceholderError) Error() string {
	var shares []string
	for _, suspect := range e.Suspects {
		shares = append(shares, fmt.Sprintf("%s holds %.1f%%", suspect, 100*float64(suspect.Orders)/float64(e.Orders)))
	}
	return fmt.Sprintf("of %d orders, %s, as a placeholder for guests would: add the id to input.guest_ids if it is one, "+
		"to input.real_users if it is one customer, or to input.exclude_users to leave its rows out",
		e.Orders, strings.Join(shares, " and "))
}

// IsUsualPlaceholder reports whether shops commonly write id where there is no customer.
func IsUsualPlaceholder(id string) bool {
	word := strings.ToLower(strings.Trim(id, " <>()[]"))
	zeros := strings.Trim(word, "0-.") == ""
	nines := len(word) >= 4 && strings.Trim(strings.TrimPrefix(word, "-"), "9") == ""
	return zeros || nines || slices.Contains([]string{
		"-1", "-1.0", "?", `\n`, "#n/a", "n/a", "na", "nan", "nil", "none", "null", "not set", "undefined", "unknown",
		"anon", "anonymous", "cash", "default", "guest", "pos", "visitor", "walk in", "walk-in", "walkin",
	}, word)
}

// MayHidePlaceholder reports whether a user has enough rows to hold over a tenth of the orders.
// If not, purchases that were read without their orders would have passed that check with them.
func (p *Purchases) MayHidePlaceholder() bool {
	if p.counts.Kept < placeholderOrders || p.users.len() == 0 {
		return false
	}
	// Users share counters, which then fit in cache and can only overstate.
	const counters = 1 << 14
	rows := int(slices.Max(countInParallel(counters, len(p.chunks), 1, func(rows []uint32, i, _ int) {
		for _, user := range p.chunks[i].users {
			if user != ids.None {
				rows[user%counters]++
			}
		}
	})))
	return rows*placeholderShare > max(rows+p.users.len()-1, placeholderOrders) // Every other user has an order at least.
}

func (p *Purchases) checkPlaceholders(ctx context.Context, roles map[uint32]role) error {
	if !p.HasOrders() || !p.MayHidePlaceholder() {
		return nil
	}
	census, err := p.census(ctx, roles)
	if err != nil {
		return err
	}
	return census.check()
}

// An orderCensus counts the orders of some buyers. Those of different buyers add up.
type orderCensus struct {
	HasOrders bool
	Orders    int
	Large     []Suspect // the users who hold a large share of these orders, and so might of more
}

func (p *Purchases) census(ctx context.Context, roles map[uint32]role) (*orderCensus, error) {
	orders, err := p.ordersByUser(ctx)
	if err != nil {
		return nil, err
	}
	defer orders.Discard()
	c := &orderCensus{HasOrders: p.HasOrders(), Orders: len(orders.Columns)}
	for user, key := range p.users.keys {
		if orders.Len(user)*placeholderShare > max(c.Orders, placeholderOrders) && roles[key] != realUser {
			held, _ := orders.Row(user)
			c.Large = append(c.Large, p.suspect(uint32(user), held))
		}
	}
	return c, nil
}

func (b *Builder) noteCensus(more *orderCensus) {
	if more == nil {
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	c := cmp.Or(b.census, new(orderCensus))
	b.census = &orderCensus{c.HasOrders || more.HasOrders, c.Orders + more.Orders, append(c.Large, more.Large...)}
}

func (c *orderCensus) check() error {
	suspects := slices.DeleteFunc(c.Large, func(s Suspect) bool { return s.Orders*placeholderShare <= c.Orders })
	if !c.HasOrders || c.Orders < placeholderOrders || len(suspects) == 0 {
		return nil
	}
	slices.SortFunc(suspects, func(a, b Suspect) int { return ids.Compare(a.Example, b.Example) })
	return fault.Data.Errorf("%w", &PlaceholderError{c.Orders, suspects})
}

// ordersByUser returns a users × orders matrix with a last row for all guests.
// A user's rows that have no order count as one more order, in a last column.
func (p *Purchases) ordersByUser(ctx context.Context) (*sparse.Matrix[float32], error) {
	var copies arena[uint32]
	defer copies.discard()
	users, orders := uint32(p.users.len()), uint32(p.orders.len())
	parts := make([]sparse.Pairs[float32], len(p.chunks))
	parallel.Do(len(parts), 1, func(_, i, _ int) {
		c := &p.chunks[i]
		pairs := sparse.Pairs[float32]{Rows: copies.column()[:len(c.users)], Columns: copies.column()[:len(c.users)]}
		for row, user := range c.users {
			pairs.Rows[row], pairs.Columns[row] = min(user, users), min(c.order(row), orders)
		}
		parts[i] = pairs
	})
	return sparse.FromPairs(ctx, int(users)+1, int(orders)+1, parts, nil)
}

func (p *Purchases) suspect(user uint32, orders []uint32) Suspect {
	s, id := Suspect{Orders: len(orders)}, p.users.text(user)
	for _, order := range orders {
		if int(order) < p.orders.len() {
			if text := p.orders.text(order); !strings.Contains(text, id) && (s.Example == "" || ids.Compare(text, s.Example) < 0) {
				s.Example = text
			}
		}
	}
	if IsUsualPlaceholder(id) {
		s.ID = id
	}
	return s
}
