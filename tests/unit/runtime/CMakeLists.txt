# The runtime is compiled for the build machine here, once with each allocator.

set(runtime buffer.c destroy.c failure.c message.c os/clock_posix.c stop.c
    system_unix.c threads_none.c)
list(TRANSFORM runtime PREPEND "${PROJECT_SOURCE_DIR}/runtime/")

refract_unit_test(refract_runtime_test
  SOURCES heap_test.cpp soft_float_test.cpp ${runtime}
          ../../../runtime/heap_large.c ../../../runtime/heap_lists.c
          ../../../runtime/pages.c ../../../runtime/soft_float.c)
target_compile_definitions(refract_runtime_test PRIVATE _GNU_SOURCE)
refract_unit_test(refract_ledger_test
  SOURCES ledger_test.cpp ${runtime} ../../../runtime/heap_ledger.c)
