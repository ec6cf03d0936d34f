// The parser's place in the tokens, its errors, and how it goes on after one.
//
// After `Fail` the cursor reads as the end of the file. Every rule therefore
// runs to its end at once with no test of its own, until a list of declarations
// or statements calls `Recover`. What was built on the way is thrown away: the
// innermost statement or declaration that holds a fault is left out of the
// tree.

#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/lex/token.h"

namespace refract::parse {

using lex::Token;
using lex::TokenKind;
using lex::Word;

/// Prismio's codes for the kinds of syntax error.
inline constexpr llvm::StringLiteral kDeclarationCode = "P3001";
inline constexpr llvm::StringLiteral kExternValueCode = "P3004";
inline constexpr llvm::StringLiteral kExpressionCode = "P3101";
inline constexpr llvm::StringLiteral kTokenCode = "P3201";
inline constexpr llvm::StringLiteral kStatementCode = "P3301";

class Cursor {
 public:
  /// The text of each member that `EndMember` refused.
  const std::vector<Span>& dropped() const { return dropped_; }

 protected:
  Cursor(FileId file, const lex::TokenList& list, Diagnostics& diagnostics);

  // Reading.

  /// The token `ahead` places after the next one.
  const Token& Peek(uint32_t ahead = 0) const {
    return tokens_[failed_ ? last_ : std::min(position_ + ahead, last_)];
  }
  bool At(TokenKind kind, uint32_t ahead = 0) const {
    return Peek(ahead).kind == kind;
  }
  bool At(Word word, uint32_t ahead = 0) const {
    return Peek(ahead).word == word;
  }
  bool AtOnSameLine(TokenKind kind, uint32_t ahead = 0) const {
    return At(kind, ahead) && !Peek(ahead).starts_line;
  }
  bool AtTouching(TokenKind kind, uint32_t ahead = 0) const {
    return At(kind, ahead) && Peek(ahead).touches;
  }
  /// How far ahead the token is that follows the group opening at `ahead`.
  uint32_t AfterGroup(uint32_t ahead) const {
    return Peek(ahead).link + 1 - position_;
  }

  const Token& Advance() {
    const Token& token = Peek();
    if (token.kind != TokenKind::kEnd) ++position_;
    return token;
  }
  template <typename KindOrWord>
  bool Take(KindOrWord wanted) {
    if (!At(wanted)) return false;
    ++position_;
    return true;
  }
  const Token& Expect(TokenKind kind);

  /// Takes an opening bracket, and returns what `Close` needs.
  uint32_t Open(TokenKind bracket);
  /// Takes the partner of an opening bracket, or reports `expected`.
  void Close(uint32_t opener, const char* expected);
  /// Reads `opener`, then elements separated by commas, then its partner.
  void ParseList(TokenKind opener, llvm::function_ref<void()> parse_element);
  /// Reads braces and their members, going on after a member that fails.
  void ParseMembers(llvm::function_ref<void()> parse_member);
  /// The same, for the members from here to the end of the file.
  void ParseToEnd(llvm::function_ref<void()> parse_member) {
    ParseMembersBefore(last_, parse_member);
  }

  /// Goes past the member that is being read, and answers whether it is whole.
  /// If not, the caller must drop it. In a list that does not call this, a
  /// fault counts against the member that holds the list.
  bool EndMember();

  uint32_t position() const { return position_; }
  llvm::StringRef Value(const Token& token) const { return list_.Value(token); }
  llvm::StringRef Text(const Token& token) const { return list_.Text(token); }
  Span SpanOf(const Token& token) const {
    return {file_, token.begin, token.end};
  }
  Span Here() const { return SpanOf(tokens_[position_]); }
  /// From the start of `first` to the end of the last token taken.
  Span From(Span first) const {
    return {file_, first.begin,
            std::max(first.begin, tokens_[std::max(position_, 1U) - 1].end)};
  }

  // Errors.

  /// Reports a fault that leaves the parser sure of its place. The result is
  /// for adding notes, and is null when the fault only follows from another.
  Diagnostic* Error(llvm::StringRef code, Span span,
                    const llvm::Twine& message);
  /// Reports the next token, and abandons the member that is being read.
  Diagnostic* Fail(llvm::StringRef code, const llvm::Twine& message);
  Diagnostic* FailExpected(const llvm::Twine& expected,
                           llvm::StringRef code = kTokenCode);
  /// If the header that starts at `header` has failed, goes on at the `{` of
  /// its body, so that the errors in there are found too.
  void RecoverAtBody(uint32_t header);

  bool failed() const { return failed_; }

  // Limits.

  /// Measures the height of the tree that is built during its lifetime.
  class Subtree {
   public:
    explicit Subtree(Cursor& cursor)
        : cursor_(cursor), siblings_(std::exchange(cursor.height_, 0)) {}
    ~Subtree() { cursor_.height_ = std::max(cursor_.height_, siblings_); }

   private:
    Cursor& cursor_;
    size_t siblings_;
  };

  /// One level of nesting. Every recursion of the parser passes through one.
  class Nesting {
   public:
    explicit Nesting(Cursor& cursor);
    ~Nesting();

   private:
    Cursor& cursor_;
    Subtree subtree_;
  };

  /// Records that `levels` nodes were put on top of the current subtree.
  void Grow(size_t levels = 1);

 private:
  void ParseMembersBefore(uint32_t end,
                          llvm::function_ref<void()> parse_member);
  bool SkipStray();
  void CountFault();
  void Recover();
  bool StartsNextMember(uint32_t index) const;
  uint32_t Skip(uint32_t index) const;
  void ReportUnpaired(const Token& bracket);
  void GiveUp(const llvm::Twine& message);
  std::string DescribeNext() const;

  FileId file_;
  const lex::TokenList& list_;
  const Token* tokens_;
  uint32_t last_;
  Diagnostics& diagnostics_;
  /// Text that the lexer refused may have swallowed a bracket.
  bool brackets_are_reliable_;

  uint32_t position_ = 0;
  /// The first token of the innermost member that is being read.
  uint32_t member_ = 0;
  /// The token that ends that member's list.
  uint32_t members_end_ = 0;
  bool member_has_fault_ = false;
  bool failed_ = false;
  bool given_up_ = false;
  /// Of every fault that is met, whether it is reported or not.
  unsigned fault_count_ = 0;
  std::vector<Span> dropped_;
  Span last_error_;

  unsigned depth_ = 0;
  /// The height of the tallest finished tree in the innermost `Subtree`.
  size_t height_ = 0;
};

}  // namespace refract::parse
