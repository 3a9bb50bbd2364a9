// The graph inside Go's collector, timed from its trace. grayset-peer sets GOGC=off and
// GODEBUG=gctrace=1,gcstoptheworld=1, and opens descriptor 3 as a file for the trace.
package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	emptyCycles    = 5
	logDescriptor  = 3
	adviseCollapse = 25 // MADV_COLLAPSE
)

var (
	stats     runtime.MemStats
	traceLine = regexp.MustCompile(`(?m)^gc (\d+) .*?: [\d.]+\+([\d.]+)\+[\d.]+ ms clock.* (\d+) P`)
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func setting(name string) int { return must(strconv.Atoi(os.Getenv(name))) }

// Go leaves huge pages to the kernel's policy, which often is to wait until asked.
func useHugePages() {
	if os.Getenv("GRAYSET_PAGES") != "huge" {
		return
	}
	for _, line := range strings.Split(string(must(os.ReadFile("/proc/self/maps"))), "\n") {
		if strings.Contains(line, " rw-p 00000000 00:00 0 ") {
			// Not fmt: its pooled buffers would be freed along with the graph, and so counted.
			first, last, _ := strings.Cut(strings.Fields(line)[0], "-")
			start := uintptr(must(strconv.ParseUint(first, 16, 64)))
			end := uintptr(must(strconv.ParseUint(last, 16, 64)))
			syscall.Syscall(syscall.SYS_MADVISE, start, end-start, syscall.MADV_HUGEPAGE)
			syscall.Syscall(syscall.SYS_MADVISE, start, end-start, adviseCollapse)
		}
	}
}

type cycle struct {
	number uint32
	// From the call to the end of the second pause, less both pauses.
	betweenPauses time.Duration
}

// Allocates nothing, so that what a collection frees is the graph's.
func collect() cycle {
	start := time.Now().UnixNano()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	pauses := stats.PauseNs[(stats.NumGC-1)%uint32(len(stats.PauseNs))]
	return cycle{stats.NumGC, time.Duration(int64(stats.LastGC) - start - int64(pauses))}
}

// The trace cuts a time of 10 ms or more to whole milliseconds. The clock supplies the fraction.
func (c cycle) traced(lines [][]string) (nanoseconds int64, threads string) {
	for _, line := range lines {
		if line[1] == fmt.Sprint(c.number) {
			mark := must(time.ParseDuration(line[2] + "ms"))
			if mark >= 10*time.Millisecond {
				mark = min(max(mark, c.betweenPauses), mark+time.Millisecond-1)
			}
			return mark.Nanoseconds(), line[3]
		}
	}
	panic("a collection is missing from GODEBUG=gctrace=1")
}

func main() {
	timed, empty := make([]cycle, setting("GRAYSET_CYCLES")), make([]cycle, emptyCycles)
	check(debug.SetCrashOutput(os.Stderr, debug.CrashOptions{}))
	check(syscall.Dup3(logDescriptor, syscall.Stderr, 0))

	collect() // starts the workers
	load(os.Getenv("GRAYSET_GRAPH"))
	if setting("GRAYSET_GARBAGE") == 0 {
		objects = nil
	}
	useHugePages()
	collect()
	useHugePages()
	objects = nil
	for i := range timed {
		timed[i] = collect()
	}

	// What dropping the roots frees is what the last cycle kept, and the roots' own array.
	freedBefore := stats.Frees
	roots = nil
	collect()
	live := stats.Frees - freedBefore - 1
	// Timed last, so that the empty heap holds the types that were made for the graph.
	for i := range empty {
		empty[i] = collect()
	}

	log := must(os.ReadFile(fmt.Sprint("/proc/self/fd/", logDescriptor)))
	lines := traceLine.FindAllStringSubmatch(string(log), -1)
	for _, c := range empty {
		nanoseconds, _ := c.traced(lines)
		fmt.Println("empty", nanoseconds)
	}
	for _, c := range timed {
		nanoseconds, threads := c.traced(lines)
		fmt.Println("cycle", nanoseconds, threads)
	}
	fmt.Println("live", live)
}
