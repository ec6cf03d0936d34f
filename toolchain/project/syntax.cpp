#include "toolchain/project/syntax.h"

#include <utility>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/JSON.h"
#include "toolchain/project/codes.h"
#include "toolchain/project/lexer.h"
#include "toolchain/project/limits.h"

namespace refract::project {
namespace {

/// A method that gives `false` or nothing has raised an error, and leaves it to
/// its caller to find the next statement.
class Parser {
 public:
  Parser(const SourceManager& sources, FileId file, Diagnostics& diagnostics)
      : sources_(sources),
        diagnostics_(diagnostics),
        lexer_(sources, file, diagnostics),
        token_(lexer_.Next()),
        next_(lexer_.Next()) {}

  Document ParseManifest();

 private:
  void ParseStatement(std::vector<Element>& elements, unsigned depth);
  bool ParseConstDecl();
  bool ParseEnumDecl();
  bool ParseVariant(Declaration& declaration);
  bool ParseElement(Element& element, unsigned depth);
  bool ParseBlock(std::vector<Element>& elements, unsigned depth);
  bool ParseValue(Value& value);
  bool ParseScalar(Value& value);
  bool ParseName(Located& name);
  /// Items with commas between them, and then `close`.
  bool ParseList(char close, bool allow_last_comma,
                 llvm::function_ref<bool()> parse_item);

  bool AtDeclaration() const;
  bool AtStatement() const;
  void SkipToStatement();

  Token Take() {
    return std::exchange(token_, std::exchange(next_, lexer_.Next()));
  }
  bool Accept(char mark);
  bool Expected(llvm::StringRef what);

