#include "toolchain/cc/assemble.h"

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCAsmParser.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace refract::cc {
namespace {

using namespace clang::options;  // NOLINT(google-build-using-namespace)
using llvm::opt::InputArgList;

void Collect(const llvm::SMDiagnostic& found, void* outcome) {
  Message::Kind kind = Message::Kind::kNote;
  if (found.getKind() == llvm::SourceMgr::DK_Error) {
    kind = Message::Kind::kError;
  } else if (found.getKind() == llvm::SourceMgr::DK_Warning) {
    kind = Message::Kind::kWarning;
  }
  bool has_place = found.getLineNo() > 0;
  static_cast<Outcome*>(outcome)->messages.push_back(
      {kind, has_place ? found.getFilename().str() : "",
       static_cast<uint32_t>(found.getLineNo()),
       static_cast<uint32_t>(found.getColumnNo() + 1),
       found.getMessage().str()});
}

llvm::MCTargetOptions ReadTargetOptions(const InputArgList& arguments) {
  llvm::MCTargetOptions options;
  options.MCNoExecStack = arguments.hasArg(OPT_mno_exec_stack);
  options.MCNoWarn = arguments.hasArg(OPT_massembler_no_warn);
  options.MCFatalWarnings = arguments.hasArg(OPT_massembler_fatal_warnings);
  options.MCNoTypeCheck = arguments.hasArg(OPT_mno_type_check);
  options.MCRelaxAll = arguments.hasArg(OPT_mrelax_all);

  std::vector<const char*> words = {"-mllvm"};
  for (const llvm::opt::Arg* argument : arguments.filtered(OPT_mllvm)) {
    argument->claim();
    words.push_back(argument->getValue());
  }
  llvm::cl::ParseCommandLineOptions(static_cast<int>(words.size()),
                                    words.data());
  return options;
}

void ReadDebugOptions(const InputArgList& arguments, llvm::StringRef name,
                      llvm::StringRef text, llvm::MCContext& context) {
  context.setCompilationDir(
      arguments.getLastArgValue(OPT_fdebug_compilation_dir_EQ));
  context.setMainFileName(arguments.getLastArgValue(OPT_main_file_name));
  context.setDwarfDebugProducer(
      arguments.getLastArgValue(OPT_dwarf_debug_producer));
  for (const std::string& pair :
       arguments.getAllArgValues(OPT_fdebug_prefix_map_EQ)) {
    auto [from, to] = llvm::StringRef(pair).split('=');
    context.addDebugPrefixMapEntry(from.str(), to.str());
  }
  uint16_t version = 0;
  if (llvm::to_integer(arguments.getLastArgValue(OPT_dwarf_version_EQ),
                       version)) {
    context.setDwarfVersion(version);
  }
  if (arguments.hasArg(OPT_debug_info_kind_EQ)) {
    context.setGenDwarfForAssembly(true);
    context.setGenDwarfRootFile(name, text);
  }
}

void DefineSymbols(const InputArgList& arguments, llvm::MCStreamer& streamer) {
  for (const std::string& pair : arguments.getAllArgValues(OPT_defsym)) {
    auto [symbol, digits] = llvm::StringRef(pair).split('=');
    // The driver has refused any that is not a number.
    int64_t value = 0;
    llvm::to_integer(digits, value);
    streamer.getContext().setSymbolValue(streamer, symbol, value);
  }
}

void RefuseUnread(const InputArgList& arguments, Outcome& outcome) {
  for (ID known : {OPT_INPUT, OPT_o, OPT_filetype, OPT_target_abi,
                   OPT_object_file_name_EQ}) {
    arguments.ClaimAllArgs(known);
  }
  for (const llvm::opt::Arg* argument : arguments) {
    if (argument->isClaimed()) continue;
    outcome.AddError("Refract's assembler does not offer `" +
                     argument->getAsString(arguments) + "`");
  }
}

}  // namespace

void Assemble(llvm::ArrayRef<const char*> job, llvm::MemoryBufferRef source,
              FileSystemPtr files, Outcome& outcome) {
  unsigned missing_index = 0;
  unsigned missing_count = 0;
  InputArgList arguments = clang::getDriverOptTable().ParseArgs(
      job, missing_index, missing_count, llvm::opt::Visibility(CC1AsOption));
  llvm::Triple triple(arguments.getLastArgValue(OPT_triple));
  std::string problem;
  const llvm::Target* target =
      llvm::TargetRegistry::lookupTarget(triple, problem);
  if (target == nullptr) return outcome.AddError(problem);

  llvm::SourceMgr sources(std::move(files));
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(source), {});
  sources.setIncludeDirs(arguments.getAllArgValues(OPT_I));
  sources.setDiagHandler(Collect, &outcome);

  llvm::MCTargetOptions options = ReadTargetOptions(arguments);
  std::unique_ptr<llvm::MCRegisterInfo> registers(
      target->createMCRegInfo(triple));
  std::unique_ptr<llvm::MCAsmInfo> syntax(
      target->createMCAsmInfo(*registers, triple, options));
  std::unique_ptr<llvm::MCInstrInfo> instructions(target->createMCInstrInfo());
  std::unique_ptr<llvm::MCSubtargetInfo> processor(
      target->createMCSubtargetInfo(
          triple, arguments.getLastArgValue(OPT_target_cpu),
          llvm::join(arguments.getAllArgValues(OPT_target_feature), ",")));
  llvm::MCContext context(triple, syntax.get(), registers.get(),
                          processor.get(), &sources, &options);
  context.setDiagnosticHandler([&](const llvm::SMDiagnostic& found, auto&&...) {
    Collect(found, &outcome);
  });
  std::unique_ptr<llvm::MCObjectFileInfo> format(target->createMCObjectFileInfo(
      context, arguments.getLastArgValue(OPT_mrelocation_model) != "static"));
  context.setObjectFileInfo(format.get());
  ReadDebugOptions(arguments, source.getBufferIdentifier(), source.getBuffer(),
                   context);

  llvm::SmallString<0> object;
  llvm::raw_svector_ostream out(object);
  std::unique_ptr<llvm::MCAsmBackend> back_end(
      target->createMCAsmBackend(*processor, *registers, options));
  std::unique_ptr<llvm::MCObjectWriter> writer =
      back_end->createObjectWriter(out);
  std::unique_ptr<llvm::MCStreamer> streamer(target->createMCObjectStreamer(
      triple, context, std::move(back_end), std::move(writer),
      std::unique_ptr<llvm::MCCodeEmitter>(
          target->createMCCodeEmitter(*instructions, context)),
      *processor));
  streamer->initSections(options.MCNoExecStack, *processor);
  streamer->emitVersionForTarget(triple, {}, nullptr, {});
  streamer->setUseAssemblerInfoForParsing(true);
  DefineSymbols(arguments, *streamer);
  RefuseUnread(arguments, outcome);

  std::unique_ptr<llvm::MCAsmParser> parser(
      llvm::createMCAsmParser(sources, context, *streamer, *syntax));
  std::unique_ptr<llvm::MCTargetAsmParser> target_parser(
      target->createMCAsmParser(*processor, *parser, *instructions, options));
  parser->setTargetParser(*target_parser);
  parser->Run(/*NoInitialTextSection=*/false);
  outcome.object = object.str();
}

}  // namespace refract::cc
