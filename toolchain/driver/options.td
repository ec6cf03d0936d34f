// The options of `refract`, for LLVM's option parser and for `--help`.

include "llvm/Option/OptParser.td"

// The commands that accept an option. command_table.h gives each its bit.
def kForBuild : OptionVisibility;
def kForRun : OptionVisibility;
def kForCheck : OptionVisibility;
def kForExplain : OptionVisibility;
def kForProjectBuild : OptionVisibility;
def kForProjectRun : OptionVisibility;
def kForTest : OptionVisibility;
def kForProjectTest : OptionVisibility;
def kForClean : OptionVisibility;
def kForPackageCreate : OptionVisibility;
def kForLibrary : OptionVisibility;
def kForKeygen : OptionVisibility;
def kForReleaseCreate : OptionVisibility;
def kForSdkInstall : OptionVisibility;
def kForTargetAdd : OptionVisibility;
// Those that print a report, and those with no option of their own.
def kForReports : OptionVisibility;
def kForOthers : OptionVisibility;

defvar linking = [kForBuild, kForRun, kForTest];
defvar compiling = !listconcat(linking, [kForCheck, kForExplain]);
defvar project = [kForProjectBuild, kForProjectRun, kForProjectTest];
defvar packaging = [kForPackageCreate, kForLibrary];
defvar any = !listconcat(compiling, project, packaging,
    [kForClean, kForKeygen, kForReleaseCreate, kForSdkInstall, kForTargetAdd,
     kForReports, kForOthers]);

class Section<string title> : OptionGroup<title>, HelpText<title>;
def CodeSection : Section<"Code">;
def EditorSection : Section<"For editors">;
def InputSection : Section<"C and libraries">;
def InsightSection : Section<"Insight">;
def OutputSection : Section<"Output">;
def ShippingSection : Section<"Shipping">;
def TargetSection : Section<"Targets">;
def NotOffered : OptionGroup<"not offered">;

class Switch<string name, list<OptionVisibility> commands>
    : Flag<["--"], name>, Visibility<commands>;

// `--name VALUE` and `--name=VALUE`.
multiclass Valued<string name, string meta, list<OptionVisibility> commands,
                  OptionGroup group, string help> {
  def NAME : Separate<["--"], name>, MetaVarName<meta>, Visibility<commands>,
      Group<group>, HelpText<help>;
  def NAME#Joined : Joined<["--"], name#"=">, Visibility<commands>,
      Alias<!cast<Option>(NAME)>;
}

def Output : Separate<["-"], "o">, MetaVarName<"FILE">, Group<OutputSection>,
    Visibility<!listconcat(linking, packaging)>,
    HelpText<"Write the program here; a name ending in .ll gets LLVM IR">;
defm OutDir : Valued<"out-dir", "DIR",
    [kForBuild, kForProjectBuild, kForReleaseCreate], OutputSection,
    "Write DIR/<target>/<name>; `dist` with several targets">;
defm Library : Valued<"library", "KINDS", [kForBuild, kForCheck], OutputSection,
    "Make a C library and its header: static, shared or static,shared">;
def Archive : Switch<"archive", [kForBuild, kForProjectBuild]>,
    Group<OutputSection>,
    HelpText<"Also write a .tar.gz or .zip for each target, and SHA256SUMS">;
defm DiagnosticFormat : Valued<"diagnostic-format", "FORMAT", any,
    OutputSection, "Report errors as `text` (the default) or `json`">;
def Json : Switch<"json", [kForReports]>, Group<OutputSection>,
    HelpText<"Print a list, or a package's report, as JSON">;

defm Target : Valued<"target", "LIST",
    !listconcat(compiling, project, packaging,
                [kForClean, kForReleaseCreate, kForSdkInstall]),
    TargetSection, "Targets with commas between them, or `all`">;
defm Cpu : Valued<"cpu", "NAME", linking, TargetSection,
    "Use this processor's instructions; `native` for this machine's">;
defm TargetFeatures : Valued<"target-features", "LIST", compiling, TargetSection,
    "Turn LLVM's features on or off, as in +avx2,-sse4a">;
defm CodeModel : Valued<"code-model", "MODEL", compiling, TargetSection,
    "small, kernel, medium or large">;
def NoRedZone : Switch<"no-red-zone", compiling>, Group<TargetSection>,
    HelpText<"Keep nothing below the stack pointer">;
def Freestanding : Switch<"freestanding", compiling>, Group<TargetSection>,
    HelpText<"Build with no C library and no start files">;
defm Sysroot : Valued<"sysroot", "DIR", linking, TargetSection,
    "Use the C library in DIR instead of the SDK's">;

defm Native : Valued<"native", "FILE", linking, InputSection,
    "Compile and link this C or assembly file too">;
defm NativeFlag : Valued<"native-flag", "FLAG",
    !listconcat(linking, [kForPackageCreate]), InputSection,
    "Give Clang this argument for each of those files">;
