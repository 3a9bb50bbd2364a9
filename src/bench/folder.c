#include "bench/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

#include "base/allocate.h"
#include "bench/signals.h"
#include "bench/text.h"

static const char *const file_names[RESULT_FILES] = {"machine.csv",  "cases.csv",     "trace.json",
                                                     "counters.csv", "mutators.csv",  "workers.csv",
                                                     "pauses.csv",   "throughput.csv"};
static const char journal_name[] = ".journal";

enum { APPENDING = O_RDWR | O_APPEND | O_CLOEXEC };

/* Follows the committed part of trace.json while no run is writing. Perfetto can do without it. */
static const char trace_ending[] = "\n]\n";

typedef struct {
  Receipt receipt;
  off_t sizes[RESULT_FILES];
  uint32_t checksums[RESULT_FILES];
} Entry;

struct Folder {
  char *path;
  int directory, journal, files[RESULT_FILES];
  bool recovered; /* the files are as the last finished entry says */
  Entry *earlier, last;
  size_t commits;
  Text pending[RESULT_FILES];
};

const char *folder_path(const Folder *folder) { return folder->path; }
size_t folder_commits(const Folder *folder) { return folder->commits; }
FILE *folder_stream(Folder *folder, ResultFile file) { return folder->pending[file].stream; }

Receipt folder_earlier_receipt(const Folder *folder, size_t index) {
  return folder->earlier[index].receipt;
}

static bool fail(const Folder *folder, const char *name, Error *error) {
  return error_set(error, "%s/%s: %s", folder->path, name, strerror(errno));
}

static bool make_with_parents(const char *path, Error *error) {
  char parent[PATH_MAX];
  for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
    snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
    mkdir(parent, 0777); /* a failure shows in the last step */
  }
  return mkdir(path, 0777) == 0 || errno == EEXIST ||
         error_set(error, "cannot make the folder %s: %s", path, strerror(errno));
}

static bool refuse_occupied(const char *path, Error *error) {
  return error_set(error,
                   "%s is not empty, and a run never overwrites; choose another --out, or continue "
                   "an interrupted run with --resume",
                   path);
}

bool folder_make(const char *path, bool resume, Error *error) {
  if (!make_with_parents(path, error)) return false;
  DIR *directory = opendir(path);
  if (!directory) return error_set(error, "%s: %s", path, strerror(errno));
  bool occupied = false;
  for (const struct dirent *entry; !occupied && (entry = readdir(directory));)
    occupied = strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
  closedir(directory);
  return resume || !occupied || refuse_occupied(path, error);
}

char *folder_make_dated(Error *error) {
  char stem[64], path[96];
  strftime(stem, sizeof stem, "results/%Y%m%d-%H%M%S", gmtime(&(time_t){time(nullptr)}));
  if (!make_with_parents("results", error)) return nullptr;
  snprintf(path, sizeof path, "%s", stem);
  for (unsigned attempt = 2; mkdir(path, 0777) != 0; attempt++) {
    if (errno != EEXIST) {
      error_set(error, "cannot make the folder %s: %s; see --out", path, strerror(errno));
      return nullptr;
    }
    snprintf(path, sizeof path, "%s-%u", stem, attempt);
  }
  return allocate_text(error, "%s", path);
}

/* The lock is a POSIX one, which children do not inherit and network file systems honour. */
static bool lock_journal(Folder *folder, bool resume, Error *error) {
  folder->directory = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

  folder->journal = openat(folder->directory, journal_name, APPENDING);
  bool existed = folder->journal >= 0;
  if (!existed) {
    if (errno != ENOENT) return fail(folder, journal_name, error);
    if (!folder_make(folder->path, false, error))
      return resume ? error_set(error, "%s holds no run that can be resumed", folder->path) : false;
    folder->journal = openat(folder->directory, journal_name, APPENDING | O_CREAT | O_EXCL, 0666);
  }
  if (folder->journal < 0 || fcntl(folder->journal, F_SETLK, &(struct flock){F_WRLCK}) != 0)
    return errno == EEXIST || errno == EAGAIN || (errno == EACCES && folder->journal >= 0)
               ? error_set(error, "another run is writing to %s", folder->path)
               : fail(folder, journal_name, error);
  return resume || !existed || refuse_occupied(folder->path, error);
}

static bool roll_back(const Folder *folder) {
  for (ResultFile file = RESULT_FILES; file-- > 0;)
    if (folder->files[file] >= 0 && ftruncate(folder->files[file], folder->last.sizes[file]) != 0)
      return false;
  return ftruncate(folder->journal, (off_t)(folder->commits * sizeof(Entry))) == 0;
}

static off_t size_of(int descriptor) { return descriptor < 0 ? 0 : lseek(descriptor, 0, SEEK_END); }

