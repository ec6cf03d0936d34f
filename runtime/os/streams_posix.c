#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/os/clock.h"
#include "runtime/os/streams.h"
#include "runtime/os/text.h"

int32_t refract_read(int32_t descriptor, char* bytes, int32_t count) {
  while (true) {
    ssize_t size = read(descriptor, bytes, (size_t)count);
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

int32_t refract_wait_readable(const int32_t* descriptors, int32_t count,
                              int32_t milliseconds) {
  struct pollfd* requests = refract_malloc((size_t)count * sizeof *requests);
  for (int32_t index = 0; index < count; ++index) {
    requests[index] =
        (struct pollfd){.fd = descriptors[index], .events = POLLIN};
  }
  int64_t deadline =
      refract_monotonic_time() + (milliseconds * kRefractNanosPerMilli);
  while (poll(requests, (nfds_t)count, milliseconds) < 0 && errno == EINTR) {
    int64_t left = deadline - refract_monotonic_time();
    milliseconds = left > 0 ? (int32_t)refract_milliseconds_for(left) : 0;
  }
  int32_t first = 0;
  while (first < count && requests[first].revents == 0) {
    ++first;
  }
  free(requests);
  return first < count ? first : -1;
}

bool refract_is_terminal(int32_t descriptor) { return isatty(descriptor) == 1; }

bool refract_prepare_terminal(int32_t descriptor) {
  return refract_is_terminal(descriptor);
}
