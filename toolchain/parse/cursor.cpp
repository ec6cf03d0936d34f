#include "toolchain/parse/cursor.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "toolchain/base/limits.h"
#include "toolchain/lex/brackets.h"

namespace refract::parse {
namespace {

using enum TokenKind;

// Whether a line that starts with this token goes on with the line before.
bool ContinuesLine(TokenKind kind) {
  switch (kind) {
    case kAnd:
    case kAs:
    case kElse:
    case kIs:
    case kOr:
    case kWhere:
    case kStringMiddle:
    case kStringEnd:
      return true;
    case kOpenParen:
    case kOpenSquare:
      return false;
    default:
      return lex::IsPunctuation(kind);
  }
}

}  // namespace

Cursor::Cursor(FileId file, const lex::TokenList& list,
               Diagnostics& diagnostics)
    : file_(file),
      list_(list),
      tokens_(list.tokens.data()),
      last_(static_cast<uint32_t>(list.tokens.size() - 1)),
      diagnostics_(diagnostics),
      brackets_are_reliable_(llvm::none_of(list.tokens, [](const Token& token) {
        return token.kind == kError;
      })) {}

const Token& Cursor::Expect(TokenKind kind) {
  if (!At(kind)) FailExpected(lex::Describe(kind));
  return Advance();
}

uint32_t Cursor::Open(TokenKind bracket) {
  const uint32_t opener = position_;
  Expect(bracket);
  return opener;
}

void Cursor::Close(uint32_t opener, const char* expected) {
  if (failed_) return;
  const Token& bracket = tokens_[opener];
  if (!bracket.unpaired && bracket.link == position_) {
    ++position_;
    return;
  }
  Diagnostic* error = FailExpected(expected);
  if (error && bracket.unpaired) {
    error->Note(SpanOf(bracket), "this `{0}` is never closed", Text(bracket));
  }
}

void Cursor::ParseList(TokenKind opener,
                       llvm::function_ref<void()> parse_element) {
  const uint32_t open = Open(opener);
  while (!failed_ && !lex::IsClosingBracket(Peek().kind)) {
    parse_element();
    if (!Take(kComma)) break;
  }
  Close(open, opener == kOpenParen    ? "`,` or `)`"
              : opener == kOpenSquare ? "`,` or `]`"
                                      : "`,` or `}`");
}

void Cursor::ParseMembers(llvm::function_ref<void()> parse_member) {
  const Token& brace = Expect(kOpenBrace);
  if (failed_) return;
  ParseMembersBefore(brace.link, parse_member);
  if (brace.unpaired) {
    ReportUnpaired(brace);
  } else {
    Advance();
  }
}

void Cursor::ParseMembersBefore(uint32_t end,
                                llvm::function_ref<void()> parse_member) {
  const llvm::SaveAndRestore outer_member(member_);
  const llvm::SaveAndRestore outer_end(members_end_, end);
  const bool outer_has_fault = std::exchange(member_has_fault_, false);
  while (position_ < end && !given_up_) {
    if (SkipStray()) continue;
    member_ = position_;
    parse_member();
    if (failed_) Recover();
  }
  member_has_fault_ |= outer_has_fault;
}

bool Cursor::EndMember() {
  if (failed_) Recover();
  // What looks whole may only have been cut short, as in `return )`.
  const bool is_cut = position_ < members_end_ && !Peek().starts_line &&
                      (At(kError) || lex::IsClosingBracket(Peek().kind));
  if (!std::exchange(member_has_fault_, false) && !is_cut && !given_up_) {
    return true;
  }
  const Span first = SpanOf(tokens_[member_]);
  dropped_.push_back(given_up_ ? first.To(SpanOf(tokens_[last_]))
                               : From(first));
  return false;
}

// Reports and skips a token that is best mended by deleting it.
bool Cursor::SkipStray() {
  const llvm::SaveAndRestore spoils_no_member(member_has_fault_);
  if (At(kSemicolon)) {
    Error(kTokenCode, Here(), "there is no `;`; remove it");
  } else if (lex::IsClosingBracket(Peek().kind)) {
    ReportUnpaired(Peek());
  } else {
    return false;
  }
  ++position_;
  return true;
}

void Cursor::ReportUnpaired(const Token& bracket) {
  if (!brackets_are_reliable_) {
    CountFault();
    return;
  }
  Error(kTokenCode, SpanOf(bracket),
        "this `" + Text(bracket) +
            (lex::IsOpeningBracket(bracket.kind) ? "` is never closed"
                                                 : "` closes nothing"));
}

void Cursor::CountFault() {
  ++fault_count_;
  member_has_fault_ = true;
}

Diagnostic* Cursor::Error(llvm::StringRef code, Span span,
                          const llvm::Twine& message) {
  if (failed_) return nullptr;
  CountFault();
  if (fault_count_ > limits::kSyntaxErrors) {
    GiveUp("too many errors; giving up on this file");
    return nullptr;
  }
  if (std::exchange(last_error_, span) == span) return nullptr;
  return &diagnostics_.Add(
      {.code = code, .span = span, .message = message.str()});
}

Diagnostic* Cursor::Fail(llvm::StringRef code, const llvm::Twine& message) {
  Diagnostic* error = nullptr;
  if (At(kError)) {
    CountFault();  // The lexer has reported it.
  } else {
    error = Error(code, Here(), message);
  }
  failed_ = true;
  return error;
}

Diagnostic* Cursor::FailExpected(const llvm::Twine& expected,
                                 llvm::StringRef code) {
  if (failed_) return nullptr;
  return Fail(code, "expected " + expected + ", found " + DescribeNext());
}

std::string Cursor::DescribeNext() const {
  constexpr size_t kLongestQuotedName = 40;
  const Token& token = Peek();
  if (token.kind == kName && Text(token).size() <= kLongestQuotedName) {
    return ("`" + Text(token) + "`").str();
  }
  return lex::Describe(token.kind);
}

void Cursor::GiveUp(const llvm::Twine& message) {
  if (given_up_) return;
  diagnostics_.Add(
      {.code = kTokenCode, .span = Here(), .message = message.str()});
  CountFault();
  failed_ = given_up_ = true;
}

// The walk starts at the member's first token, so that it leaves every group
// that the failure was in.
void Cursor::Recover() {
  if (given_up_) return;
  uint32_t index = Skip(member_);
  while (index < members_end_ && !StartsNextMember(index)) index = Skip(index);
  position_ = std::max(position_, index);
  failed_ = false;
}

void Cursor::RecoverAtBody(uint32_t header) {
  if (!failed_ || given_up_) return;
  for (uint32_t index = header; index < last_; index = Skip(index)) {
    const Token& token = tokens_[index];
    if (token.kind == kCloseBrace || StartsNextMember(index)) return;
    // A `{` with more on its line may as well start a literal.
    if (token.kind == kOpenBrace && index >= position_ &&
        tokens_[index + 1].starts_line) {
      position_ = index;
      failed_ = false;
      return;
    }
  }
}

// Layout means nothing to the grammar, but it is the best evidence of where a
// broken member ends: at a line that is indented no further.
bool Cursor::StartsNextMember(uint32_t index) const {
  const Token& token = tokens_[index];
  if (index < position_ || index == member_ || !token.starts_line ||
      ContinuesLine(token.kind)) {
    return false;
  }
  const Token& first = tokens_[member_];
  return !first.starts_line ||
         lex::Indentation(list_, token) <= lex::Indentation(list_, first);
}

// The index after the token at `index`, or after the group that it opens.
uint32_t Cursor::Skip(uint32_t index) const {
  const Token& token = tokens_[index];
  if (!lex::IsOpeningBracket(token.kind)) return index + 1;
  if (!token.unpaired) return token.link + 1;
  return token.kind == kOpenBrace ? token.link : index + 1;
}

Cursor::Nesting::Nesting(Cursor& cursor) : cursor_(cursor), subtree_(cursor) {
  if (++cursor.depth_ > limits::kNestingDepth && !cursor.failed_) {
    cursor.GiveUp("this is nested more deeply than the limit of " +
                  llvm::Twine(limits::kNestingDepth) + " levels");
  }
}

Cursor::Nesting::~Nesting() {
  --cursor_.depth_;
  cursor_.Grow();
}

void Cursor::Grow(size_t levels) {
  height_ += levels;
  if (height_ > limits::kTreeHeight && !failed_) {
    GiveUp(
        "this chain of operators, selections or `else if` is longer than the "
        "limit of " +
        llvm::Twine(limits::kTreeHeight) + "; split it");
  }
}

}  // namespace refract::parse
