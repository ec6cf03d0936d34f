# The runtime of every target, four times:
#
#   librefract.a          for a program with one thread
#   librefract-threads.a  for one that may have more; only if the target has them
#   librefract-verify.a   for either, with the ledger in place of the allocator
#   librefract-library.a  for a C library, as bitcode that is merged into its object
#
# A freestanding target has only the first and the last, with the files in bare/.
#
# A file whose name ends in one of the descriptor's `runtime_platforms` is for that
# platform alone. The goal refract_runtime_<target> builds them all.

set(portable buffer.c destroy.c failure.c manual.c message.c sha256.c soft_float.c)
set(common ${portable} arguments.c cycles.c main.c os/shutdown.c os/text.c os/uptime.c
    pages.c rest.c stop.c tasks.c)

foreach(target IN LISTS REFRACT_TARGETS)
  refract_target_property(system ${target} system)
  if(system STREQUAL "none")
    set(sources ${portable} bare/exit.c bare/heap.c bare/hooks.c bare/stop.c)
    refract_target_archive(refract_runtime_${target}
      TARGET ${target} OUTPUT librefract.a SOURCES ${sources})
    refract_target_archive(refract_bitcode_${target}
      TARGET ${target} OUTPUT librefract-library.a SOURCES ${sources} FLAGS -emit-llvm)
    add_dependencies(refract_runtime_${target} refract_bitcode_${target})
    continue()
  endif()

  # POSIX's declarations, which strict C17 would hide.
  set(flags -D_GNU_SOURCE)
  set(pic "")
  if(system STREQUAL "linux")
    # Only a debugger unwinds these frames, so their tables go with the debug
    # information when a program is stripped.
    list(APPEND flags -fno-asynchronous-unwind-tables -fforce-dwarf-frame)
    set(pic -fPIC)
  endif()

  refract_target_property(platforms ${target} runtime_platforms)
  refract_target_property(capabilities ${target} capabilities)
  if("sockets" IN_LIST capabilities)
    set(sources ${common} os/sockets.c)
  else()
    set(sources ${common} os/sockets_none.c)
  endif()
  foreach(platform IN LISTS platforms)
    file(GLOB files CONFIGURE_DEPENDS system_${platform}.c os/*_${platform}.c)
    list(APPEND sources ${files})
  endforeach()

  refract_target_archive(refract_runtime_${target}
    TARGET ${target} OUTPUT librefract.a FLAGS ${flags}
    SOURCES ${sources} heap_large.c heap_lists.c threads_none.c)

  set(heap heap_lists.c)
  set(threads threads_none.c FLAGS ${flags})
  if("threads" IN_LIST capabilities)
    set(heap heap_threads.c)
    list(TRANSFORM platforms REPLACE ".+" "threads_\\0.c" OUTPUT_VARIABLE patterns)
    file(GLOB threads ${patterns})
    list(APPEND threads FLAGS ${flags} -DREFRACT_THREADS)
    refract_target_archive(refract_threads_${target}
      TARGET ${target} OUTPUT librefract-threads.a
      SOURCES ${sources} heap_large.c heap_threads.c ${threads})
    add_dependencies(refract_runtime_${target} refract_threads_${target})
  endif()
  refract_target_archive(refract_ledger_${target}
    TARGET ${target} OUTPUT librefract-verify.a
    SOURCES ${sources} heap_ledger.c ${threads})

  list(TRANSFORM platforms REPLACE ".+" "library_\\0.c" OUTPUT_VARIABLE patterns)
  file(GLOB library ${patterns})
  list(REMOVE_ITEM sources main.c)
  refract_target_archive(refract_bitcode_${target}
    TARGET ${target} OUTPUT librefract-library.a
    SOURCES ${sources} library.c ${library} heap_large.c ${heap} ${threads}
    -DREFRACT_LIBRARY -emit-llvm ${pic})
  add_dependencies(refract_runtime_${target}
                   refract_ledger_${target} refract_bitcode_${target})
endforeach()
