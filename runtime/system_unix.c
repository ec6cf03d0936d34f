// Linux and macOS.

#include <poll.h>
#include <unistd.h>

#include "runtime/system.h"

void refract_system_start(void) {}

int refract_system_write(int descriptor, const char* bytes, int count) {
  return (int)write(descriptor, bytes, (size_t)count);
}

void refract_wait_writable(int32_t descriptor) {
  struct pollfd request = {.fd = descriptor, .events = POLLOUT};
  (void)poll(&request, 1, -1);
}
