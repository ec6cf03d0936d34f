#include "toolchain/cc/assemble.h"

#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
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

llvm::MCTargetOptions ReadTargetOptions(const InputArgList& arguments) {
  llvm::MCTargetOptions options;
  options.MCNoExecStack = arguments.hasArg(OPT_mno_exec_stack);
  options.MCNoWarn = arguments.hasArg(OPT_massembler_no_warn);
  options.MCFatalWarnings = arguments.hasArg(OPT_massembler_fatal_warnings);
  options.MCNoTypeCheck = arguments.hasArg(OPT_mno_type_check);
  options.MCRelaxAll = arguments.hasArg(OPT_mrelax_all);
  options.MCSaveTempLabels = arguments.hasArg(OPT_msave_temp_labels);
  options.MCIncrementalLinkerCompatible =
      arguments.hasArg(OPT_mincremental_linker_compatible);
  options.Crel = arguments.hasArg(OPT_crel);
  options.ImplicitMapSyms = arguments.hasArg(OPT_mmapsyms_implicit);
  options.X86RelaxRelocations = !arguments.hasArg(OPT_mrelax_relocations_no);
  options.X86Sse2Avx = arguments.hasArg(OPT_msse2avx);
  options.EmitSFrameUnwind = arguments.hasArg(OPT_gsframe);
  options.EmitCompactUnwindNonCanonical =
      arguments.hasArg(OPT_femit_compact_unwind_non_canonical);
  options.ABIName = arguments.getLastArgValue(OPT_target_abi);
  options.EmitDwarfUnwind =
      llvm::StringSwitch<llvm::EmitDwarfUnwindType>(
          arguments.getLastArgValue(OPT_femit_dwarf_unwind_EQ))
          .Case("always", llvm::EmitDwarfUnwindType::Always)
          .Case("no-compact-unwind", llvm::EmitDwarfUnwindType::NoCompactUnwind)
          .Default(llvm::EmitDwarfUnwindType::Default);
  options.CompressDebugSections =
      llvm::StringSwitch<llvm::DebugCompressionType>(
          arguments.getLastArgValue(OPT_compress_debug_sections_EQ))
          .Case("zlib", llvm::DebugCompressionType::Zlib)
          .Case("zstd", llvm::DebugCompressionType::Zstd)
          .Default(llvm::DebugCompressionType::None);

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
  context.setDwarfDebugFlags(arguments.getLastArgValue(OPT_dwarf_debug_flags));
  if (arguments.hasFlag(OPT_gdwarf64, OPT_gdwarf32, /*Default=*/false))
    context.setDwarfFormat(llvm::dwarf::DWARF64);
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

llvm::SMDiagnostic ErrorOf(const std::string& message) {
  return {"", llvm::SourceMgr::DK_Error, message};
}

void RefuseUnread(const InputArgList& arguments, AssemblerReport report) {
  for (ID known : {OPT_INPUT, OPT_o, OPT_filetype, OPT_object_file_name_EQ})
    arguments.ClaimAllArgs(known);
  for (const llvm::opt::Arg* argument : arguments) {
    if (argument->isClaimed()) continue;
    report(ErrorOf("Refract's assembler does not offer `" +
                   argument->getAsString(arguments) + "`"));
  }
}

}  // namespace

InputArgList ParseAssemblerJob(llvm::ArrayRef<const char*> words) {
  unsigned missing_index = 0;
  unsigned missing_count = 0;
  return clang::getDriverOptTable().ParseArgs(
      words, missing_index, missing_count, llvm::opt::Visibility(CC1AsOption));
}

Assembled Assemble(const InputArgList& job, llvm::MemoryBufferRef source,
                   FileSystemPtr files, AssemblerReport report) {
  llvm::Triple triple(job.getLastArgValue(OPT_triple));
  std::string problem;
  const llvm::Target* target =
      llvm::TargetRegistry::lookupTarget(triple, problem);
  if (target == nullptr) {
    report(ErrorOf(problem));
    return {};
  }

  llvm::SourceMgr sources(std::move(files));
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(source), {});
  sources.setIncludeDirs(job.getAllArgValues(OPT_I));
  sources.setDiagHandler(
      [](const llvm::SMDiagnostic& found, void* to) {
        (*static_cast<AssemblerReport*>(to))(found);
      },
      &report);

  llvm::MCTargetOptions options = ReadTargetOptions(job);
  std::unique_ptr<llvm::MCRegisterInfo> registers(
      target->createMCRegInfo(triple));
  std::unique_ptr<llvm::MCAsmInfo> syntax(
      target->createMCAsmInfo(*registers, triple, options));
  std::unique_ptr<llvm::MCInstrInfo> instructions(target->createMCInstrInfo());
  std::unique_ptr<llvm::MCSubtargetInfo> processor(
      target->createMCSubtargetInfo(
          triple, job.getLastArgValue(OPT_target_cpu),
          llvm::join(job.getAllArgValues(OPT_target_feature), ",")));
  llvm::MCContext context(triple, syntax.get(), registers.get(),
                          processor.get(), &sources, &options);
  context.setDiagnosticHandler(
      [&](const llvm::SMDiagnostic& found, auto&&...) { report(found); });
  std::unique_ptr<llvm::MCObjectFileInfo> format(target->createMCObjectFileInfo(
      context, job.getLastArgValue(OPT_mrelocation_model) != "static"));
  context.setObjectFileInfo(format.get());
  ReadDebugOptions(job, source.getBufferIdentifier(), source.getBuffer(),
                   context);

  Assembled result;
  llvm::raw_svector_ostream out(result.object);
  llvm::raw_svector_ostream split_out(result.split_dwarf);
  std::unique_ptr<llvm::MCAsmBackend> back_end(
      target->createMCAsmBackend(*processor, *registers, options));
  std::unique_ptr<llvm::MCObjectWriter> writer =
      job.hasArg(OPT_split_dwarf_output)
          ? back_end->createDwoObjectWriter(out, split_out)
          : back_end->createObjectWriter(out);
  std::unique_ptr<llvm::MCStreamer> streamer(target->createMCObjectStreamer(
      triple, context, std::move(back_end), std::move(writer),
      std::unique_ptr<llvm::MCCodeEmitter>(
          target->createMCCodeEmitter(*instructions, context)),
      *processor));
  streamer->initSections(options.MCNoExecStack, *processor);
  llvm::VersionTuple sdk_version;
  // The driver has it from an Apple SDK, and has parsed it once.
  std::ignore =
      sdk_version.tryParse(job.getLastArgValue(OPT_target_sdk_version_EQ));
  streamer->emitVersionForTarget(triple, sdk_version, nullptr, {});
  streamer->setUseAssemblerInfoForParsing(true);
  DefineSymbols(job, *streamer);
  RefuseUnread(job, report);

  std::unique_ptr<llvm::MCAsmParser> parser(
      llvm::createMCAsmParser(sources, context, *streamer, *syntax));
  std::unique_ptr<llvm::MCTargetAsmParser> target_parser(
      target->createMCAsmParser(*processor, *parser, *instructions, options));
  parser->setTargetParser(*target_parser);
  parser->Run(/*NoInitialTextSection=*/false);
  return result;
}

}  // namespace refract::cc
