#include <wchar.h>

#include "runtime/os/errors.h"
#include "runtime/os/wide.h"

enum RefractErrorKind refract_error_kind(int32_t code) {
  switch (code) {
    case ERROR_BAD_NETPATH:
    case ERROR_FILE_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_PATH_NOT_FOUND:
      return kRefractNotFound;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_WRITE_PROTECT:
    case WSAEACCES:
      return kRefractPermissionDenied;
    case ERROR_ALREADY_EXISTS:
    case ERROR_FILE_EXISTS:
      return kRefractAlreadyExists;
    case ERROR_DIRECTORY:
      return kRefractNotADirectory;
    case kRefractWindowsIsAFolder:
      return kRefractIsADirectory;
    case ERROR_DIR_NOT_EMPTY:
      return kRefractDirectoryNotEmpty;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_PARAMETER:
    case ERROR_NEGATIVE_SEEK:
    case WSAEINVAL:
      return kRefractInvalidInput;
    case ERROR_FILE_TOO_LARGE:
      return kRefractTooLarge;
    case WSAETIMEDOUT:
      return kRefractTimedOut;
    case WSAECONNREFUSED:
      return kRefractConnectionRefused;
    case WSAECONNABORTED:
    case WSAECONNRESET:
    case WSAENOTCONN:
      return kRefractConnectionReset;
    case WSAEADDRINUSE:
      return kRefractAddressInUse;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case WSAESHUTDOWN:
      return kRefractBrokenPipe;
    case ERROR_CALL_NOT_IMPLEMENTED:
    case ERROR_NOT_SUPPORTED:
    case WSAEAFNOSUPPORT:
      return kRefractUnsupported;
    default:
      return kRefractOther;
  }
}

char* refract_error_text(int32_t code) {
  enum { kRoom = 512 };
  wchar_t text[kRoom];
  DWORD length =
      FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS,
                     NULL, (DWORD)code, 0, text, kRoom, NULL);
  while (length > 0 && wcschr(L" .\r\n", text[length - 1]) != NULL) {
    --length;
  }
  text[length] = L'\0';
  return refract_narrow(text);
}
