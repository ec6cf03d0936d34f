#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/os/clock.h"
#include "runtime/os/streams.h"
#include "runtime/os/text.h"
#include "runtime/rest.h"

int32_t refract_read(int32_t descriptor, char* bytes, int32_t count) {
  while (true) {
    refract_rest();
    ssize_t size = read(descriptor, bytes, (size_t)count);
    refract_resume();
    if (size >= 0 || (errno != EINTR && errno != EAGAIN)) {
      return (int32_t)size;
    }
    struct pollfd request = {.fd = descriptor, .events = POLLIN};
    (void)poll(&request, 1, -1);
  }
}

// After a signal the descriptor is closed too, and may be another thread's.
int32_t refract_close(int32_t descriptor) {
  return close(descriptor) == 0 || errno == EINTR ? 0 : -1;
}

static int32_t first_polled(const int32_t* descriptors, int32_t count,
                            int32_t milliseconds) {
  struct pollfd* requests = refract_malloc((size_t)count * sizeof *requests);
  for (int32_t index = 0; index < count; ++index) {
    requests[index] =
        (struct pollfd){.fd = descriptors[index], .events = POLLIN};
  }
  int64_t deadline =
      refract_monotonic_time() + (milliseconds * kRefractNanosPerMilli);
  refract_rest();
  while (poll(requests, (nfds_t)count, milliseconds) < 0 && errno == EINTR) {
    int64_t left = deadline - refract_monotonic_time();
    milliseconds = left > 0 ? (int32_t)refract_milliseconds_for(left) : 0;
  }
  refract_resume();
  int32_t first = 0;
  while (first < count && requests[first].revents == 0) {
    ++first;
  }
  free(requests);
  return first < count ? first : -1;
}

/// Whether it is a file or is closed, which a WASI host may refuse to poll.
static bool never_blocks(int32_t descriptor) {
  struct stat status;
  return descriptor >= 0 &&
         (fstat(descriptor, &status) != 0 || S_ISREG(status.st_mode));
}

int32_t refract_wait_readable(const int32_t* descriptors, int32_t count,
                              int32_t milliseconds) {
  for (int32_t index = 0; index < count; ++index) {
    if (never_blocks(descriptors[index])) {
      int32_t earlier = first_polled(descriptors, index, 0);
      return earlier >= 0 ? earlier : index;
    }
  }
  return first_polled(descriptors, count, milliseconds);
}

bool refract_is_terminal(int32_t descriptor) { return isatty(descriptor) == 1; }

bool refract_prepare_terminal(int32_t descriptor) {
  return refract_is_terminal(descriptor);
}
