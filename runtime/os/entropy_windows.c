#include <windows.h>
// It needs the one above.
#include <bcrypt.h>

#include "runtime/os/entropy.h"

int64_t refract_entropy(char* bytes, int32_t count) {
  if (count == 0) {
    return 0;
  }
  NTSTATUS status = BCryptGenRandom(NULL, (PUCHAR)bytes, (ULONG)count,
                                    BCRYPT_USE_SYSTEM_PREFERRED_RNG);
  return BCRYPT_SUCCESS(status) ? 0 : -ERROR_GEN_FAILURE;
}
