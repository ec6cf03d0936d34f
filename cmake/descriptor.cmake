# Reads the few keys of a target's descriptor that the build itself needs.
#
# This is no TOML parser: it finds a top-level key that is written on one line
# and holds a string or a list of strings. targets/descriptor.cpp is the real
# reader, and checks the whole file.

function(_refract_read_own_key result file key)
  set(path "${PROJECT_SOURCE_DIR}/targets/${file}.toml")
  set_property(DIRECTORY "${PROJECT_SOURCE_DIR}" APPEND
               PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  file(STRINGS "${path}" line REGEX "^${key} = ")
  string(REGEX MATCHALL "\"[^\"]*\"" values "${line}")
  string(REPLACE "\"" "" values "${values}")
  set(${result} "${values}" PARENT_SCOPE)
endfunction()

# Sets `result` to the value of `key` for a target, or for the nearest base that
# has one. It is empty if none has.
function(refract_target_property result target key)
  _refract_read_own_key(value ${target} ${key})
  _refract_read_own_key(bases ${target} inherits)
  list(REVERSE bases)
  foreach(base IN LISTS bases)
    if(value STREQUAL "")
      refract_target_property(value ${base} ${key})
    endif()
  endforeach()
  set(${result} "${value}" PARENT_SCOPE)
endfunction()
