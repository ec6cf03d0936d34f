#include <errno.h>
#include <string.h>

#include "runtime/os/errors.h"
#include "runtime/os/text.h"

// No closed descriptor is ever used, so `EBADF` means that it lacks the access.
enum RefractErrorKind refract_error_kind(int32_t code) {
  switch (code) {
    case ENOENT:
      return kRefractNotFound;
    case EACCES:
    case EBADF:
    case EPERM:
    case EROFS:
      return kRefractPermissionDenied;
    case EEXIST:
      return kRefractAlreadyExists;
    case ENOTDIR:
      return kRefractNotADirectory;
    case EISDIR:
      return kRefractIsADirectory;
    case ENOTEMPTY:
      return kRefractDirectoryNotEmpty;
    case EINVAL:
    case ENAMETOOLONG:
      return kRefractInvalidInput;
    case EFBIG:
      return kRefractTooLarge;
    case ETIMEDOUT:
      return kRefractTimedOut;
    case ECONNREFUSED:
      return kRefractConnectionRefused;
    case ECONNABORTED:
    case ECONNRESET:
    case ENOTCONN:
      return kRefractConnectionReset;
    case EADDRINUSE:
      return kRefractAddressInUse;
    case EPIPE:
      return kRefractBrokenPipe;
    case EAFNOSUPPORT:
    case ENOSYS:
    case ENOTSUP:
    case ESPIPE:
      return kRefractUnsupported;
    default:
      return kRefractOther;
  }
}

char* refract_error_text(int32_t code) {
  return refract_copy_text(strerror(code));
}
