/* Cases and invocations, with a made-up mode in place of the real table's other rows. */
#include "bench/invoke.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/fields.h"
#include "bench/options.h"
#include "bench/product.h"
#include "bench/rows.h"
#include "support/test.h"

enum { BEHAVE, CRASH, HANG, MISMARK, FAIL, SAY_NOTHING };

static Parameter conduct = {"conduct", "what the invocation does", BEHAVE, 0, SAY_NOTHING, true};
static Parameter pace = {"pace", "the time that it reports", 2.5, 0, 100};

static bool toy_accepts(const Invocation *invocation, Error *error) {
  return invocation->mark.marker->uses || error_set(error, "toy needs a parallel marker");
}

static bool toy_run(const Invocation *invocation, Recorder *recorder, Error *error) {
  Sample sample = sample_blank(SAMPLE_CYCLE);
  sample.cycle.cycle = invocation->seed;
  sample.cycle.mark_ns = (uint64_t)(pace.value * 10);
  sample.cycle.status = conduct.value == MISMARK ? STATUS_WRONG : STATUS_OK;
  if (conduct.value != SAY_NOTHING) recorder->record(recorder, &sample);
  if (conduct.value == CRASH) abort();
  if (conduct.value == HANG) pause();
  return conduct.value != FAIL || error_set(error, "no room");
}

static const Mode toy_mode = {{"toy", "for tests", (Parameter *const[]){&conduct, &pace, nullptr}},
                              .has_mutators = true,
                              .default_cycles = 7,
                              .accepts = toy_accepts,
                              .run = toy_run};

const ChoiceTable modes = {"mode",
                           (const Choice *const[]){&stw_mode.choice, &toy_mode.choice, nullptr}};

static unsigned notices;
static void count_notice(const char *, ...) { notices++; }

/* `typed` is "key=value key=value ...". The machine has six CPUs. */
static bool expand(const char *typed, CaseList *cases, Error *error) {
  static Source source = {.name = "heap"};
  Settings settings = {};
  char copy[256];
  snprintf(copy, sizeof copy, "%s", typed);
  for (char *rest = copy, *value; (value = strsep(&rest, " "));) {
    const char *key = strsep(&value, "=");
    assert_succeeds(option_set(&settings, key, value, key, error), error);
  }
  Topology *topology = topology_synthetic("core:6 pu:1", error);
  assert_succeeds(topology, error);
  *cases = (CaseList){};
  notices = 0;
  bool expanded =
      product_expand(&settings, topology, &(OwnPeers){}, &(Observer){count_notice}, cases, error);
  for (size_t i = 0; i < cases->count; i++) {
    cases->items[i].source = &source;
    assert_succeeds(case_name(&cases->items[i], error), error);
  }
  topology_free(topology);
  settings_free(&settings);
  return expanded;
}

static void assert_column(const char *typed, LeadingColumn column, const char *expected) {
  Error error;
  CaseList cases;
  char found[256] = "";
  assert_succeeds(expand(typed, &cases, &error), &error);
  for (size_t i = 0; i < cases.count; i++)
    snprintf(found + strlen(found), sizeof found - strlen(found), "[%s]",
             case_column(&cases.items[i], column, &(Quantity){}));
  assert_string_equal(found, expected);
  case_list_free(&cases);
}

static void assert_refused(const char *typed, const char *cause) {
  Error error;
  CaseList cases;
  assert_fails_with(expand(typed, &cases, &error), &error, cause);
  case_list_free(&cases);
}

TEST(default_threads_double_up_to_the_cpus_and_include_them_all) {
  assert_column("marker=chase-lev", COLUMN_THREADS, "[1][2][4][6]");
  assert_column("marker=chase-lev threads=5..all", COLUMN_THREADS, "[5][6]");
}

TEST(a_mode_decides_which_axes_apply) {
  const char *typed = "marker=chase-lev mode=stw,toy threads=1,2 barrier=none,satb mutators=3";
  assert_column(typed, COLUMN_BARRIER, "[][][none][satb]");
  assert_column(typed, COLUMN_THREADS, "[1][2][][]");
  assert_column(typed, COLUMN_MUTATORS, "[][][3][3]");
}

TEST(a_parameter_multiplies_only_its_own_row_and_shows_unless_it_is_the_default) {
  assert_column("marker=chase-lev threads=1 mode=stw,toy pace=2.5,50% conduct=0..1",
                COLUMN_PARAMETERS, "[][][pace=0.5][conduct=1][conduct=1;pace=0.5]");
  assert_refused("conduct=1.5", "conduct: '1.5' is not a whole number");
  assert_refused("pace=101", "from 0 to 100");
}

TEST(a_senseless_combination_is_left_out_only_if_its_values_run_elsewhere) {
  assert_column("marker=chase-lev,serial threads=1 mode=stw,toy", COLUMN_MODE, "[stw][stw][toy]");
  assert_int_equal(notices, 1);
  assert_refused("marker=chase-lev,serial mode=toy", "toy needs a parallel marker");
  assert_refused("marker=boehm mode=stw,toy", "stw mode only");
}

static Outcome invoke(const char *typed) {
  Error error;
  CaseList cases;
  Outcome outcome;
  assert_succeeds(expand(typed, &cases, &error), &error);
  assert_succeeds(invoke_forked(&(Request){cases.items, 3}, &outcome, &error), &error);
  case_list_free(&cases);
  return outcome;
}

