package studio

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"burble/cmd/internal/host"
	"burble/engine"
)

const (
	mostRequestBytes = 8 * mostFileBytes // JSON may take six bytes for one
	mostSlowCalls    = 64                // of one page; it is not read while more wait
	patience         = time.Minute       // with a page that reads nothing
)

// page is one open socket. All that is done for it is done on goroutines of its own, which hold no
// lock that others need while they write, so a page that stalls holds up only itself.
type page struct {
	*Studio
	ctx     context.Context
	end     context.CancelFunc
	socket  *websocket.Conn
	session *host.Session

	working   sync.WaitGroup
	slowCalls chan struct{}
	answering sync.Mutex // keeps the news of a change behind the answer to the call that made it
	choices   chan choice

	stopAnalysis context.CancelFunc
}

type request struct {
	ID     int64           `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
}

// object is a part of the contract that is made in one place only.
type object = map[string]any

// later is a result that is worked out while the page's next calls go on.
type later func() (any, error)

type method func(*page, json.RawMessage) (any, error)

var methods = map[string]method{
	"read": takes((*page).read), "draft": takes((*page).draft), "save": takes((*page).save),
	"copyEvent": takes((*page).copyEvent), "adopt": takes((*page).adopt),

	"complete": takes((*page).complete), "hover": takes((*page).hover), "signature": takes((*page).signature),
	"definition": takes((*page).definition), "format": takes((*page).format),

	"send": takes((*page).send), "watch": takes((*page).watch),
	"graph": takes((*page).graph), "probe": takes((*page).probe), "cost": takes((*page).cost),
	"monitor": takes((*page).monitor), "writeBack": takes((*page).writeBack),
	"analyze": takes((*page).analyze), "picture": takes((*page).picture),
}

func takes[Params any](call func(*page, Params) (any, error)) method {
	return func(p *page, raw json.RawMessage) (any, error) {
		var params Params
		if err := json.Unmarshal(raw, &params); err != nil {
			return nil, fmt.Errorf("cannot read the params: %w", err)
		}
		return call(p, params)
	}
}

func (s *Studio) servePage(w http.ResponseWriter, r *http.Request) {
	s.pages.RLock()
	defer s.pages.RUnlock()
	session, err := s.Daemon.Host.Open("Studio")
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	defer session.Close()
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer socket.CloseNow()
	socket.SetReadLimit(mostRequestBytes)

	p := &page{
		Studio: s, socket: socket, session: session,
		slowCalls: make(chan struct{}, mostSlowCalls), choices: make(chan choice, 1), stopAnalysis: func() {},
	}
	p.ctx, p.end = context.WithCancel(r.Context())
	p.working.Go(p.followProject)
	p.working.Go(p.followSession)
	p.working.Go(p.followEngine)
	p.listen()
	p.end()
	s.workspace.dropDrafts(p)
	s.desk.leave(p)
	p.working.Wait()
}

func (p *page) listen() {
	for {
		_, data, err := p.socket.Read(p.ctx)
		if err != nil {
			return
		}
		var r request
		if err := json.Unmarshal(data, &r); err != nil {
			p.answer(r, nil, fmt.Errorf("cannot read the request: %w", err))
		} else if rest := p.call(r); rest != nil {
			p.slowCalls <- struct{}{}
			p.working.Go(func() {
				result, err := rest()
				p.answer(r, result, err)
				<-p.slowCalls
			})
		}
	}
}

// call answers a request, or returns what is left to do.
func (p *page) call(r request) later {
	p.answering.Lock()
	defer p.answering.Unlock()
	result, err := any(nil), fmt.Errorf("there is no call %q", r.Method)
	if call := methods[r.Method]; call != nil {
		result, err = call(p, r.Params)
	}
	rest, isLater := result.(later)
	if !isLater {
		p.answer(r, result, err)
	}
	return rest
}

// inTurn makes heavy work wait for that of all pages before it.
func (p *page) inTurn(work later) later {
	return func() (any, error) {
		select {
		case p.turn <- struct{}{}:
			defer func() { <-p.turn }()
			return work()
		case <-p.ctx.Done():
			return nil, p.ctx.Err()
		}
	}
}

func (p *page) answer(r request, result any, err error) {
	if err == nil {
		err = p.write(object{"id": r.ID, "result": result})
	}
	if err != nil {
		_ = p.write(object{"id": r.ID, "error": err.Error()})
	}
}

// tell sends news. Any that holds a number which JSON lacks is left out, and the next takes its place.
func (p *page) tell(topic string, data any) { _ = p.write(object{"news": topic, "data": data}) }

// write fails if the message is not JSON.
func (p *page) write(message object) error {
	data, err := json.Marshal(message)
	if err == nil {
		p.writeJSON(data)
	}
	return err
}

// writeJSON ends the page if it fails.
func (p *page) writeJSON(data []byte) {
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if p.socket.Write(ctx, websocket.MessageText, data) != nil {
		p.end()
	}
}

func (p *page) send(params struct{ Messages []string }) (any, error) {
	refusals := make([]string, len(params.Messages))
	var messages []engine.Message
	var places []int
	for i, line := range params.Messages {
		message, err := engine.ParseMessage(line)
		if err != nil {
			p.Daemon.Host.Refuse(p.session.Name, err)
			refusals[i] = err.Error()
			continue
		}
		messages, places = append(messages, message), append(places, i)
	}
	for i, err := range p.session.Apply(engine.Now, messages...) {
		if err != nil {
			refusals[places[i]] = err.Error()
		}
	}
	return object{"refusals": refusals}, nil
}

func (p *page) followSession() {
	for {
		select {
		case <-p.ctx.Done():
			return
		case <-p.session.Ready():
			if notifications := p.session.Notifications(nil); len(notifications) > 0 {
				p.tell("notifications", notifications)
			}
		}
	}
}

// listed turns nil into an empty list, which JSON would have as null.
func listed[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
