#include "runtime/os/sockets.h"

#include <stdlib.h>

#include "runtime/os/socket_api.h"
#include "runtime/os/text.h"
#include "runtime/rest.h"

static int64_t checked(int64_t result) {
  if (result >= 0) {
    return result;
  }
  int code = last_socket_error();
  bool is_pending = code == SOCKET_ERROR_NAMED(EWOULDBLOCK) ||
                    code == SOCKET_ERROR_NAMED(EINPROGRESS) ||
                    code == SOCKET_ERROR_NAMED(EINTR);
  return is_pending ? -kRefractNotReady : -code;
}

static void turn_on(int64_t socket, int level, int option) {
  int on = 1;
  setsockopt((Socket)socket, level, option, (const char*)&on, sizeof on);
}

/// Returns the socket, or else closes it and returns the failure.
static int64_t unless_failed(int64_t socket, int64_t result) {
  if (result >= 0 || result == -kRefractNotReady) {
    return socket;
  }
  close_socket((Socket)socket);
  return result;
}

int64_t refract_resolve(const char* host, const char* port) {
  int code = start_sockets();
  if (code != 0) {
    return -code;
  }
  const struct addrinfo hints = {.ai_flags = AI_NUMERICSERV,
                                 .ai_socktype = SOCK_STREAM};
  struct addrinfo* first = NULL;
  code = getaddrinfo(host, port, &hints, &first);
  if (code == 0) {
    return (int64_t)(uintptr_t)first;
  }
  code = resolver_error(code);
  return code != 0 ? -code : -kRefractNoSuchHost;
}

struct addrinfo* refract_next_address(const struct addrinfo* address) {
  return address->ai_next;
}

void refract_free_addresses(struct addrinfo* first) { freeaddrinfo(first); }

// Programs write whole messages, which nothing is gained by holding back.
int64_t refract_socket_connect(const struct addrinfo* address) {
  int64_t socket = checked(new_socket(address->ai_family));
  if (socket < 0) {
    return socket;
  }
  turn_on(socket, IPPROTO_TCP, TCP_NODELAY);
  return unless_failed(socket,
                       checked(connect((Socket)socket, address->ai_addr,
                                       (socklen_t)address->ai_addrlen)));
}

int64_t refract_socket_outcome(int64_t socket) {
  int code = 0;
  socklen_t size = sizeof code;
  int64_t result = checked(
      getsockopt((Socket)socket, SOL_SOCKET, SO_ERROR, (char*)&code, &size));
  return result < 0 ? result : -code;
}

int64_t refract_socket_listen(const struct addrinfo* address) {
  // The system lowers it to its own limit.
  enum { kLongestQueue = 65535 };
  int64_t socket = checked(new_socket(address->ai_family));
  if (socket < 0) {
    return socket;
  }
  turn_on(socket, SOL_SOCKET, kAddressOption);
  if (address->ai_family == AF_INET6) {
    turn_on(socket, IPPROTO_IPV6, IPV6_V6ONLY);
  }
  int64_t result = checked(
      bind((Socket)socket, address->ai_addr, (socklen_t)address->ai_addrlen));
  return unless_failed(
      socket,
      result < 0 ? result : checked(listen((Socket)socket, kLongestQueue)));
}

int64_t refract_socket_accept(int64_t listener) {
  int64_t socket = checked(accept_socket((Socket)listener));
  if (socket >= 0) {
    turn_on(socket, IPPROTO_TCP, TCP_NODELAY);
  }
  // A client that gave up while it waited is no failure of the listener.
  bool gave_up = socket == -SOCKET_ERROR_NAMED(ECONNABORTED) ||
                 socket == -SOCKET_ERROR_NAMED(ECONNRESET);
  return gave_up ? -kRefractNotReady : socket;
}

int64_t refract_socket_read(int64_t socket, char* bytes, int32_t count) {
  return checked(recv((Socket)socket, bytes, (Length)count, 0));
}

int64_t refract_socket_write(int64_t socket, const char* bytes, int32_t count) {
  return checked(send((Socket)socket, bytes, (Length)count, kSendFlags));
}

int64_t refract_socket_end_writing(int64_t socket) {
  return checked(shutdown((Socket)socket, kEndWriting));
}

int64_t refract_socket_close(int64_t socket) {
  return checked(close_socket((Socket)socket));
}

int64_t refract_socket_name(int64_t socket, bool of_peer, char* host,
                            int32_t room) {
  union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
  } name = {.v6 = {0}};
  socklen_t size = sizeof name;
  int64_t result =
      checked(of_peer ? getpeername((Socket)socket, &name.any, &size)
                      : getsockname((Socket)socket, &name.any, &size));
  if (result < 0) {
    return result;
  }
  bool is_v6 = name.any.sa_family == AF_INET6;
  inet_ntop(name.any.sa_family,
            is_v6 ? (void*)&name.v6.sin6_addr : (void*)&name.v4.sin_addr, host,
            room);
  return ntohs(is_v6 ? name.v6.sin6_port : name.v4.sin_port);
}

int64_t refract_watch_sockets(struct RefractWatch* watches, int32_t count,
                              int32_t milliseconds) {
  struct pollfd* requests = refract_malloc((size_t)count * sizeof *requests);
  for (int32_t at = 0; at < count; ++at) {
    requests[at] =
        (struct pollfd){.fd = (Socket)watches[at].socket,
                        .events = watches[at].for_writing ? POLLOUT : POLLIN};
  }
  refract_rest();
  int64_t result = checked(poll_sockets(requests, count, milliseconds));
  refract_resume();
  for (int32_t at = 0; at < count; ++at) {
    watches[at].is_ready = requests[at].revents != 0;
  }
  free(requests);
  return result == -kRefractNotReady ? 0 : result;
}
