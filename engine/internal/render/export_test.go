package render

// InUse counts what has been taken from each pool and not given back.
func (r *Renderer) InUse() map[string]int {
	return map[string]int{
		"instances": r.instances.inUse(), "groups": r.groupPool.inUse(), "crowds": r.crowdPool.inUse(), "pieces": r.piecePool.inUse(),
		"timers": r.timerPool.inUse(), "arguments": r.argumentPool.inUse(), "waits": r.waitPool.inUse(),
		"texts": len(r.texts) - len(r.freeTexts), "starts": int(r.starts.Load()),
	}
}

func (p *pool[T]) inUse() int { return cap(p.free) - len(p.free) - len(p.unused) }
