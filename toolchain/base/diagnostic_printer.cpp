#include "toolchain/base/diagnostic_printer.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"
#include "toolchain/base/excerpt.h"

namespace refract {
namespace {

constexpr int kSchemaVersion = 1;

struct Totals {
  int64_t errors = 0;
  int64_t warnings = 0;
};

// A total order under which only identical diagnostics are equivalent.
struct ByContent {
  static auto Key(Span span) {
    return std::tuple(span.file, span.begin, span.end);
  }
  static auto Key(const DiagnosticNote& note) {
    return std::tuple(Key(note.span), llvm::StringRef(note.message),
                      llvm::StringRef(note.add_import));
  }
  static auto Key(const Diagnostic& diagnostic) {
    return std::tuple(Key(diagnostic.span), diagnostic.severity,
                      diagnostic.code, llvm::StringRef(diagnostic.message));
  }

  bool operator()(const Diagnostic* a, const Diagnostic* b) const {
    if (Key(*a) != Key(*b)) return Key(*a) < Key(*b);
    return std::ranges::lexicographical_compare(
        a->notes, b->notes,
        [](const auto& x, const auto& y) { return Key(x) < Key(y); });
  }
};

// Keyed by the file's rank and the offset. Equal keys stay in the order raised.
using Ordered = std::multimap<std::pair<unsigned, uint32_t>, const Diagnostic*>;

Ordered Merge(llvm::ArrayRef<const Diagnostics*> lists) {
  Ordered merged;
  std::set<const Diagnostic*, ByContent> seen;
  llvm::DenseMap<FileId, unsigned> file_ranks;
  for (const Diagnostics* list : lists) {
    for (const Diagnostic& diagnostic : list->all()) {
      if (!seen.insert(&diagnostic).second) continue;
      const Span span = diagnostic.span;
      const unsigned rank =
          file_ranks.try_emplace(span.file, file_ranks.size()).first->second;
      merged.emplace(std::pair(rank, span.begin), &diagnostic);
    }
  }
  return merged;
}

llvm::StringRef SeverityName(Severity severity) {
  return severity == Severity::kError ? "error" : "warning";
}

class TextPrinter {
 public:
  TextPrinter(const SourceManager& sources, bool color, llvm::raw_ostream& out)
      : sources_(sources), color_(color), out_(out) {}

  void Print(const Diagnostic& diagnostic) {
    const llvm::StringRef style =
        diagnostic.severity == Severity::kError ? kRed : kYellow;
    // Prismio gives the faults of a manifest one line each, with no excerpt.
    const bool is_brief =
        diagnostic.code.starts_with("UMS") && diagnostic.span.IsValid();
    if (is_brief) {
      PrintPosition(diagnostic.span);
      out_ << ": ";
    }
    std::string heading = SeverityName(diagnostic.severity).str();
    if (!diagnostic.code.empty()) heading += "[" + diagnostic.code.str() + "]";
    Styled(style, heading);
    Styled(kBold, ": " + Printable(diagnostic.message));
    out_ << '\n';
    if (!is_brief) PrintPlace(diagnostic.span, style);
    for (const DiagnosticNote& note : diagnostic.notes) {
      out_ << "  ";
      Styled(kCyan, "note");
      out_ << ": " << Printable(note.message) << '\n';
      PrintPlace(note.span, kCyan);
    }
  }

  void PrintSummary(Totals totals) {
    if (totals.errors == 0) return;
    Styled(kRed, "error");
    Styled(kBold, ": aborting due to " + std::to_string(totals.errors) +
                      " previous error" + (totals.errors == 1 ? "" : "s"));
    out_ << '\n';
  }

 private:
  static constexpr llvm::StringLiteral kBold = "1";
  static constexpr llvm::StringLiteral kRed = "1;31";
  static constexpr llvm::StringLiteral kYellow = "1;33";
  static constexpr llvm::StringLiteral kBlue = "1;34";
  static constexpr llvm::StringLiteral kCyan = "1;36";

  void Styled(llvm::StringRef style, llvm::StringRef text) {
    if (color_) out_ << "\x1b[" << style << 'm';
    out_ << text;
    if (color_) out_ << "\x1b[0m";
  }

  void PrintPosition(Span span) {
    const Position position = sources_.Locate(span);
    out_ << Printable(position.path) << ':' << position.line << ':'
         << position.column;
  }

