# The runtime of every target, twice: librefract.a with the allocator, and
# librefract-verify.a with the ledger in its place. The goal
# refract_runtime_<target> builds both.

set(common buffer.c destroy.c failure.c main.c manual.c message.c
    soft_float.c)

foreach(target IN LISTS REFRACT_TARGETS)
  refract_target_property(platforms ${target} runtime_platforms)
  list(TRANSFORM platforms REPLACE ".+" "system_\\0.c")
  refract_target_property(recipe ${target} sysroot_recipe)
  refract_target_property(cpu ${target} cpu)
  if(recipe STREQUAL "musl" AND cpu STREQUAL "x86-64")
    list(APPEND platforms memmove_x86_64_musl.c)
  endif()
  refract_target_archive(refract_runtime_${target}
    TARGET ${target} OUTPUT librefract.a
    SOURCES ${common} ${platforms} heap_large.c heap_lists.c)
  refract_target_archive(refract_ledger_${target}
    TARGET ${target} OUTPUT librefract-verify.a
    SOURCES ${common} ${platforms} heap_ledger.c)
  add_dependencies(refract_runtime_${target} refract_ledger_${target})
endforeach()
