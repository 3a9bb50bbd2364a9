#include "bench/facts.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <zlib.h>

#include "base/allocate.h"
#include "bench/analysis/csv_reader.h"
#include "bench/analysis/csv_writer.h"

typedef struct {
  Settings *facts;
  Error *error;
  bool failed;
} Gatherer;

__attribute__((format(printf, 3, 4))) static void add(Gatherer *gatherer, const char *key,
                                                      const char *format, ...) {
  char *value;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&value, format, arguments);
  va_end(arguments);
  if (length < 0 ? !error_set(gatherer->error, "out of memory")
                 : !settings_add(gatherer->facts, key, value, "", gatherer->error))
    gatherer->failed = true;
  if (length >= 0) free(value);
}

static uLong hash_text(uLong hash, const char *text) {
  return text ? crc32_z(hash, (const Bytef *)text, strlen(text) + 1) : hash;
}

/* Of all that decides what a sample means. The number of invocations does not. */
static uLong hash_plan(const Plan *plan) {
  uLong hash = plan->options.trace;
  for (size_t i = 0; i < plan->cases.count; i++) {
    const Case *item = &plan->cases.items[i];
    const Peer *peer = case_peer(item);
    char figures[96];
    snprintf(figures, sizeof figures, "%u %" PRIu64 " %.0f %.0f", item->cycles, item->objects,
             item->object_bytes, item->source->is_file ? item->graph_bytes : 0);
    hash = hash_text(hash_text(hash, item->key), figures);
    hash = hash_text(hash_text(hash, item->source->roots), peer ? peer->command : nullptr);
  }
  return hash;
}

static void add_machine(Gatherer *gatherer, const TopologyFacts *machine) {
  struct utsname system;
  add(gatherer, "cpu", "%s", machine->model);
  add(gatherer, "topology", "packages=%u nodes=%u cores=%u cpus=%u", machine->packages,
      machine->nodes, machine->cores, machine->cpus);
  add(gatherer, "cache_bytes", "%" PRIu64, machine->cache_bytes);
  if (machine->quota > 0)
    add(gatherer, "quota", "%g", machine->quota);
  else
    add(gatherer, "quota", "none");
  add(gatherer, "usable_cpus", "%u", machine->usable_cpus);
  if (uname(&system) == 0)
    add(gatherer, "kernel", "%s %s %s", system.sysname, system.release, system.machine);
}

bool facts_gather(const Plan *plan, const Topology *topology, const char *command,
                  const Settings *build, Settings *facts, Error *error) {
  Gatherer gatherer = {facts, error};
  char started[32];
  strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime(&(time_t){time(nullptr)}));
  add(&gatherer, "format", "1");
  add(&gatherer, "command", "%s", command);
  add(&gatherer, "started", "%s", started);
  for (size_t i = 0; i < build->count; i++)
    add(&gatherer, build->items[i].key, "%s", build->items[i].value);
  add_machine(&gatherer, topology_facts(topology));
  add(&gatherer, "plan", "crc32:%08lx", hash_plan(plan));
  if (plan->options.shards)
    add(&gatherer, "shard", "%u/%u", plan->options.shard, plan->options.shards);
  if (*plan->baseline.text) add(&gatherer, "baseline", "%s", plan->baseline.text);
  return !gatherer.failed;
}

static void put_fact(Folder *folder, const char *key, const char *value) {
  CsvWriter writer = {folder_stream(folder, FILE_MACHINE)};
  csv_put_text(&writer, key);
  csv_put_text(&writer, value);
  csv_end_row(&writer);
}

void facts_put_all(Folder *folder, const Settings *facts) {
  put_fact(folder, "key", "value");
  for (size_t i = 0; i < facts->count; i++)
    put_fact(folder, facts->items[i].key, facts->items[i].value);
}

static bool read_facts(const Folder *folder, Settings *facts, Error *error) {
  char *path = allocate_text(error, "%s/machine.csv", folder_path(folder));
  CsvReader *reader = path ? csv_reader_open(path, "key", error) : nullptr;
  int key, value;
  bool found, read = reader && csv_reader_require(reader, "key", &key, error) &&
                     csv_reader_require(reader, "value", &value, error);
  while (read && (read = csv_reader_next(reader, &found, error)) && found)
    read = settings_add(facts, csv_reader_text(reader, key), csv_reader_text(reader, value), "",
                        error);
  if (reader) csv_reader_close(reader);
  free(path);
  return read;
}

static const char *value_of(const Settings *facts, const char *key) {
  const Setting *fact = settings_find(facts, key);
  return fact ? fact->value : "";
}

static bool check_same_run(const Settings *earlier, const Settings *now, Error *error) {
  static const char *const keys[] = {"version",  "commit", "compiler", "compiler_flags", "cpu",
                                     "topology", "quota",  "shard",    "baseline"};
  for (size_t i = 0; i < COUNT_OF(keys); i++)
    if (strcmp(value_of(earlier, keys[i]), value_of(now, keys[i])) != 0)
      return error_set(error, "its %s was '%s', and now is '%s'", keys[i],
                       value_of(earlier, keys[i]), value_of(now, keys[i]));
  return strcmp(value_of(earlier, "plan"), value_of(now, "plan")) == 0 ||
         error_set(error, "it has other cases or settings; add --resume to its command: %s",
                   value_of(earlier, "command"));
}

bool facts_resume(const Folder *folder, Settings *facts, Error *error) {
  Settings earlier = {};
  bool same = read_facts(folder, &earlier, error) && check_same_run(&earlier, facts, error);
  settings_free(facts);
  *facts = earlier;
  return same || error_context(error, "cannot resume %s", folder_path(folder));
}

static bool is_known(const Settings *facts, const FactSample *fact) {
  for (size_t i = 0; i < facts->count; i++)
    if (strcmp(facts->items[i].key, fact->key) == 0 &&
        strcmp(facts->items[i].value, fact->value) == 0)
      return true;
  return false;
}

bool facts_put_new(Folder *folder, const Outcome *outcome, Settings *facts, Error *error) {
  for (size_t i = 0; i < outcome->count; i++) {
    const FactSample *fact = &outcome->samples[i].fact;
    if (outcome->samples[i].kind != SAMPLE_FACT || is_known(facts, fact)) continue;
    if (!settings_add(facts, fact->key, fact->value, "", error)) return false;
    put_fact(folder, fact->key, fact->value);
  }
  return true;
}