  void PrintPlace(Span span, llvm::StringRef caret_style) {
    if (!span.IsValid()) return;
    const Position position = sources_.Locate(span);
    const Excerpt excerpt = MakeExcerpt(
        sources_.LineText(span), position.column - 1, span.end - span.begin);
    const std::string number = std::to_string(position.line);
    const std::string margin(number.size(), ' ');
    Styled(kBlue, margin + "-->");
    out_ << ' ';
    PrintPosition(span);
    out_ << '\n';
    Styled(kBlue, margin + " |");
    out_ << '\n';
    Styled(kBlue, number + " |");
    out_ << ' ' << excerpt.text << '\n';
    Styled(kBlue, margin + " |");
    out_.indent(excerpt.mark_column + 1);
    Styled(caret_style, std::string(excerpt.mark_width, '^'));
    out_ << '\n';
  }

  const SourceManager& sources_;
  bool color_;
  llvm::raw_ostream& out_;
};

class JsonPrinter {
 public:
  JsonPrinter(const SourceManager& sources, llvm::raw_ostream& out)
      : sources_(sources), out_(out) {}

  void Print(const Diagnostic& diagnostic) {
    PrintRecord("diagnostic", [&](llvm::json::OStream& json) {
      json.attribute("severity", SeverityName(diagnostic.severity));
      json.attribute("code", TextOrNull(diagnostic.code));
      PrintBody(json, diagnostic.span, diagnostic.message);
    });
    for (const DiagnosticNote& note : diagnostic.notes) {
      PrintRecord("diagnostic", [&](llvm::json::OStream& json) {
        json.attribute("severity", "note");
        json.attribute("code", nullptr);
        PrintBody(json, note.span, note.message);
        if (note.add_import.empty()) return;
        json.attributeObject(
            "fix", [&] { json.attribute("addImport", Text(note.add_import)); });
      });
    }
  }

  void PrintSummary(Totals totals) {
    PrintRecord("summary", [&](llvm::json::OStream& json) {
      json.attribute("errors", totals.errors);
      json.attribute("warnings", totals.warnings);
    });
  }

 private:
  // A path, or a message that quotes one, need not be UTF-8, and JSON must be.
  static llvm::json::Value Text(llvm::StringRef text) {
    if (llvm::json::isUTF8(text)) return text;
    return llvm::json::fixUTF8(text);
  }

  static llvm::json::Value TextOrNull(llvm::StringRef text) {
    if (text.empty()) return nullptr;
    return Text(text);
  }

  void PrintRecord(llvm::StringRef kind,
                   llvm::function_ref<void(llvm::json::OStream&)> fields) {
    llvm::json::OStream json(out_);
    json.object([&] {
      json.attribute("kind", kind);
      json.attribute("schemaVersion", kSchemaVersion);
      fields(json);
    });
    out_ << '\n';
  }

  void PrintBody(llvm::json::OStream& json, Span span,
                 llvm::StringRef message) {
    const Position position = sources_.Locate(span);
    json.attribute("file", TextOrNull(position.path));
    json.attribute("line", position.line);
    json.attribute("column", position.column);
    json.attribute("length", span.end - span.begin);
    json.attribute("message", Text(message));
  }

  const SourceManager& sources_;
  llvm::raw_ostream& out_;
};

template <typename Printer>
void PrintAll(llvm::ArrayRef<const Diagnostics*> lists, Printer printer) {
  Totals totals;
  for (const auto& [place, diagnostic] : Merge(lists)) {
    printer.Print(*diagnostic);
    ++(diagnostic->severity == Severity::kError ? totals.errors
                                                : totals.warnings);
  }
  printer.PrintSummary(totals);
}

}  // namespace

void PrintDiagnostics(const SourceManager& sources,
                      llvm::ArrayRef<const Diagnostics*> lists,
                      PrintOptions options, llvm::raw_ostream& out) {
  // Standard error is unbuffered, so it is given the whole report at once.
  llvm::buffer_ostream buffered(out);
  if (options.format == DiagnosticFormat::kJson) {
    PrintAll(lists, JsonPrinter(sources, buffered));
  } else {
    PrintAll(lists, TextPrinter(sources, options.color, buffered));
  }
}

}  // namespace refract