defm LinkArg : Valued<"link-arg", "ARG", linking, InputSection,
    "Link with this argument, such as -lz or -Wl,-z,now">;
defm Package : Valued<"package", "PACKAGE",
    !listconcat(compiling, [kForPackageCreate]), InputSection,
    "Let the source import this .plib file, or the installed NAME[@VERSION]">;
def UpdateLock : Switch<"update-lock", project>, Group<InputSection>,
    HelpText<"Choose a project's packages afresh, and lock those">;

def Release : Switch<"release", !listconcat(project, [kForClean])>,
    Group<CodeSection>, HelpText<"Use a project's `release` profile">;
def Optimize : Joined<["-"], "O">, MetaVarName<"LEVEL">, Group<CodeSection>,
    Visibility<linking>,
    HelpText<"0, 1, 2, 3, s or z; the default is 3, or 0 with -g">;
def DebugInfo : Flag<["-"], "g">, Group<CodeSection>, Visibility<linking>,
    HelpText<"Write debug information">;
def OverflowChecks : Switch<"overflow-checks", linking>, Group<CodeSection>,
    HelpText<"Stop the program when integer +, - or * overflows">;
def FastFloat : Switch<"fast-float", linking>, Group<CodeSection>,
    HelpText<"Let float sums be reordered, and products be fused with them">;
def StrictFloat : Switch<"strict-float", linking>, Group<CodeSection>,
    HelpText<"Keep floats in source order, which is the default">;
def Verify : Switch<"verify", !listconcat(linking, project)>,
    Group<CodeSection>,
    HelpText<"Make the program report leaks and bad releases as it ends">;
def AllowUnsafeModules : Switch<"allow-unsafe-modules",
    !listconcat(compiling, project, [kForPackageCreate])>,
    Group<CodeSection>, HelpText<"Honour `unsafe module` in your own files">;

defm Timeout : Valued<"timeout", "SECONDS", [kForTest, kForProjectTest],
    CodeSection, "How long each `test fn` may run; 60 by default">;

defm Dump : Valued<"dump", "PHASE", [kForBuild, kForCheck], InsightSection,
    "Print tokens, ast, types, mir, llvm or link, and stop">;
def Timings : Switch<"timings", !listconcat(compiling, project, packaging)>,
    Group<InsightSection>, HelpText<"Report how long each phase took">;

def Overlay : MultiArg<["--"], "overlay", 2>, MetaVarName<"FILE TEXT">,
    Visibility<[kForCheck]>, Group<EditorSection>,
    HelpText<"Read the file TEXT wherever FILE would be read">;
defm Module : Valued<"module", "NAME", [kForCheck], EditorSection,
    "Check the file as the module with this import path">;
def Partial : Switch<"partial", [kForCheck]>, Group<EditorSection>,
    HelpText<"After a syntax error or a failed import, check what did parse">;

defm PackageName : Valued<"name", "NAME", [kForPackageCreate], ShippingSection,
    "The new package's name">;
// For any other command, this prints Refract's own version.
defm Version : Valued<"version", "V", any, ShippingSection,
    "The version of the new package or release">;
defm Key : Valued<"key", "FILE", [kForKeygen, kForReleaseCreate],
    ShippingSection, "The secret key that signs a release">;
defm Level : Valued<"level", "N", [kForReleaseCreate], ShippingSection,
    "How hard to compress a release, from 1 to 19">;
defm From : Valued<"from", "SOURCE", [kForSdkInstall, kForTargetAdd],
    ShippingSection, "The folder or the HTTP(S) URL of a release">;
defm PublicKey : Valued<"public-key", "FILE", [kForSdkInstall], ShippingSection,
    "That source's public key, which is remembered">;

def Help : Switch<"help", any>;
def HelpAll : Switch<"help-all", any>, Alias<Help>;
def HelpShort : Flag<["-"], "h">, Visibility<any>, Alias<Help>;
def ProgramArguments : Option<["--"], "", KIND_REMAINING_ARGS>,
    Visibility<[kForRun, kForProjectRun]>;

// Prismio's options that ask for what Refract does anyway, or that steer an
// analysis which Refract does not have. None changes what a program does.
def Debug : Switch<"debug", linking>;
defm ForceLayout : Valued<"force-layout", "TYPE:N", linking, CodeSection, "">;

// Options of Prismio, or planned ones, that are refused by name. Their values
// do not matter, since nothing after them is read.
class Refused<string name> : Switch<name, any>, Group<NotOffered>;
multiclass RefusedValued<string name> {
  def NAME : Refused<name>;
  def NAME#Joined : Joined<["--"], name#"=">, Visibility<any>,
      Alias<!cast<Option>(NAME)>;
}

def Jit : Refused<"jit">;
defm Complete : RefusedValued<"complete">;
defm EmitIndex : RefusedValued<"emit-index">;
