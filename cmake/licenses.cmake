# Puts Refract's licence in the SDK, with those of the libraries and data that go
# into its executable. Each sysroot brings its own.

set(notices "${REFRACT_SDK_DIR}/share/licenses/refract")
configure_file(LICENSE "${notices}/LICENSE" COPYONLY)
configure_file(tools/unicode/LICENSE "${notices}/unicode/LICENSE" COPYONLY)
foreach(package libc6-dev libclang-22-dev libicu-dev liblld-22-dev liblzma-dev
        libstdc++6 libtomlplusplus-dev libxml2-dev libzstd-dev llvm-22-dev
        zlib1g-dev)
  configure_file("/usr/share/doc/${package}/copyright"
                 "${notices}/${package}/copyright" COPYONLY)
endforeach()
