package audiofile

import "sync"

// cachePages (8 MB of stereo) is room for some two hundred streaming voices. With more, a render is slower but the same.
const cachePages = 256

// A cache is an offline store's stand-in for the loader: it loads a page when a voice reaches it.
type cache struct {
	mutex  sync.Mutex
	pool   *pool
	loaded []*slot // a ring, once it is full
	hand   int
	closed bool
}

func (c *cache) fetch(s *slot) *Page {
	if page := s.page.Load(); page != nil {
		if s.asked.Load() == 0 {
			s.asked.Store(1)
		}
		return page
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	page := s.page.Load()
	if page == nil && !s.failed && !c.closed {
		if page = c.pool.fill(s); page != nil {
			c.admit(s)
		}
	}
	return page
}

// admit makes room by dropping a page that no voice has read since the hand last passed it.
func (c *cache) admit(s *slot) {
	if len(c.loaded) < cachePages {
		c.loaded = append(c.loaded, s)
		return
	}
	for range cachePages {
		if c.loaded[c.hand].asked.Swap(0) == 0 {
			break
		}
		c.hand = (c.hand + 1) % cachePages
	}
	c.loaded[c.hand].page.Store(nil)
	c.loaded[c.hand], c.hand = s, (c.hand+1)%cachePages
}

func (c *cache) close() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.closed = true
	c.pool.closeIdle(0)
}
