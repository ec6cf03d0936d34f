#include "runtime/message.h"

#if __STDC_HOSTED__
#include <errno.h>

#include "runtime/system.h"
#endif

enum { kStandardError = 2 };

static struct {
  char bytes[1024];
  size_t count;
} pending;

static void put(char byte) {
  if (pending.count == sizeof pending.bytes - 1) {
#if __STDC_HOSTED__
    refract_message_flush();
#else
    return;
#endif
  }
  pending.bytes[pending.count++] = byte;
}

void refract_message_bytes(const char* bytes, size_t count) {
  for (size_t index = 0; index < count; ++index) {
    put(bytes[index]);
  }
}

void refract_message_text(const char* text) {
  for (; *text != '\0'; ++text) {
    put(*text);
  }
}

void refract_message_unsigned(uint64_t value, unsigned base) {
  if (value >= base) {
    refract_message_unsigned(value / base, base);
  }
  put("0123456789abcdef"[value % base]);
}

void refract_message_signed(int64_t value) {
  if (value < 0) {
    put('-');
  }
  refract_message_unsigned(value < 0 ? 0 - (uint64_t)value : (uint64_t)value,
                           10);
}

#if __STDC_HOSTED__

void refract_message_flush(void) {
  size_t done = 0;
  while (done < pending.count) {
    int written = refract_system_write(kStandardError, pending.bytes + done,
                                       (int)(pending.count - done));
    if (written > 0) {
      done += (size_t)written;
    } else if (written < 0 && errno == EAGAIN) {
      refract_wait_writable(kStandardError);
    } else if (written == 0 || errno != EINTR) {
      break;
    }
  }
  pending.count = 0;
}

#else

const char* refract_message_take(void) {
  pending.bytes[pending.count] = '\0';
  pending.count = 0;
  return pending.bytes;
}

#endif
