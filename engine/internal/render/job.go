package render

import "burble/engine/internal/arena"

// Job is something slow that makes the audio thread faster, and changes no sample: making machine
// code, or gathering memory into huge pages.
type Job struct {
	memory []byte
	order  codeOrder
}

// NextJob takes a job, if one waits. One goroutine at a time may call it.
func (r *Renderer) NextJob() (job Job, ok bool) {
	ok = r.jobs.Pop(&job)
	return job, ok
}

// Do may be called from any goroutine. If it fails, the sound is the same without it.
func (j Job) Do() error {
	if j.memory == nil {
		return j.order.fill()
	}
	arena.Gather(j.memory)
	return nil
}

// askForJobs looks at the live groups whose turn it is, and at the memory.
func (r *Renderer) askForJobs(turn int) {
	for i := turn; i < len(r.groups[live]); i += slowBlocks {
		r.wantCode(r.groups[live][i])
	}
	if memory := r.arena.Scattered(); memory != nil {
		r.jobs.Push(&Job{memory: memory})
	}
}