TEST(a_parameter_is_set_in_the_invocation_alone) {
  Outcome outcome = invoke("mode=toy marker=chase-lev pace=4");
  assert_int_equal(outcome.count, 1);
  assert_int_equal(outcome.samples[0].cycle.mark_ns, 40);
  assert_int_equal(outcome.samples[0].cycle.cycle, 3);
  assert_true(outcome.samples[0].cycle.cpu_ns == UNMEASURED);
  assert_true(pace.value == 2.5);
  outcome_free(&outcome);
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
  return remove(path);
}

/* How the row in throughput.csv ends, had the host given and withheld this much. */
static void assert_row_ends(HostTime host, const char *ending) {
  char path[] = "/tmp/grayset-rows-XXXXXX", file[64], row[1024] = "";
  Error error;
  CaseList cases;
  Outcome outcome = invoke("mode=toy marker=chase-lev");
  assert_true(outcome.host.measured);
  outcome.host = host;
  assert_succeeds(expand("mode=toy marker=chase-lev", &cases, &error), &error);
  assert_non_null(mkdtemp(path));
  Folder *folder = folder_open(path, false, &error);
  assert_succeeds(folder, &error);
  rows_put_invocation(folder, cases.items, 1, &outcome, &(TopologyFacts){.usable_cpus = 6});
  assert_succeeds(folder_commit(folder, (Receipt){}, &error), &error);
  folder_close(folder);
  snprintf(file, sizeof file, "%s/throughput.csv", path);
  FILE *written = fopen(file, "re");
  assert_non_null(fgets(row, sizeof row, written));
  fclose(written);
  assert_string_equal(row + strlen(row) - strlen(ending), ending);
  assert_int_equal(nftw(path, remove_entry, 1, FTW_DEPTH), 0);
  case_list_free(&cases);
  outcome_free(&outcome);
}

TEST(a_row_says_what_the_host_withheld) {
  assert_row_ends((HostTime){true, 900'000'000, 100'000'000}, ",100000000,host-busy,\r\n");
  assert_row_ends((HostTime){true, 900'000'000, 20'000'000}, ",20000000,,\r\n");
  assert_row_ends((HostTime){}, ",,,\r\n");
}

static void assert_ends(int behaviour, Status status, size_t samples, const char *cause) {
  char typed[80];
  snprintf(typed, sizeof typed, "mode=toy marker=chase-lev conduct=%d timeout=%s", behaviour,
           behaviour == HANG ? "50ms" : "1m");
  Outcome outcome = invoke(typed);
  assert_int_equal(outcome_worst_status(&outcome), status);
  assert_int_equal(outcome.count, samples);
  assert_non_null(strstr(outcome_explain(&outcome), cause));
  outcome_free(&outcome);
}

TEST(each_way_to_fail_has_its_status_and_only_wrong_marks_keep_their_samples) {
  assert_ends(CRASH, STATUS_CRASHED, 0, "signal 6");
  assert_ends(HANG, STATUS_TIMEOUT, 0, "still running after 50");
  assert_ends(MISMARK, STATUS_WRONG, 1, "differ from the reference");
  assert_ends(FAIL, STATUS_CRASHED, 0, "no room");
  assert_ends(SAY_NOTHING, STATUS_CRASHED, 0, "without a timed cycle");
}

TEST(another_release_may_send_more_or_fewer_fields) {
  char bytes[] = "sample=novel\0cycle=9\0sample=cycle\0mark_ns=12\0novel=1\0end=ok\0detail=\0";
  Error error;
  Outcome outcome = {};
  bool complete;
  assert_succeeds(outcome_parse(bytes, sizeof bytes - 1, &outcome, &complete, &error), &error);
  assert_true(complete);
  assert_int_equal(outcome.count, 1);
  assert_int_equal(outcome.samples[0].cycle.mark_ns, 12);
  assert_true(outcome.samples[0].cycle.cycle == UNMEASURED);
  outcome_free(&outcome);
}

/* A member that was added to a sample but not to its table would never reach a result file. */
TEST(the_fields_cover_every_member_of_a_sample) {
  const size_t sizes[] = {sizeof(CycleSample) - sizeof(uint64_t), /* `objects` is the case's */
                          sizeof(PauseSample),
                          sizeof(WorkerSample),
                          sizeof(MutatorSample),
                          sizeof(SpanSample),
                          sizeof(CounterSample),
                          sizeof(FactSample)};
  for (SampleKind kind = 0; kind <= SAMPLE_FACT; kind++) {
    size_t covered = 0;
    for (const Field *field = sample_formats[kind].fields; field->name; field++)
      covered += roundup(field->bytes, sizeof(uint64_t));
    assert_int_equal(covered, sizes[kind]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(default_threads_double_up_to_the_cpus_and_include_them_all),
      cmocka_unit_test(a_mode_decides_which_axes_apply),
      cmocka_unit_test(a_parameter_multiplies_only_its_own_row_and_shows_unless_it_is_the_default),
      cmocka_unit_test(a_senseless_combination_is_left_out_only_if_its_values_run_elsewhere),
      cmocka_unit_test(a_parameter_is_set_in_the_invocation_alone),
      cmocka_unit_test(a_row_says_what_the_host_withheld),
      cmocka_unit_test(each_way_to_fail_has_its_status_and_only_wrong_marks_keep_their_samples),
      cmocka_unit_test(another_release_may_send_more_or_fewer_fields),
      cmocka_unit_test(the_fields_cover_every_member_of_a_sample),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
