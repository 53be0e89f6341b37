package music

// Stem returns the index of the stem that a track is playing, or -1.
func (p *Player) Stem(track int) int { return p.moods[track].stem }
