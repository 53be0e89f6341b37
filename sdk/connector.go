package sdk

import (
	"context"
	"sync"
	"time"
)

const (
	firstRetry   = 50 * time.Millisecond
	lastRetry    = 500 * time.Millisecond
	lastRelaunch = 10 * time.Second
	// A session that lasted this long was no failure to connect, so the next attempt comes at once.
	steady = 5 * time.Second
)

// A connector keeps a client linked to a daemon.
type connector struct {
	client *Client
	ctx    context.Context
	cancel context.CancelFunc
	done   chan struct{}

	mu  sync.Mutex
	now standing
}

// standing is the state of the connection. With neither a link nor an error, an attempt is under way.
type standing struct {
	address string
	link    *link
	err     error
	changed chan struct{} // closed when this is out of date
}

func startConnector(c *Client, options Options) *connector {
	k := &connector{client: c, done: make(chan struct{})}
	to := options.route()
	k.now = standing{address: to.address, changed: make(chan struct{})}
	k.ctx, k.cancel = context.WithCancel(context.Background())
	launch := options.Launch
	if k.now.address != "" {
		launch = nil
	} else {
		launch = new(*launch)
	}
	go k.run(to, launch)
	return k
}

func (k *connector) run(to route, launch *Launch) {
	defer close(k.done)
	longest := lastRetry
	if launch != nil {
		longest = lastRelaunch
	}
	var daemon *process
	var refusal string // the last that was reported
	defer func() { daemon.end() }()
	for pause := firstRetry; ; pause = min(2*pause, longest) {
		began, linked := time.Now(), false
		var err error
		if launch != nil && !daemon.running() {
			daemon.end()
			daemon, to.address, err = launch.start(k.ctx, to.token)
		}
		if err == nil {
			err = serveLink(k.ctx, k.client, to, func(l *link) {
				linked, refusal = true, ""
				k.set(standing{address: to.address, link: l})
			})
			if !linked { // a launched daemon that cannot be reached is replaced
				daemon.end()
			}
		}
		if k.ctx.Err() != nil {
			k.set(standing{address: to.address, err: ErrClosed})
			return
		}
		first := k.current().err == nil
		if _, refused := err.(turnedAway); refused && err.Error() != refusal {
			refusal = err.Error()
			k.post(func() { k.client.report(Notification{Type: Error, Message: err.Error()}) })
		}
		if first || linked {
			k.post(func() { k.client.disconnected(err) })
		}
		k.set(standing{address: to.address, err: err})
		if linked && time.Since(began) > steady {
			pause = firstRetry
		}
		select {
		case <-time.After(pause):
		case <-k.ctx.Done():
			k.set(standing{address: to.address, err: ErrClosed})
			return
		}
	}
}

func (k *connector) post(news func()) {
	select {
	case k.client.inbox <- news:
	case <-k.ctx.Done():
	}
}

func (k *connector) set(s standing) {
	k.mu.Lock()
	defer k.mu.Unlock()
	close(k.now.changed)
	s.changed = make(chan struct{})
	k.now = s
}

func (k *connector) current() standing {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.now
}

// wait returns the link, or why the last attempt at one failed.
func (k *connector) wait(ctx context.Context) (*link, error) {
	for {
		s := k.current()
		if s.link != nil || s.err != nil {
			return s.link, s.err
		}
		select {
		case <-s.changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (k *connector) stop() {
	k.cancel()
	<-k.done
}
