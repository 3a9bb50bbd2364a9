# Cross-builds for AArch64 with Clang, and runs the tests under qemu-user. Debian's cross GCC is too
# old for the sources, and only supplies the linker and the start files.
# ARM64_PACKAGES is a folder into which the libraries' arm64 packages have been unpacked.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER clang-22)
set(CMAKE_C_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ARM64_PACKAGES)

set(libraries ${ARM64_PACKAGES}/usr/lib/aarch64-linux-gnu)
set(library_path ${libraries}:${ARM64_PACKAGES}/lib/aarch64-linux-gnu)
set(ENV{PKG_CONFIG_LIBDIR} ${libraries}/pkgconfig)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${ARM64_PACKAGES})
set(CMAKE_C_FLAGS_INIT
    "-isystem ${ARM64_PACKAGES}/usr/include -isystem ${ARM64_PACKAGES}/usr/include/aarch64-linux-gnu")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-L${libraries} -Wl,-rpath-link,${library_path}")
set(CMAKE_CROSSCOMPILING_EMULATOR
    qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=/usr/aarch64-linux-gnu/lib:${library_path})
