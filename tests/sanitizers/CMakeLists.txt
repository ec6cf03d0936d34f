# Each sanitizer's folder holds the planted faults that it must report.
set(address address ../memory ../conformance/data
    ../conformance/abstraction/closure_captures.psm
    ../conformance/foreign/kept_arguments
    ../tasks/aliased_objects.psm ../tasks/replaced_while_held.psm
    ../tasks/started_futures.psm ../tasks/cycles_on_many_tasks.psm)
set(thread thread ../tasks ../conformance/tasks)

foreach(sanitizer address thread)
  add_test(NAME sanitizers/${sanitizer}
           COMMAND "${Python3_EXECUTABLE}" sanitize.py
                   --sdk "${REFRACT_SDK_DIR}" ${sanitizer} ${${sanitizer}}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()

# sanitize.py compiles this itself. The target is for the linter alone.
add_library(heap_malloc OBJECT EXCLUDE_FROM_ALL heap_malloc.c)
target_include_directories(heap_malloc PRIVATE "${PROJECT_SOURCE_DIR}")
