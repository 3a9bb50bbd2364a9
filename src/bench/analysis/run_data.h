/* One run's raw rows, from its folder or its shards' folders, gathered by case. Every cell is a
 * double: NAN where it was empty, and a word's place in its enum. */
#pragma once

#include "bench/analysis/result_folder.h"
#include "collect/sample.h"

/* The columns that tell cases apart. Those before KEY_MARKER describe the heap's graph. */
typedef enum {
  KEY_WORKLOAD,
  KEY_OBJECTS,
  KEY_SEED,
  KEY_LAYOUT,
  KEY_COPIES,
  KEY_MARKER,
  KEY_THREADS,
  KEY_TERMINATION,
  KEY_STEAL,
  KEY_PREFETCH,
  KEY_PIN,
  KEY_NUMA,
  KEY_PAGES,
  KEY_ALLOCATOR,
  KEY_MODE,
  KEY_BARRIER,
  KEY_MUTATOR,
  KEY_MUTATORS,
  KEY_PARAMETERS,
  KEY_COUNT,
} Key;

extern const char *const *const key_names;

/* Every row starts with its invocation and its place in it, by which the rows are sorted. */
typedef struct {
  double invocation, cycle, status, mark_ns, cpu_ns, termination_ns, threads_used;
  double live_objects, live_bytes, lost_objects, floating_objects, heap_bytes;
} CycleRow;

typedef struct {
  double invocation, cycle, kind, mutator, duration_ns;
  double start_ns; /* NAN if a spreadsheet has rounded it */
} PauseRow;

typedef struct {
  double invocation, phase, loads, stores, slow_paths;
  double wall_ns, cpu_ns, baseline_ns, collector_cpu_ns;
} MutatorRow;

typedef struct {
  double invocation, worker, busy_ns, stealing_ns, idle_ns;
} WorkerRow;

typedef enum { ROWS_CYCLES, ROWS_PAUSES, ROWS_MUTATORS, ROWS_WORKERS, ROW_KINDS } RowKind;

typedef struct {
  void *items;
  size_t count, capacity;
} Rows;

typedef struct CaseData {
  size_t index; /* in the run */
  char *name;   /* the `case` column */
  char *keys[KEY_COUNT];
  const ResultFolder *folder; /* nullptr if the case was planned and has not run */
  Status status;              /* the worst of its cycles */
  char *flags, *detail;       /* either may be nullptr */
  Rows rows[ROW_KINDS];       /* only those of finished invocations */
  struct CaseData *first_of_graph, *next_of_graph; /* the cases that mark the same graph */
  unsigned swept_keys; /* a bit for each in which its graph differs from its workload's first */
} CaseData;

typedef struct {
  const ResultFolder **folders;
  size_t folder_count, folder_capacity;
  CaseData **cases; /* in the order of the plan */
  size_t case_count, case_capacity;
  void *by_name; /* a tsearch tree */
} RunData;

/* Adds a folder, which must outlive the run, to a run that starts as all zeros. */
bool run_data_add_folder(RunData *run, const ResultFolder *folder, Error *error);

/* Reads the folders' rows, up to and including the kind `last`. */
bool run_data_load(RunData *run, RowKind last, Error *error);
void run_data_free(RunData *run);

const CaseData *run_data_find(const RunData *run, const char *name);

/* The first shard of the run that is not among its folders, or 0. */
unsigned run_data_absent_shard(const RunData *run);

/* Whether the case ran and its times count. */
bool case_data_is_timed(const CaseData *data);
bool case_data_is_peer(const CaseData *data);
bool case_data_has_mutators(const CaseData *data);
unsigned case_data_threads(const CaseData *data);

/* The status's word, or "missing" for a case that has not run. */
const char *case_data_status(const CaseData *data);
