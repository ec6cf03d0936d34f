// The compiler is llvm-rc's, which LLVM does not ship as a library. The build
// takes it from the pinned source; see CMakeLists.txt.

#include "toolchain/binutils/resources.h"

#include <memory>
#include <set>
#include <system_error>
#include <utility>

#include "llvm-rc/ResourceFileWriter.h"
#include "llvm-rc/ResourceScriptCppFilter.h"
#include "llvm-rc/ResourceScriptParser.h"
#include "llvm-rc/ResourceScriptStmt.h"
#include "llvm-rc/ResourceScriptToken.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/WindowsResource.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include "toolchain/binutils/command_line.h"

namespace refract::binutils {
namespace {

namespace rc = llvm::rc;

/// The pages that `#pragma code_page` names, or else `given`.
std::set<unsigned> CodePagesOf(llvm::StringRef script, unsigned given) {
  std::set<unsigned> pages;
  for (llvm::StringRef line : llvm::split(script, '\n')) {
    if (!line.consume_front("#pragma code_page")) continue;
    unsigned page = 0;
    // `DEFAULT` is the one value that is no number.
    pages.insert(line.trim("() \t\r").getAsInteger(10, page) ? given : page);
  }
  if (pages.empty()) pages.insert(given);
  return pages;
}

/// llvm-rc ignores the pragma, and decodes a whole script by one of two pages.
/// Any page will do for ASCII.
llvm::Expected<rc::CodePage> ChooseCodePage(const std::set<unsigned>& pages,
                                            llvm::StringRef text) {
  for (rc::CodePage page : {rc::CpWin1252, rc::CpUtf8}) {
    if (pages.size() == 1 && pages.contains(page)) return page;
  }
  if (llvm::isASCII(text)) return rc::CpAcp;
  if (pages.size() > 1) return Failure("a script can have only one code page");
  return Failure("the code page " + llvm::Twine(*pages.begin()) +
                 " is not supported; use 1252, or 65001 for UTF-8");
}

llvm::Error WriteResources(rc::RCParser& parser, rc::ResourceFileWriter& writer,
                           uint16_t language) {
  constexpr unsigned kPrimaryBits = 10;
  if (auto error = rc::NullResource().visit(&writer)) return error;
  if (auto error = rc::LanguageResource(language % (1 << kPrimaryBits),
                                        language >> kPrimaryBits)
                       .visit(&writer)) {
    return error;
  }
  while (!parser.isEof()) {
    auto resource = parser.parseSingleResource();
    if (!resource) return resource.takeError();
    if (auto error = (*resource)->visit(&writer)) return error;
  }
  return writer.dumpAllStringTables();
}

}  // namespace

llvm::Error CompileScript(llvm::StringRef script, const ScriptOptions& options,
                          llvm::StringRef output) {
  // This drops directives, and the declarations that came from C's headers.
  std::string text = llvm::filterCppOutput(script);
  auto page = ChooseCodePage(CodePagesOf(script, options.code_page), text);
  if (!page) return page.takeError();
  auto tokens = llvm::tokenizeRC(text);
  if (!tokens) return tokens.takeError();
  rc::RCParser parser(std::move(*tokens));

  std::error_code failure;
  auto file = std::make_unique<llvm::raw_fd_ostream>(output, failure);
  if (failure) return llvm::errorCodeToError(failure);
  llvm::raw_fd_ostream& stream = *file;
  rc::WriterParams parameters = {
      .Include = {options.folders.begin(), options.folders.end()},
      .NoInclude = true,
      .InputFilePath = options.path,
      .CodePage = *page};
  rc::ResourceFileWriter writer(parameters, std::move(file));
  llvm::Error error = WriteResources(parser, writer, options.language);
  stream.close();
  failure = stream.error();
  stream.clear_error();
  return llvm::joinErrors(std::move(error), llvm::errorCodeToError(failure));
}

llvm::Expected<std::string> ResourceObject(llvm::MemoryBufferRef resources,
                                           llvm::Triple::ArchType machine) {
  using namespace llvm::COFF;
  if (llvm::identify_magic(resources.getBuffer()) !=
      llvm::file_magic::windows_resource) {
    return Failure("not a .res file");
  }
  auto file = llvm::object::WindowsResource::createWindowsResource(resources);
  if (!file) return file.takeError();
  llvm::object::WindowsResourceParser parser;
  std::vector<std::string> duplicates;
  if (auto error = parser.parse(file->get(), duplicates)) return error;
  if (!duplicates.empty()) return Failure(duplicates.front());

  MachineTypes type = IMAGE_FILE_MACHINE_AMD64;
  if (machine == llvm::Triple::aarch64) {
    type = IMAGE_FILE_MACHINE_ARM64;
  } else if (machine == llvm::Triple::x86) {
    type = IMAGE_FILE_MACHINE_I386;
  } else if (machine != llvm::Triple::x86_64) {
    return Failure("resources cannot be compiled for " +
                   llvm::Triple::getArchTypeName(machine));
  }
  auto object =
      llvm::object::writeWindowsResourceCOFF(type, parser, /*TimeDateStamp=*/0);
  if (!object) return object.takeError();
  return (*object)->getBuffer().str();
}

}  // namespace refract::binutils
