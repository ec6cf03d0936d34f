# CMake runs a test through the emulator only if its command is a target's bare
# name, in the signature with NAME. This brings the two other usual forms to that:
#
#   add_test(name target ...)
#   add_test(NAME name COMMAND $<TARGET_FILE:target> ...)

include_guard(GLOBAL)

function(add_test)
  # Each argument is passed on by reference, so that its text stays as it is.
  set(call "")
  set(previous "")
  math(EXPR last "${ARGC} - 1")
  foreach(index RANGE ${last})
    set(word "${ARGV${index}}")
    if(previous MATCHES "^COMMAND$" AND word MATCHES "^\\$<TARGET_FILE:([^<>]+)>$")
      set(ARGV${index} "${CMAKE_MATCH_1}")
    endif()
    if(index EQUAL 1 AND NOT ARGV0 MATCHES "^NAME$" AND TARGET "${word}")
      set(call "NAME ${call} COMMAND")
    endif()
    string(APPEND call " \"\${ARGV${index}}\"")
    set(previous "${word}")
  endforeach()
  cmake_language(EVAL CODE "__add_test(${call})")
endfunction()

# A command that is replaced gains an underscore. Replacing it once more keeps
# CMake's own in reach if the project replaces `add_test` too.
function(_add_test)
endfunction()