static bool has_checksum(int descriptor, off_t size, uint32_t expected) {
  Bytef block[1 << 16];
  uLong checksum = 0;
  for (off_t done = 0; done < size;) {
    ssize_t count = pread(descriptor, block, MIN(sizeof block, (size_t)(size - done)), done);
    if (count <= 0) return false;
    checksum = crc32_z(checksum, block, (size_t)count);
    done += count;
  }
  return checksum == expected;
}

/* Cutting back a file that someone has edited, or saved from a spreadsheet, would ruin it. */
static bool check_unchanged(const Folder *folder, const Entry *newest, Error *error) {
  for (ResultFile file = 0; file < RESULT_FILES; file++) {
    off_t most = newest->sizes[file] + (file == FILE_TRACE ? (off_t)strlen(trace_ending) : 0);
    if (size_of(folder->files[file]) > most ||
        !has_checksum(folder->files[file], folder->last.sizes[file], folder->last.checksums[file]))
      return error_set(error, "%s/%s has changed since the run wrote it, so it cannot be resumed",
                       folder->path, file_names[file]);
  }
  return true;
}

/* Keeps the journal's last entry if it was finished, and undoes it otherwise. */
static bool recover(Folder *folder, Error *error) {
  size_t count = (size_t)size_of(folder->journal) / sizeof(Entry), bytes = count * sizeof(Entry);
  folder->earlier = allocate(count, sizeof(Entry), error);
  if (!folder->earlier) return false;
  if (pread(folder->journal, folder->earlier, bytes, 0) != (ssize_t)bytes)
    return fail(folder, journal_name, error);
  Entry newest = count ? folder->earlier[count - 1] : (Entry){};
  folder->commits = count;
  for (ResultFile file = 0; file < RESULT_FILES; file++) {
    folder->files[file] = openat(folder->directory, file_names[file], APPENDING);
    if (folder->files[file] < 0 && errno != ENOENT) return fail(folder, file_names[file], error);
    if (size_of(folder->files[file]) < newest.sizes[file]) folder->commits = count - 1;
  }
  if (folder->commits) folder->last = folder->earlier[folder->commits - 1];
  if (!check_unchanged(folder, &newest, error)) return false;
  folder->recovered = roll_back(folder);
  return folder->recovered || fail(folder, "", error);
}

Folder *folder_open(const char *path, bool resume, Error *error) {
  Folder *folder = allocate(1, sizeof *folder, error);
  if (!folder) return nullptr;
  folder->directory = folder->journal = -1;
  bool opened = true;
  for (ResultFile file = 0; file < RESULT_FILES; file++) {
    folder->files[file] = -1;
    opened = opened && text_open(&folder->pending[file], error);
  }
  if (opened && (folder->path = allocate_text(error, "%s", path)) &&
      folder_make(path, true, error) && lock_journal(folder, resume, error) &&
      recover(folder, error))
    return folder;
  folder_close(folder);
  return nullptr;
}

void folder_close(Folder *folder) {
  if (!folder) return;
  if (folder->recovered && folder->last.sizes[FILE_TRACE])
    dprintf(folder->files[FILE_TRACE], "%s", trace_ending);
  for (ResultFile file = 0; file < RESULT_FILES; file++) {
    text_discard(&folder->pending[file]);
    if (folder->files[file] >= 0) close(folder->files[file]);
  }
  if (folder->journal >= 0) close(folder->journal);
  if (folder->directory >= 0) close(folder->directory);
  free(folder->earlier);
  free(folder->path);
  free(folder);
}

static bool append(Folder *folder, Entry *entry, Error *error) {
  if (!text_write(&(Text){.bytes = (char *)entry, .length = sizeof *entry}, folder->journal))
    return fail(folder, journal_name, error);
  for (ResultFile file = 0; file < RESULT_FILES; file++) {
    if (!folder->pending[file].length) continue;
    if (folder->files[file] < 0)
      folder->files[file] = openat(folder->directory, file_names[file], APPENDING | O_CREAT, 0666);
    if (folder->files[file] < 0 || !text_write(&folder->pending[file], folder->files[file]))
      return fail(folder, file_names[file], error);
  }
  return true;
}

bool folder_commit(Folder *folder, Receipt receipt, Error *error) {
  Entry entry = {receipt};
  for (ResultFile file = 0; file < RESULT_FILES; file++) {
    Text *more = &folder->pending[file];
    if (!text_flush(more, error)) return false;
    entry.sizes[file] = folder->last.sizes[file] + (off_t)more->length;
    entry.checksums[file] =
        (uint32_t)crc32_z(folder->last.checksums[file], (Bytef *)more->bytes, more->length);
  }
  sigset_t before = signals_hold();
  bool committed = append(folder, &entry, error);
  if (!committed) folder->recovered = roll_back(folder);
  signals_restore(&before);
  // NOLINTNEXTLINE(bugprone-unsafe-functions): a stream in memory can always be rewound
  for (ResultFile file = 0; file < RESULT_FILES; file++) rewind(folder->pending[file].stream);
  if (!committed) return false;
  folder->last = entry;
  folder->commits++;
  return true;
}
