/* Builds the graph from OCaml blocks, for peer.ml. They go straight to the major heap, in index
 * order: promotion from the minor heap would reorder them along their references. */
#if __has_include(<caml/mlvalues.h>) /* only ocamlopt knows where these are; linters do not */
#define CAML_INTERNALS
#include <caml/alloc.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <caml/shared_heap.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/param.h>

#include "program.h"

/* The fields of the holder, which peer.ml keeps alive. */
enum { ROOTS, ALL_OBJECTS };

static GraphFile graph;
static value *objects; /* unseen by the collector, which moves nothing unless asked to compact */

/* No collection runs until control is back in OCaml. */
static value allocate_scanned(size_t fields, tag_t tag) {
  value block = caml_alloc_shr(MAX(fields, 1), tag);
  for (size_t field = 0; field < Wosize_val(block); field++) Field(block, field) = Val_unit;
  return block;
}

/* Slots are a block's last fields. A closure is the one kind of block that can hold data which the
 * collector skips, before its environment. */
static value allocate_object(size_t fields, size_t slots) {
  if (slots == 0) return caml_alloc_shr(MAX(fields, 1), Abstract_tag);
  if (fields - slots < LONG_PADDING_WORDS) return allocate_scanned(fields, 0);
  value block = allocate_scanned(fields, Closure_tag);
  Closinfo_val(block) = Make_closinfo(0, fields - slots);
  return block;
}

value peer_load(value holder) {
  /* The mark stack comes from malloc and shrinks after each cycle: keep its pages in place. */
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  graph = program_graph();
  objects = calloc(graph.objects + 1, sizeof *objects);
  if (!objects) program_fail("out of memory");
  for (uint64_t i = 0; i < graph.objects; i++)
    objects[i] = allocate_object(program_object_words(&graph, i) - 1, graph.slot_count[i]);
  const uint32_t *target = graph.target;
  for (uint64_t i = 0; i < graph.objects; i++) {
    size_t fields = Wosize_val(objects[i]);
    for (size_t field = fields - graph.slot_count[i]; field < fields; field++, target++)
      if (*target != NULL_TARGET) Field(objects[i], field) = objects[*target];
  }

  value roots = allocate_scanned(graph.roots, 0);
  for (uint64_t i = 0; i < graph.roots; i++) Field(roots, i) = objects[graph.root[i]];
  caml_modify(&Field(holder, ROOTS), roots);
  if (program_setting("GRAYSET_GARBAGE")) {
    value all = allocate_scanned(graph.objects, 0);
    for (uint64_t i = 0; i < graph.objects; i++) Field(all, i) = objects[i];
    caml_modify(&Field(holder, ALL_OBJECTS), all);
  }
  return Val_unit;
}

/* A cycle begins as the last one ends, so the write barrier would keep the garbage for one more.
 * The holder is gray and not yet scanned, and a plain store takes effect at once. */
value peer_release_garbage(value holder) {
  Field(holder, ALL_OBJECTS) = Val_unit;
  return Val_unit;
}

value peer_use_huge_pages(value unit) {
  program_use_huge_pages();
  return unit;
}

/* Right after a cycle, the colours have rotated: what it marked is unmarked, and the rest is
 * garbage that has yet to be swept. */
value peer_count_survivors(value unit) {
  (void)unit;
  uint64_t count = 0;
  for (uint64_t i = 0; i < graph.objects; i++) count += is_unmarked(objects[i]);
  return Val_long(count);
}
#endif
