#include "runtime/stop.h"

#include "runtime/bare/hooks.h"
#include "runtime/message.h"

void refract_prepare_to_stop(enum RefractFailure failure) { (void)failure; }

static void call_hook(enum RefractFailure failure, const char* text,
                      const char* file, int32_t line, int32_t column) {
  switch (failure) {
    case kRefractFailPanic:
      prismio_panic(text, file, line, column);
      break;
    case kRefractFailUnreachable:
      prismio_unreachable(text, file, line, column);
      break;
    case kRefractFailAssertion:
      prismio_assert_failed(text, "", file, line, column);
      break;
    case kRefractFailBareAssertion:
      prismio_assert_failed("", text, file, line, column);
      break;
    case kRefractFailAdd:
      prismio_overflow_trap("+", file, line);
      break;
    case kRefractFailSubtract:
      prismio_overflow_trap("-", file, line);
      break;
    case kRefractFailMultiply:
      prismio_overflow_trap("*", file, line);
      break;
    case kRefractFailStep:
      prismio_step_check(0, file, line);
      break;
    case kRefractFailExpectNone:
      prismio_expect(NULL);
      break;
    default:
      prismio_panic_hook("runtime error", text, "", 0, 0);
  }
}

void refract_stop(enum RefractFailure failure, const char* path, uint32_t line,
                  uint32_t column) {
  call_hook(failure, refract_message_take(), path != NULL ? path : "",
            (int32_t)line, (int32_t)column);
  refract_halt();
}
