// TCP, with failures as errors.h describes. No socket blocks or is inherited.

#pragma once

#include <stdbool.h>
#include <stdint.h>

/// Failures that are not the system's. std/sockets.psm knows them.
enum { kRefractNotReady = 1 << 30, kRefractNoSuchHost };

// NOLINTNEXTLINE(readability-identifier-naming): POSIX chose the name.
struct addrinfo;

/// Returns the address of the first result.
int64_t refract_resolve(const char* host, const char* port);
/// Null after the last.
struct addrinfo* refract_next_address(const struct addrinfo* address);
void refract_free_addresses(struct addrinfo* first);

/// Returns a socket that can be written once the attempt has ended.
int64_t refract_socket_connect(const struct addrinfo* address);
/// How that attempt went.
int64_t refract_socket_outcome(int64_t socket);
int64_t refract_socket_listen(const struct addrinfo* address);
int64_t refract_socket_accept(int64_t listener);

/// Each returns how many bytes it moved.
int64_t refract_socket_read(int64_t socket, char* bytes, int32_t count);
int64_t refract_socket_write(int64_t socket, const char* bytes, int32_t count);
int64_t refract_socket_end_writing(int64_t socket);
int64_t refract_socket_close(int64_t socket);

/// Writes the number of the host at one end, with a terminator, and returns the
/// port.
int64_t refract_socket_name(int64_t socket, bool of_peer, char* host,
                            int32_t room);

/// As `Watch` in std/sockets.psm.
struct RefractWatch {
  int64_t socket;
  bool for_writing;
  bool is_ready;
};

/// Waits until some socket is ready or has failed. It may return early.
int64_t refract_watch_sockets(struct RefractWatch* watches, int32_t count,
                              int32_t milliseconds);
