#include "graph/formats/unsupported.h"

#include <string.h>

#define SIGNATURE(bytes) bytes, sizeof(bytes) - 1

static const char unpack[] = "unpack it first; only gzip is read directly";
static const char save_as_utf8[] = "save it as UTF-8";
static const char save_as_csv[] = "save the edges as CSV";
static const char dump_as_hprof[] = "take an hprof dump on HotSpot with jcmd GC.heap_dump";

static const struct {
  const char *bytes;
  size_t length;
  const char *name, *advice;
} signatures[] = {
    {SIGNATURE("PK\x03\x04"), "a zip archive or an .xlsx or .ods workbook",
     "unpack the archive, or save the sheet as CSV"},
    {SIGNATURE("\xD0\xCF\x11\xE0"), "an .xls workbook", save_as_csv},
    {SIGNATURE("\xFF\xFE\0\0"), "UTF-32 text", save_as_utf8},
    {SIGNATURE("\0\0\xFE\xFF"), "UTF-32 text", save_as_utf8},
    {SIGNATURE("\xFF\xFE"), "UTF-16 text", save_as_utf8},
    {SIGNATURE("\xFE\xFF"), "UTF-16 text", save_as_utf8},
    {SIGNATURE("\xFD"
               "7zXZ"),
     "xz data", unpack},
    {SIGNATURE("\x28\xB5\x2F\xFD"), "zstd data", unpack},
    {SIGNATURE("7z\xBC\xAF"), "a 7z archive", unpack},
    {SIGNATURE("BZh91AY"), "bzip2 data", unpack},
    {SIGNATURE("\x1F\x8B"), "gzip data inside gzip data", "unpack it once"},
    {SIGNATURE("JAVA PROFILE 1.0.3"), "an Android hprof dump", "convert it with hprof-conv"},
    {SIGNATURE("JAVA PROFILE 1.0.1,"), "a text hprof profile", dump_as_hprof},
    {SIGNATURE("\0\x12portable heap dump"), "an OpenJ9 portable heap dump", dump_as_hprof},
    {SIGNATURE("FLR\0"), "a Java Flight Recorder file", dump_as_hprof},
    {SIGNATURE("go1.7 heap dump"), "a Go heap dump", save_as_csv},
    {SIGNATURE("\177ELF"), "a program or core file", "take a heap dump with the runtime's tools"},
    {SIGNATURE("PAR1\x15"), "a Parquet table", save_as_csv},
    {SIGNATURE("SQLite format 3"), "an SQLite database", save_as_csv},
    {SIGNATURE("%PDF-"), "a PDF document", save_as_csv},
    {SIGNATURE("<?xml"), "XML, such as GraphML or GEXF", save_as_csv},
    {SIGNATURE("{\"directed\""), "node-link JSON", save_as_csv},
    {SIGNATURE("<!DOCTYPE"), "an HTML page", "download the raw file"},
    {SIGNATURE("digraph {"), "Graphviz DOT, which is only written", save_as_csv},
    {SIGNATURE("digraph heap {"), "Graphviz DOT, which is only written", save_as_csv},
    {SIGNATURE("version https://git-lfs"), "a Git LFS pointer", "fetch the file with git lfs pull"},
};

static bool refuse(Error *error, const char *name, const char *advice) {
  return error_set(error, "unsupported format: this is %s; %s", name, advice);
}

static bool holds(const Input *input, size_t offset, const char *bytes, size_t length) {
  return input_available(input) >= offset + length &&
         memcmp(input->next + offset, bytes, length) == 0;
}

bool unsupported_check(const Input *input, Error *error) {
  enum { TAR_MAGIC_OFFSET = 257 };
  if (!input_available(input)) return input_fail_at(input, 0, "the file is empty");
  if (input_starts_with(input, "GRAYSET")) return true; /* any bytes may follow, "ustar" too */
  for (size_t i = 0; i < COUNT_OF(signatures); i++)
    if (holds(input, 0, signatures[i].bytes, signatures[i].length))
      return refuse(error, signatures[i].name, signatures[i].advice);
  if (holds(input, TAR_MAGIC_OFFSET - 1, SIGNATURE("\0ustar")))
    return refuse(error, "a tar archive", unpack);
  return true;
}
