/* Result folders on disk: finding them under a path, and the facts in their machine.csv. */
#pragma once

#include "base/common.h"
#include "base/error.h"

typedef struct {
  char *key, *value;
} MachineFact;

typedef enum { SIDE_NONE, SIDE_BASE, SIDE_NEW } Side;

typedef struct {
  char *path;                  /* as the user would type it */
  char *real_path;             /* without links or dots */
  Side side;                   /* of a run with --against */
  unsigned shard, shard_count; /* 0 for a whole run */
  MachineFact *facts;
  size_t fact_count, fact_capacity;
} ResultFolder;

typedef struct {
  ResultFolder *items;
  size_t count, capacity;
} ResultFolders;

/* Appends the result folder at `path`, or else all that lie under it, less those already listed.
 * It is an error if there is none. */
bool result_folders_find(const char *path, ResultFolders *folders, Error *error);
void result_folders_free(ResultFolders *folders);

/* Empty if the folder does not record it. */
const char *result_folder_fact(const ResultFolder *folder, const char *key);

/* Whether one run took turns between the cases of the two: they are one folder, or its sides. */
bool result_folders_interleaved(const ResultFolder *a, const ResultFolder *b);

/* Whether the folder has this file. */
bool result_file_exists(const char *folder, const char *name);
