# Puts Refract's licence in the SDK, with those of the libraries and data that go
# into its executables, and a list of their versions. Each sysroot brings its own.

set(notices "${REFRACT_SDK_DIR}/share/licenses/refract")
set(packages libarchive-dev libc6-dev libclang-22-dev libicu-dev liblld-22-dev
    liblzma-dev libsodium-dev libstdc++6 libtomlplusplus-dev libxml2-dev
    libzstd-dev llvm-22-dev nettle-dev zlib1g-dev)

configure_file(LICENSE "${notices}/LICENSE" COPYONLY)
configure_file(tools/unicode/LICENSE "${notices}/unicode/LICENSE" COPYONLY)
foreach(package IN LISTS packages)
  configure_file("/usr/share/doc/${package}/copyright"
                 "${notices}/${package}/copyright" COPYONLY)
endforeach()

execute_process(
  COMMAND dpkg-query --show "--showformat=\${Package} \${Version}\n" ${packages}
  OUTPUT_VARIABLE versions COMMAND_ERROR_IS_FATAL ANY)
file(CONFIGURE OUTPUT "${notices}/inputs.txt" CONTENT "${versions}")
