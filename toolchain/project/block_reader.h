// Takes the elements of one block of a manifest by name. What was never asked
// for is unknown, so the code that reads a block is also its only schema.

#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/project/syntax.h"

namespace refract::project {

enum class Presence : uint8_t { kOptional, kRequired };

/// A method that finds an element of the wrong form raises an error, and acts
/// as if it were absent.
class BlockReader {
 public:
  using Visitor = llvm::function_ref<void(BlockReader&)>;

  /// Calls `visit` with a reader of the block of `owner`, which may have none,
  /// and then reports the elements that it did not ask for.
  static void Read(const Element& owner, Diagnostics& diagnostics,
                   Visitor visit);

  /// `name = "text"`, which must not be empty.
  std::optional<Located> String(llvm::StringRef name,
                                Presence presence = Presence::kOptional);
  /// The same, for one of `choices`.
  std::optional<Located> Choice(llvm::StringRef name,
                                llvm::ArrayRef<llvm::StringRef> choices);
  std::optional<bool> Boolean(llvm::StringRef name);
  /// `name = ["text", ...]`, with one or more strings and none empty.
  std::vector<Located> Strings(llvm::StringRef name);
  /// `name = value`, of any kind.
  const Element* Key(llvm::StringRef name,
                     Presence presence = Presence::kOptional);

  /// Reads `name { }`, which may appear once.
  void Block(llvm::StringRef name, Visitor visit,
             Presence presence = Presence::kOptional);

  /// The calls of any of `names`, in order.
  std::vector<const Element*> Calls(llvm::ArrayRef<llvm::StringRef> names);

  /// The first element called `name`, whatever its form.
  const Element* Find(llvm::StringRef name) const;
  const Element& owner() const { return owner_; }

 private:
  BlockReader(const Element& owner, Diagnostics& diagnostics);

  const Element* TakeOne(llvm::StringRef name, Element::Kind kind,
                         Presence presence);
  bool HasForm(const Element& element, Element::Kind kind);
  void ReportUnknown();

  const Element& owner_;
  llvm::ArrayRef<Element> elements_;
  Diagnostics& diagnostics_;
  std::vector<llvm::StringRef> known_;
};

/// Whether `value` is a string, which `element` was given. Raises an error if
/// it is not, unless it has one already.
bool ExpectString(const Element& element, const Value& value,
                  Diagnostics& diagnostics);
/// The text of such a string, which must not be empty either.
std::optional<Located> ExpectText(const Element& element, const Value& value,
                                  Diagnostics& diagnostics);

/// The number of arguments that a call takes, and how a message says it.
struct Arity {
  size_t least = 1;
  size_t most = 1;
  llvm::StringRef wanted = "one string";
};
inline constexpr Arity kOneOrMore = {1, SIZE_MAX, "one or more strings"};

bool ExpectArity(const Element& call, Arity arity, Diagnostics& diagnostics);
void ExpectNoBlock(const Element& call, Diagnostics& diagnostics);

}  // namespace refract::project
