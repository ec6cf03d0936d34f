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
  string(REGEX MATCH " = \\[" bracket "${line}")
  set(${result}_is_list "${bracket}" PARENT_SCOPE)
endfunction()

# Sets `result` to the files that make up a descriptor, in the order they apply.
function(_refract_files_of result file)
  _refract_read_own_key(bases ${file} inherits)
  set(all "")
  foreach(base IN LISTS bases)
    _refract_files_of(inherited ${base})
    list(APPEND all ${inherited})
  endforeach()
  set(${result} ${all} ${file} PARENT_SCOPE)
endfunction()

# Sets `result` to the value of `key` for a target: the last string that its bases
# and it give, or all their lists together. It is empty if none has the key.
function(refract_target_property result target key)
  _refract_files_of(files ${target})
  set(value "")
  foreach(file IN LISTS files)
    _refract_read_own_key(own ${file} ${key})
    if(NOT own_is_list STREQUAL "")
      list(APPEND value ${own})
    elseif(NOT own STREQUAL "")
      set(value "${own}")
    endif()
  endforeach()
  set(${result} "${value}" PARENT_SCOPE)
endfunction()
