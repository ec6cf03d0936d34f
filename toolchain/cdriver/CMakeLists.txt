refract_library(refract_cdriver
  SOURCES advice.cpp assembler.cpp build_systems.cpp choose_target.cpp
          command_line.cpp driver.cpp file_systems.cpp front_end.cpp jobs.cpp
          libraries.cpp link_job.cpp linker.cpp queries.cpp
  DEPS refract_base refract_cc refract_link refract_targets
  LLVM clangCrossTU clangExtractAPI clangFormat clangFrontendTool clangIndex
       clangInstallAPI clangRewrite clangRewriteFrontend
       clangStaticAnalyzerCheckers clangStaticAnalyzerCore
       clangStaticAnalyzerFrontend clangToolingCore clangToolingInclusions
       textapibinaryreader)

add_library(refract_without_z3 OBJECT without_z3.cpp)
target_link_libraries(refract_cdriver INTERFACE
                      $<TARGET_OBJECTS:refract_without_z3>)

# Every target has its launchers and its toolchain file, installed or not, so
# that using one says how to install it.
set(tools_windows dlltool windres)
set(tools_macos install_name_tool libtool)
set(cmake_system_linux Linux)
set(cmake_system_macos Darwin)
set(cmake_system_windows Windows)
set(cmake_system_none Generic)
set(cmake_system_wasi Generic)

file(MAKE_DIRECTORY "${REFRACT_SDK_DIR}/bin" "${REFRACT_SDK_DIR}/libexec/apple")
foreach(tool IN LISTS tools_macos)
  file(CREATE_LINK ../../bin/refract "${REFRACT_SDK_DIR}/libexec/apple/${tool}"
       SYMBOLIC)
endforeach()
foreach(file add_test.cmake macos_rules.cmake refract.cmake)
  configure_file(cmake/${file} "${REFRACT_SDK_DIR}/share/cmake/base/${file}"
                 COPYONLY)
endforeach()

foreach(target IN LISTS REFRACT_ALL_TARGETS)
  foreach(key sysroot system triple)
    refract_target_property(${key} ${target} ${key})
  endforeach()
  foreach(tool ar c++ cc ld nm objcopy ranlib run strip ${tools_${system}})
    set(launcher "${REFRACT_SDK_DIR}/bin/${target}-${tool}")
    if(NOT IS_SYMLINK "${launcher}")
      file(CREATE_LINK refract "${launcher}" SYMBOLIC)
    endif()
  endforeach()
  set(cmake_system ${cmake_system_${system}})
  string(REGEX MATCH "^[^-]+" processor ${triple})
  configure_file(cmake/target.cmake.in
                 "${REFRACT_SDK_DIR}/share/cmake/${target}.cmake" @ONLY)
endforeach()
