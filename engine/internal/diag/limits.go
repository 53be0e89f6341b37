package diag

// Limits on patches. They are far above what a real project needs, and keep any input from
// taking much time, memory or stack. docs/language.md lists them.
const (
	MaxFileBytes    = 8 << 20    // one patch file
	MaxProjectBytes = 32 << 20   // all the patch files of a project
	MaxDeclarations = 100_000    // events, defs, buses, globals and snapshots of a project
	MaxNesting      = 200        // brackets, braces and signs inside one another
	MaxChain        = 10_000     // operations and names that one value is reached through
	MaxDefDepth     = 64         // defs that call defs
	MaxList         = 4096       // items of a list, with those of the lists inside it
	MaxEventNodes   = 20_000     // operations in one event, once defs and lists are expanded
	MaxEventWork    = 500_000    // steps taken to expand one event
	MaxProjectWork  = 10_000_000 // steps taken to expand them all
	MaxProjectNodes = 2_000_000  // operations in all events
	MaxFormulaSteps = 2_000_000  // operations in all handlers, counted at each use
	MaxProjectNotes = 2_000_000  // notes and chords in all parts
	MaxWatches      = 1024       // `when`s and `every`s in one event
	MaxBuses        = 4096       // in a project
	MaxBankFiles    = 65_536     // files that one `sample` picks from
	MaxProblems     = 100        // errors and warnings shown
)
