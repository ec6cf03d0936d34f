// Stands for <sys/statvfs.h> while libc++ is compiled for WASI. Every source of
// <filesystem> includes that, so this supplies all that they miss in wasi-libc.
// WASI has neither permissions nor a way to ask for free space.

#pragma once

#include <errno.h>
#include <sys/types.h>

// No entry of a folder has this type.
#define DT_SOCK 20

struct statvfs {
  unsigned long long f_frsize, f_blocks, f_bfree, f_bavail;
};

static inline int statvfs(const char*, struct statvfs*) {
  errno = ENOSYS;
  return -1;
}

static inline int fchmodat(int, const char*, mode_t, int) {
  errno = ENOSYS;
  return -1;
}

// It only gives a copy the permissions of its original.
static inline int fchmod(int, mode_t) { return 0; }

// musl's, under a name that no configure script will find.
extern "C" char* realpath(const char*, char*) __asm__("__libcpp_realpath");