  const SourceManager& sources_;
  Diagnostics& diagnostics_;
  Lexer lexer_;
  Token token_;
  Token next_;
  Document document_;
};

Document Parser::ParseManifest() {
  while (token_.kind != Token::Kind::kEnd) {
    if (token_.Is('}')) {
      diagnostics_.Error(kBadSyntax, Take().span, "this `}` closes no block");
    } else {
      ParseStatement(document_.elements, /*depth=*/0);
    }
  }
  return std::move(document_);
}

void Parser::ParseStatement(std::vector<Element>& elements, unsigned depth) {
  bool is_parsed = false;
  if (AtDeclaration()) {
    const Token keyword = Take();
    if (depth > 0) {
      diagnostics_.Error(kBadSyntax, keyword.span,
                         "`{0}` belongs at the top level, outside every block",
                         keyword.text);
    }
    is_parsed = keyword.text == "const" ? ParseConstDecl() : ParseEnumDecl();
  } else {
    is_parsed = ParseElement(elements.emplace_back(), depth);
  }
  if (!is_parsed) SkipToStatement();
  Accept(';');
}

bool Parser::ParseConstDecl() {
  Binding& binding =
      document_.declarations.emplace_back().bindings.emplace_back();
  return ParseName(binding.name) && (Accept('=') || Expected("`=`")) &&
         ParseValue(binding.value);
}

bool Parser::ParseEnumDecl() {
  Declaration& declaration = document_.declarations.emplace_back();
  if (!ParseName(declaration.enum_name.emplace())) return false;
  if (!Accept('{')) return Expected("`{`");
  if (token_.Is('}')) Expected("a variant");
  if (ParseList('}', /*allow_last_comma=*/true,
                [&] { return ParseVariant(declaration); })) {
    return true;
  }
  while (token_.kind != Token::Kind::kEnd && !Take().Is('}')) {
  }
  return false;
}

bool Parser::ParseVariant(Declaration& declaration) {
  Binding& variant = declaration.bindings.emplace_back();
  if (!ParseName(variant.name)) return false;
  variant.value = {.kind = Value::Kind::kString,
                   .span = variant.name.span,
                   .text = variant.name.text};
  if (!Accept('=')) return true;
  if (!ParseScalar(variant.value)) return false;
  if (variant.value.kind == Value::Kind::kName) {
    diagnostics_.Error(kBadSyntax, variant.value.span,
                       "a variant's value is a string, an integer, `true` or "
                       "`false`, and not a name");
  }
  return true;
}

bool Parser::ParseElement(Element& element, unsigned depth) {
  if (!ParseName(element.name)) return false;
  if (Accept('=')) return ParseValue(element.values.emplace_back());
  if (Accept('(')) {
    element.kind = Element::Kind::kCall;
    if (!ParseList(')', /*allow_last_comma=*/false, [&] {
          return ParseScalar(element.values.emplace_back());
        })) {
      return false;
    }
    if (!token_.Is('{')) return true;
  } else {
    element.kind = Element::Kind::kBlock;
    if (!token_.Is('{')) return Expected("`=`, `(` or `{`");
  }
  return ParseBlock(element.block.emplace(), depth + 1);
}

bool Parser::ParseBlock(std::vector<Element>& elements, unsigned depth) {
  const Span open = Take().span;
  if (depth > limits::kNestingDepth) {
    diagnostics_.Error(kOverLimit, open, "blocks are nested more than {0} deep",
                       limits::kNestingDepth);
    lexer_.GiveUp();
    token_ = next_ = lexer_.Next();
  }
  while (token_.kind != Token::Kind::kEnd) {
    if (Accept('}')) return true;
    ParseStatement(elements, depth);
  }
  if (!lexer_.gave_up()) {
    diagnostics_.Error(kBadSyntax, open, "this block is not closed");
  }
  return false;
}

bool Parser::ParseValue(Value& value) {
  if (!token_.Is('[')) return ParseScalar(value);
  value = {.kind = Value::Kind::kArray, .span = Take().span};
  return ParseList(']', /*allow_last_comma=*/true,
                   [&] { return ParseScalar(value.items.emplace_back()); });
}

bool Parser::ParseScalar(Value& value) {
  if (token_.kind == Token::Kind::kString) {
    value.kind = Value::Kind::kString;
  } else if (token_.kind == Token::Kind::kInteger) {
    value.kind = Value::Kind::kInteger;
  } else if (token_.kind != Token::Kind::kName || AtStatement()) {
    return Expected("a value");
  } else if (token_.text == "true" || token_.text == "false") {
    value.kind = Value::Kind::kBoolean;
  } else {
    value.kind = Value::Kind::kName;
  }
  value.span = token_.span;
  value.text = Take().text;
  return true;
}

bool Parser::ParseName(Located& name) {
  if (token_.kind != Token::Kind::kName) return Expected("a name");
  name.span = token_.span;
  name.text = Take().text;
  return true;
}

bool Parser::ParseList(char close, bool allow_last_comma,
                       llvm::function_ref<bool()> parse_item) {
  if (Accept(close)) return true;
  while (parse_item()) {
    if (Accept(close)) return true;
    if (!Accept(',')) return Expected(std::string("`,` or `") + close + "`");
    if (allow_last_comma && Accept(close)) return true;
  }
  return false;
}

bool Parser::AtDeclaration() const {
  return token_.kind == Token::Kind::kName &&
         (token_.text == "const" || token_.text == "enum") &&
         next_.kind == Token::Kind::kName;
}

bool Parser::AtStatement() const {
  return AtDeclaration() || (token_.kind == Token::Kind::kName &&
                             (next_.Is('=') || next_.Is('(') || next_.Is('{')));
}

/// Stops at the next statement of this block, or at the block's end.
void Parser::SkipToStatement() {
  size_t open_blocks = 0;
  while (token_.kind != Token::Kind::kEnd) {
    if (open_blocks == 0 && (token_.Is('}') || AtStatement())) return;
    if (token_.Is('{')) ++open_blocks;
    if (token_.Is('}')) --open_blocks;
    Take();
  }
}

bool Parser::Accept(char mark) {
  if (!token_.Is(mark)) return false;
  Take();
  return true;
}

bool Parser::Expected(llvm::StringRef what) {
  if (token_.kind == Token::Kind::kInvalid || lexer_.gave_up()) return false;
  const Span span = token_.span;
  if (token_.kind == Token::Kind::kEnd) {
    diagnostics_.Error(kBadSyntax, span, "expected {0}, but the file ends",
                       what);
  } else {
    diagnostics_.Error(kBadSyntax, span, "expected {0}, found `{1}`", what,
                       sources_.Text(span.file).slice(span.begin, span.end));
  }
  return false;
}

}  // namespace

std::optional<Document> ParseDocument(const SourceManager& sources, FileId file,
                                      Diagnostics& diagnostics) {
  if (sources.Text(file).size() > limits::kFileBytes) {
    diagnostics.Error(kOverLimit, {.file = file},
                      "a manifest may have at most {0} bytes",
                      limits::kFileBytes);
    return std::nullopt;
  }
  if (size_t at = 0; !llvm::json::isUTF8(sources.Text(file), &at)) {
    const auto place = static_cast<uint32_t>(at);
    diagnostics.Error(kBadToken, {file, place, place},
                      "a manifest must be UTF-8, and this is not");
    return std::nullopt;
  }
  const size_t earlier_errors = diagnostics.error_count();
  Document document = Parser(sources, file, diagnostics).ParseManifest();
  if (diagnostics.error_count() > earlier_errors) return std::nullopt;
  return document;
}

}  // namespace refract::project
