// WASI preview 1.

#include <unistd.h>
#include <wasi/api.h>

#include "runtime/system.h"

void refract_system_start(void) {}

int refract_system_write(int descriptor, const char* bytes, int count) {
  return (int)write(descriptor, bytes, (size_t)count);
}

void refract_wait_writable(int32_t descriptor) {
  __wasi_subscription_t request = {
      .u = {.tag = __WASI_EVENTTYPE_FD_WRITE, .u.fd_write = {descriptor}}};
  __wasi_event_t event;
  __wasi_size_t event_count = 0;
  (void)__wasi_poll_oneoff(&request, &event, 1, &event_count);
}
