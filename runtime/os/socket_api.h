// Where Winsock and Apple's sockets differ from those of Linux.

#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32

#include <winsock2.h>
#include <ws2tcpip.h>

typedef SOCKET Socket;
typedef int Length;
#define SOCKET_ERROR_NAMED(name) WSA##name
/// Without it, another program could take over the port.
enum {
  kAddressOption = SO_EXCLUSIVEADDRUSE,
  kSendFlags = 0,
  kEndWriting = SD_SEND
};

static inline int last_socket_error(void) { return WSAGetLastError(); }

static inline int start_sockets(void) {
  WSADATA version;
  return WSAStartup(MAKEWORD(2, 2), &version);
}

static inline int resolver_error(int code) {
  return code == WSA_NOT_ENOUGH_MEMORY ? code : 0;
}

static inline int64_t adopted(Socket made) {
  u_long on = 1;
  if (made != INVALID_SOCKET) {
    ioctlsocket(made, (long)FIONBIO, &on);
  }
  return (int64_t)made;
}

static inline int64_t new_socket(int family) {
  return adopted(WSASocketW(family, SOCK_STREAM, 0, NULL, 0,
                            WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT));
}

static inline int64_t accept_socket(Socket listener) {
  return adopted(accept(listener, NULL, NULL));
}

static inline int close_socket(Socket socket) { return closesocket(socket); }

// It refuses to wait for nothing.
static inline int poll_sockets(struct pollfd* requests, int32_t count,
                               int32_t milliseconds) {
  return count != 0 ? WSAPoll(requests, (ULONG)count, milliseconds)
                    : (int)SleepEx((DWORD)milliseconds, FALSE);
}

#else

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include "runtime/os/streams.h"

typedef int Socket;
typedef size_t Length;
#define SOCKET_ERROR_NAMED(name) name
/// Without it, a server could not start again while its old connections linger.
enum { kAddressOption = SO_REUSEADDR, kEndWriting = SHUT_WR };

static inline int last_socket_error(void) { return errno; }

static inline int start_sockets(void) { return 0; }

static inline int resolver_error(int code) {
  return code == EAI_SYSTEM ? errno : 0;
}

#ifdef __APPLE__

enum { kSendFlags = 0 };

static inline int64_t adopted(Socket made) {
  int on = 1;
  if (made >= 0) {
    fcntl(made, F_SETFD, FD_CLOEXEC);
    fcntl(made, F_SETFL, O_NONBLOCK);
    setsockopt(made, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
  }
  return made;
}

static inline int64_t new_socket(int family) {
  return adopted(socket(family, SOCK_STREAM, 0));
}

static inline int64_t accept_socket(Socket listener) {
  return adopted(accept(listener, NULL, NULL));
}

#else

enum { kSendFlags = MSG_NOSIGNAL };

static inline int64_t new_socket(int family) {
  return socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

static inline int64_t accept_socket(Socket listener) {
  return accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
}

#endif

static inline int close_socket(Socket socket) { return refract_close(socket); }

static inline int poll_sockets(struct pollfd* requests, int32_t count,
                               int32_t milliseconds) {
  return poll(requests, (nfds_t)count, milliseconds);
}

#endif
