#include "runtime/stop.h"

#include <stdbool.h>
#include <stdlib.h>

#include "runtime/failure.h"
#include "runtime/library.h"
#include "runtime/message.h"
#include "runtime/threads.h"

enum { kErrorStatus = 1, kPanicStatus = 101 };

static const char* heading_of(enum RefractFailure failure) {
  switch (failure) {
    case kRefractFailPanic:
      return "panic: ";
    case kRefractFailUnreachable:
      return "panic: entered unreachable code";
    case kRefractFailAssertion:
    case kRefractFailBareAssertion:
      return "assertion failed: ";
    default:
      return "runtime error: ";
  }
}

void refract_prepare_to_stop(enum RefractFailure failure) {
  // Only the first of several failures is told, and ends the process.
  static bool has_failed;
  if (kRefractHasThreads) {
    refract_lock(kRefractMessageLock);
    if (has_failed) {
      for (;;) {
        refract_sleep_on(kRefractMessageLock);
      }
    }
    has_failed = true;
  }
  refract_message_text(heading_of(failure));
}

void refract_stop(enum RefractFailure failure, const char* path, uint32_t line,
                  uint32_t column) {
  if (path != NULL) {
    // For these the position ends the sentence, rather than having its own
    // line.
    bool names_line =
        failure == kRefractFailStep || failure == kRefractFailAdd ||
        failure == kRefractFailSubtract || failure == kRefractFailMultiply;
    refract_message_text(names_line ? " at " : "\n  --> ");
    refract_message_text(path);
    refract_message_text(":");
    refract_message_signed(line);
    if (!names_line) {
      refract_message_text(":");
      refract_message_signed(column);
    }
  }
  refract_message_text("\n");
  refract_message_flush();
  if (kRefractHasThreads) {
    refract_unlock(kRefractMessageLock);
  }
  if (kRefractHasThreads && kRefractIsLibrary) {
    refract_forget_thread();
  }
  exit(failure < kRefractFailRuntimeError ? kPanicStatus : kErrorStatus);
}

void refract_exit(int32_t status) { exit(status); }
