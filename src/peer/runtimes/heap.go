// Builds the graph from Go objects.

package main

import (
	"os"
	"reflect"
	"syscall"
	"unsafe"
)

const (
	nullTarget = 0xFFFFFFFF
	wordBytes  = 8
	// Go packs smaller objects without pointers into shared blocks, which are marked as one.
	smallestLeafWords = 2
)

// Globals, so that the collector sees them until they are set to nil, and no longer.
var objects, roots []unsafe.Pointer

type shape struct{ words, slots int }

// A type whose slots come first: the collector does not scan what follows the last pointer.
func (s shape) structType() reflect.Type {
	return reflect.StructOf([]reflect.StructField{
		{Name: "Slots", Type: reflect.ArrayOf(s.slots, reflect.TypeOf(unsafe.Pointer(nil)))},
		{Name: "Data", Type: reflect.ArrayOf(s.words-s.slots, reflect.TypeOf(uint64(0)))},
	})
}

func allocate(size, slotCount []uint32) {
	types := map[shape]reflect.Type{}
	var last shape
	var lastType reflect.Type
	objects = make([]unsafe.Pointer, len(size))
	for i := range objects {
		slots := int(slotCount[i])
		next := shape{max((int(size[i])+wordBytes-1)/wordBytes, slots+1), slots}
		if slots == 0 {
			objects[i] = unsafe.Pointer(&make([]uint64, max(next.words, smallestLeafWords))[0])
			continue
		}
		if next != last {
			if types[next] == nil {
				types[next] = next.structType()
			}
			last, lastType = next, types[next]
		}
		objects[i] = reflect.New(lastType).UnsafePointer()
	}
}

func load(path string) {
	file := must(os.Open(path))
	bytes := must(syscall.Mmap(int(file.Fd()), 0, int(must(file.Stat()).Size()), syscall.PROT_READ,
		syscall.MAP_SHARED))
	check(file.Close())
	header := (*[4]uint64)(unsafe.Pointer(&bytes[0]))
	count, slots := header[1], header[2]
	numbers := unsafe.Slice((*uint32)(unsafe.Pointer(header)), len(bytes)/4)[8:]
	slotCount, target, root := numbers[count:2*count], numbers[2*count:], numbers[2*count+slots:]

	allocate(numbers[:count], slotCount)
	for i, object := range objects {
		fields := unsafe.Slice((*unsafe.Pointer)(object), slotCount[i])
		for slot := range fields {
			if target[slot] != nullTarget {
				fields[slot] = objects[target[slot]]
			}
		}
		target = target[len(fields):]
	}
	// The spare entry makes this one allocation even when there are no roots.
	roots = make([]unsafe.Pointer, len(root)+1)
	for i, object := range root {
		roots[i] = objects[object]
	}
	check(syscall.Munmap(bytes))
}
