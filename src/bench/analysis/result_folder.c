#include "bench/analysis/result_folder.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/allocate.h"
#include "bench/analysis/csv_reader.h"

enum {
  NEWEST_FORMAT = 1,
  SEARCH_DEPTH = 4, /* history/run/shard/side */
};

bool result_file_exists(const char *folder, const char *name) {
  char path[PATH_MAX];
  return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX && access(path, F_OK) == 0;
}

const char *result_folder_fact(const ResultFolder *folder, const char *key) {
  for (size_t i = 0; i < folder->fact_count; i++)
    if (strcasecmp(folder->facts[i].key, key) == 0) return folder->facts[i].value;
  return "";
}

static bool add_fact(ResultFolder *folder, const char *key, const char *value, Error *error) {
  if (!array_reserve(&folder->facts, &folder->fact_capacity, folder->fact_count + 1,
                     sizeof(MachineFact), error))
    return false;
  MachineFact *fact = &folder->facts[folder->fact_count++];
  *fact = (MachineFact){allocate_text(error, "%s", key), allocate_text(error, "%s", value)};
  return fact->key && fact->value;
}

static bool read_facts(ResultFolder *folder, Error *error) {
  if (!result_file_exists(folder->path, "machine.csv")) return true;
  char *path = allocate_text(error, "%s/machine.csv", folder->path);
  CsvReader *reader = path ? csv_reader_open(path, "key", error) : nullptr;
  int key, value;
  bool found, ok = reader && csv_reader_require(reader, "key", &key, error) &&
                   csv_reader_require(reader, "value", &value, error);
  while (ok && (ok = csv_reader_next(reader, &found, error)) && found)
    ok = add_fact(folder, csv_reader_text(reader, key), csv_reader_text(reader, value), error);
  csv_reader_close(reader);
  free(path);
  return ok;
}

static bool interpret_facts(ResultFolder *folder, Error *error) {
  const char *format = result_folder_fact(folder, "format");
  if (strtod(format, nullptr) > NEWEST_FORMAT)
    return error_set(error, "%s/machine.csv: format %s is from a later release, which can read it",
                     folder->path, format);
  const char *shard = result_folder_fact(folder, "shard");
  if (!*shard) return true;
  char *end;
  folder->shard = strtoul(shard, &end, 10);
  if (*end == '/') folder->shard_count = strtoul(end + 1, &end, 10);
  if (*end || folder->shard < 1 || folder->shard > folder->shard_count)
    return error_set(error, "%s/machine.csv: shard '%.80s' is not I/N: was it taken for a date?",
                     folder->path, shard);
  return true;
}

static Side side_of(const char *real_path) {
  const char *name = strrchr(real_path, '/');
  if (!strcmp(name, "/base") && result_file_exists(real_path, "../new")) return SIDE_BASE;
  if (!strcmp(name, "/new") && result_file_exists(real_path, "../base")) return SIDE_NEW;
  return SIDE_NONE;
}

static bool add_folder(const char *path, ResultFolders *folders, Error *error) {
  char real_path[PATH_MAX];
  if (!realpath(path, real_path)) return error_set(error, "%s: %s", path, strerror(errno));
  for (size_t i = 0; i < folders->count; i++)
    if (strcmp(folders->items[i].real_path, real_path) == 0) return true;
  if (!array_reserve(&folders->items, &folders->capacity, folders->count + 1, sizeof(ResultFolder),
                     error))
    return false;
  ResultFolder *folder = &folders->items[folders->count++];
  *folder = (ResultFolder){allocate_text(error, "%s", path), allocate_text(error, "%s", real_path),
                           side_of(real_path)};
  return folder->path && folder->real_path && read_facts(folder, error) &&
         interpret_facts(folder, error);
}

static int may_be_folder(const struct dirent *entry) {
  return entry->d_name[0] != '.' && entry->d_type != DT_REG;
}

static bool search(const char *path, int depth, ResultFolders *folders, bool *found, Error *error) {
  if (result_file_exists(path, "throughput.csv")) {
    *found = true;
    return add_folder(path, folders, error);
  }
  if (depth == SEARCH_DEPTH) return true;
  struct dirent **entries;
  int count = scandir(path, &entries, may_be_folder, versionsort);
  if (count < 0)
    return (depth > 0 && (errno == ENOTDIR || errno == ENOENT)) ||
           error_set(error, "%s: %s", path, strerror(errno));
  const char *slash = path[strlen(path) - 1] == '/' ? "" : "/";
  bool ok = true;
  for (int i = 0; i < count; i++) {
    char *child = ok ? allocate_text(error, "%s%s%s", path, slash, entries[i]->d_name) : nullptr;
    ok = child && search(child, depth + 1, folders, found, error);
    free(child);
    free(entries[i]);
  }
  free(entries);
  return ok;
}

bool result_folders_find(const char *path, ResultFolders *folders, Error *error) {
  bool found = false;
  return search(path, 0, folders, &found, error) &&
         (found ||
          error_set(error, "%s: no throughput.csv in or under it: not a result folder", path));
}

void result_folders_free(ResultFolders *folders) {
  for (size_t i = 0; i < folders->count; i++) {
    ResultFolder *folder = &folders->items[i];
    for (size_t fact = 0; fact < folder->fact_count; fact++) {
      free(folder->facts[fact].key);
      free(folder->facts[fact].value);
    }
    free(folder->facts);
    free(folder->path);
    free(folder->real_path);
  }
  free(folders->items);
}

bool result_folders_interleaved(const ResultFolder *a, const ResultFolder *b) {
  if (a == b) return true;
  size_t parent = strrchr(a->real_path, '/') + 1 - a->real_path;
  return a->side && b->side && strncmp(a->real_path, b->real_path, parent) == 0 &&
         !strchr(b->real_path + parent, '/');
}
