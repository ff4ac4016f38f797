// The part of the tracer that runs inside a test binary. It only notes events, and trace_events.cc says what they mean.
//
// An overlay puts it in the place of a file of testing/iotest. Any module can import that package, nothing else in the
// standard library has to be compiled again for it, and it may listen to internal/testlog.

package iotest

import (
	"internal/testlog"
	"runtime"
	"strconv"
	"sync"
	"syscall"
)

var (
	// A byte for each function, in a mapped file. So the race detector ignores it, and it outlasts os.Exit.
	smartTestsHits []byte
	smartTestsLog  int
	smartTestsLock sync.Mutex
)

func init() {
	folder, _ := syscall.Getenv("SMART_TESTS_GO_EVENTS")
	count, _ := syscall.Getenv("SMART_TESTS_GO_FUNCTIONS")
	size, _ := strconv.Atoi(count)
	if folder == "" || size <= 0 {
		return
	}
	// A child process is not followed, and its parent's test is marked as partial.
	syscall.Unsetenv("SMART_TESTS_GO_EVENTS")
	const flags = syscall.O_RDWR | syscall.O_CREAT | syscall.O_EXCL | syscall.O_CLOEXEC
	name := folder + "/" + strconv.Itoa(syscall.Getpid())
	file, err := syscall.Open(name+".hits", flags, 0600)
	if err != nil {
		return
	}
	defer syscall.Close(file)
	// Writing the bytes makes sure that the disk has room for them.
	if written, _ := syscall.Write(file, make([]byte, size)); written != size {
		return
	}
	if smartTestsLog, err = syscall.Open(name+".events", flags, 0600); err != nil {
		return
	}
	smartTestsHits, _ = syscall.Mmap(file, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	if smartTestsHits != nil {
		testlog.SetLogger(smartTestsListener{})
	}
}

func SmartTestsHit(function int) {
	if function < len(smartTestsHits) && smartTestsHits[function] == 0 {
		smartTestsHits[function] = 1
	}
}

// SmartTestsBegin returns a function to defer. Parallel subtests outlast their test's function, so a test that can
// have any ends with its first clean-up, which runs last.
func SmartTestsBegin(name string, test interface{ Cleanup(func()) }) (deferred func()) {
	smartTestsNote("begin", name, true)
	end := func() { smartTestsNote("end", name, true) }
	if test == nil {
		return end
	}
	// Another test may call this one with a nil pointer.
	defer func() {
		if recover() != nil {
			deferred = end
		}
	}()
	test.Cleanup(end)
	return func() {}
}

func smartTestsNote(event, subject string, takesHits bool) {
	if smartTestsHits == nil {
		return
	}
	smartTestsLock.Lock()
	defer smartTestsLock.Unlock()
	var line []byte
	if takesHits {
		line = append(line, "ran"...)
		for function, hit := range smartTestsHits {
			if hit != 0 {
				smartTestsHits[function] = 0
				line = strconv.AppendInt(append(line, ' '), int64(function), 10)
			}
		}
		line = append(line, 0)
	}
	line = append(append(line, event+" "+subject...), 0)
	if written, _ := syscall.Write(smartTestsLog, line); written != len(line) {
		// A log with a gap would give traces that lack something.
		syscall.Ftruncate(smartTestsLog, 0)
		smartTestsLog = -1
	}
}

type smartTestsListener struct{}

func (smartTestsListener) Getenv(string) {}
func (smartTestsListener) Chdir(string)  {}

func (smartTestsListener) Stat(name string) {
	smartTestsNote("stat", smartTestsAbsolute(name), false)
}

// Package os also reports the program that it starts as a file that it opens.
func (smartTestsListener) Open(name string) {
	var callers [4]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.Function == "os.StartProcess" {
			smartTestsNote("start", "", false)
		}
	}
	smartTestsNote("open", smartTestsAbsolute(name), false)
}

func smartTestsAbsolute(name string) string {
	if name != "" && name[0] == '/' {
		return name
	}
	folder, _ := syscall.Getwd()
	return folder + "/" + name
}
