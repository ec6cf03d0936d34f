// The system's error numbers: `errno`, or on Windows those of `GetLastError`.
//
// The functions that can fail for a reason which programs are told return a
// result that is not negative, or else such a number negated.

#pragma once

#include <stdint.h>

/// As `IoErrorKind` in std/streams.psm.
enum RefractErrorKind {
  kRefractNotFound,
  kRefractPermissionDenied,
  kRefractAlreadyExists,
  kRefractNotADirectory,
  kRefractIsADirectory,
  kRefractDirectoryNotEmpty,
  kRefractInvalidInput,
  kRefractInvalidData,
  kRefractUnexpectedEnd,
  kRefractTooLarge,
  kRefractTimedOut,
  kRefractConnectionRefused,
  kRefractConnectionReset,
  kRefractAddressInUse,
  kRefractBrokenPipe,
  kRefractClosed,
  kRefractUnsupported,
  kRefractOther,
};

/// Windows's `ERROR_DIRECTORY_NOT_SUPPORTED`, which MinGW's headers lack.
enum { kRefractWindowsIsAFolder = 336 };

enum RefractErrorKind refract_error_kind(int32_t code);
/// The caller gives it to `free`.
char* refract_error_text(int32_t code);
