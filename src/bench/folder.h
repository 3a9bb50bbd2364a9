/* A result folder's raw files, which grow by whole invocations.
 *
 * Each commit first notes in a journal the sizes that the files will have, and then appends to
 * them, throughput.csv last. Whenever the writer is killed, then, only the journal's last entry can
 * be unfinished, and the sizes show whether it is. A lock on the journal keeps other runs out. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "collect/sample.h"

/* In the order of writing. */
typedef enum {
  FILE_MACHINE,
  FILE_CASES,
  FILE_TRACE,
  FILE_COUNTERS,
  FILE_MUTATORS,
  FILE_WORKERS,
  FILE_PAUSES,
  FILE_THROUGHPUT,
  RESULT_FILES,
} ResultFile;

constexpr uint32_t NO_CASE = UINT32_MAX;

/* What a resumed run needs to know of a finished commit. */
typedef struct {
  uint32_t case_index; /* NO_CASE for the headers */
  Status status;
  double figure;
} Receipt;

typedef struct Folder Folder;

/* Makes the folder and its parents. Unless `resume`, it must be new or empty. */
Folder *folder_open(const char *path, bool resume, Error *error);
void folder_close(Folder *folder);

const char *folder_path(const Folder *folder);

/* Finished commits, in this run or before. A receipt can be read for each one from before. */
size_t folder_commits(const Folder *folder);
Receipt folder_earlier_receipt(const Folder *folder, size_t index);

/* What is printed here reaches the file with the next commit. */
FILE *folder_stream(Folder *folder, ResultFile file);

/* All or nothing: after a failure, such as a full disk, the files are as they were. */
bool folder_commit(Folder *folder, Receipt receipt, Error *error);

/* Makes the folder and its parents, and refuses one that holds anything unless `resume`. */
bool folder_make(const char *path, bool resume, Error *error);

/* Makes a folder under results/ that is named for the time. The caller frees its path. */
char *folder_make_dated(Error *error);
