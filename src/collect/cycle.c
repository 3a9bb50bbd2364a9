#include "collect/cycle.h"

#include "collect/pass.h"
#include "mark/steal/steal.h"
#include "mark/termination/termination.h"

/* Objects and slots between a marker's reports to the pacer: a few tens of microseconds. */
enum { REPORT_EVERY = 8192 };

void cycle_stop_allocating_black(Mutator *mutator) {
  heap_allocate_black(&mutator->agent.cache, false);
}

void cycle_prepare(Collector *collector) {
  marking_begin(collector->marking);
  for (unsigned i = 0; i < collector->marking->options.threads; i++)
    collector->markers[i].last_found = nullptr;
  for (unsigned i = 0; i < collector->mutator_count; i++) {
    worker_begin(&collector->mutators[i].guest);
    collector->mutators[i].agent.last_found = nullptr;
  }
}

static void scan_stack(Agent *agent, Mutator *mutator) {
  const ProgramState *state = &mutator->state;
  for (size_t i = 0; i < state->depth; i++)
    if (state->stack[i]) prefetch_mark(agent->heap, state->stack[i]);
  for (size_t i = 0; i < state->depth; i++) agent_shade(agent, state->stack[i]);
  mutator->stack_scanned = true;
}

static void scan_roots(Collector *collector) {
  const Barrier *barrier = collector->barrier;
  const Heap *heap = collector->heap;
  Agent *agent = &collector->markers[0];
  for (Slot *root = heap->roots; root < heap->roots + heap->root_count; root++)
    agent_shade(agent, barrier->read_slot ? barrier->read_slot(agent->worker, root) : *root);
  if (barrier->stacks != STACKS_AT_HANDSHAKE)
    for (unsigned i = 0; i < collector->mutator_count; i++)
      scan_stack(agent, &collector->mutators[i]);
  agent_publish(agent);
}

void cycle_start(Collector *collector) {
  if (collector->good_colour) collector_set_colour(collector, collector->good_colour ^ COLOURS);
  for (unsigned i = 0; i < collector->mutator_count; i++) {
    Mutator *mutator = &collector->mutators[i];
    mutator->marking = true;
    mutator->stack_scanned = false;
    heap_allocate_black(&mutator->agent.cache, true);
  }
  pacer_plan_marking(&collector->pacer);
  scan_roots(collector);
}

size_t cycle_drain(Worker *worker, size_t budget) {
  Collector *collector = collector_of(worker);
  size_t work = collector->tracer->drain(worker, budget, collector->barrier);
  schedule_credit(&collector->pacer.marking, work);
  return work;
}

static void mark_until_idle(void *context, unsigned member) {
  Collector *collector = context;
  Worker *worker = &collector->marking->workers[member];
  while (steal_or_terminate(worker, collector->tracer->steal_most)) {
    worker_turn_to(worker, ACTIVITY_BUSY, nullptr);
    while (deque_size(&worker->deque) > 0) cycle_drain(worker, REPORT_EVERY);
  }
}

void cycle_mark(Collector *collector) {
  if (!marking_has_work(collector->marking)) return;
  termination_reset(collector->marking);
  team_run(collector->marking->team, mark_until_idle, collector);
}

void cycle_handshake(Mutator *mutator) {
  const Barrier *barrier = mutator->agent.collector->barrier;
  if (barrier->flush) barrier->flush(mutator);
  if (!mutator->stack_scanned) scan_stack(&mutator->agent, mutator);
  agent_publish(&mutator->agent);
}

void cycle_remark(Collector *collector) {
  for (unsigned i = 0; i < collector->mutator_count; i++) cycle_handshake(&collector->mutators[i]);
  if (collector->barrier->stacks == STACKS_AT_START_AND_END) scan_roots(collector);
  if (!collector->barrier->rescan) return;
  pass_open(collector, PASS_RESCAN);
  pass_run(collector);
}

void cycle_end(Collector *collector) {
  for (unsigned i = 0; i < collector->mutator_count; i++) collector->mutators[i].marking = false;
}
