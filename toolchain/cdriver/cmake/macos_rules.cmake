# CMake asks this machine's `sw_vers` whether macOS has run paths, and without an
# answer leaves them out. It reads this file after it has decided that.

foreach(_refract_language ASM C CXX OBJC OBJCXX)
  set(CMAKE_SHARED_LIBRARY_RUNTIME_${_refract_language}_FLAG "-Wl,-rpath,")
  set(CMAKE_EXECUTABLE_RUNTIME_${_refract_language}_FLAG "-Wl,-rpath,")
endforeach()
