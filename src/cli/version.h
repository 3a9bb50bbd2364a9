/* Which build this is. cmake/version.cmake writes the definitions. */
#pragma once

extern const char build_version[], build_commit[], build_compiler[], build_compiler_flags[];
