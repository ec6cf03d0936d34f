#include <errno.h>
#include <unistd.h>

#include "runtime/os/entropy.h"

#ifdef __linux__

#include <sys/syscall.h>

// The oldest glibc has no function for it.
static int64_t fill_some(char* bytes, int32_t count) {
  return syscall(SYS_getrandom, bytes, (size_t)count, 0);
}

#else

#include <sys/random.h>

static int64_t fill_some(char* bytes, int32_t count) {
  enum { kMostAtOnce = 256 };
  count = count < kMostAtOnce ? count : kMostAtOnce;
  return getentropy(bytes, (size_t)count) == 0 ? count : -1;
}

#endif

int64_t refract_entropy(char* bytes, int32_t count) {
  for (int32_t done = 0; done < count;) {
    int64_t filled = fill_some(bytes + done, count - done);
    if (filled >= 0) {
      done += (int32_t)filled;
    } else if (errno != EINTR) {
      return -errno;
    }
  }
  return 0;
}
