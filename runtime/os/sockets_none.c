// A target without sockets. Resolving fails, so nothing else is ever reached.

#include <errno.h>
#include <stddef.h>

#include "runtime/os/sockets.h"

#pragma clang diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter)

int64_t refract_resolve(const char* host, const char* port) { return -ENOTSUP; }

struct addrinfo* refract_next_address(const struct addrinfo* address) {
  return NULL;
}

void refract_free_addresses(struct addrinfo* first) {}

int64_t refract_socket_connect(const struct addrinfo* address) {
  return -ENOTSUP;
}

int64_t refract_socket_outcome(int64_t socket) { return -ENOTSUP; }

int64_t refract_socket_listen(const struct addrinfo* address) {
  return -ENOTSUP;
}

int64_t refract_socket_accept(int64_t listener) { return -ENOTSUP; }

int64_t refract_socket_read(int64_t socket, char* bytes, int32_t count) {
  return -ENOTSUP;
}

int64_t refract_socket_write(int64_t socket, const char* bytes, int32_t count) {
  return -ENOTSUP;
}

int64_t refract_socket_end_writing(int64_t socket) { return -ENOTSUP; }

int64_t refract_socket_close(int64_t socket) { return -ENOTSUP; }

int64_t refract_socket_name(int64_t socket, bool of_peer, char* host,
                            int32_t room) {
  return -ENOTSUP;
}

int64_t refract_watch_sockets(struct RefractWatch* watches, int32_t count,
                              int32_t milliseconds) {
  return -ENOTSUP;
}

// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
