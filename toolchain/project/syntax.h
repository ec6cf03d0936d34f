// The syntax tree of a manifest, which knows no key or block by name.
//
//   manifest  = (constDecl | enumDecl | element)* ;
//   constDecl = "const" name "=" value ;
//   enumDecl  = "enum" name "{" variant ("," variant)* ","? "}" ;
//   variant   = name ("=" (string | integer | boolean))? ;
//   element   = name "=" value
//             | name "(" (scalar ("," scalar)*)? ")" block?
//             | name block ;
//   block     = "{" element* "}" ;
//   value     = scalar | "[" (scalar ("," scalar)* ","?)? "]" ;
//   scalar    = string | integer | boolean | name ;
//
// Any statement may end in `;`.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "toolchain/base/diagnostics.h"
#include "toolchain/base/source.h"

namespace refract::project {

/// A string of a manifest, and where it stands.
struct Located {
  std::string text;
  Span span;
};

struct Value {
  enum class Kind : uint8_t {
    kString,
    kInteger,
    kBoolean,
    kArray,
    /// Once constants are expanded, only `args` is left of this kind.
    kName,
    /// It had an error, and fits everywhere so as to raise no other.
    kError,
  };

  Kind kind = Kind::kError;
  Span span;
  /// A scalar, as `${...}` would show it.
  std::string text;
  std::vector<Value> items;
  /// Whether a constant had a part in it.
  bool is_expanded = false;
};

struct Element {
  enum class Kind : uint8_t { kKey, kCall, kBlock };

  Kind kind = Kind::kKey;
  Located name;
  /// The one value of a key, or the arguments of a call.
  std::vector<Value> values;
  /// A call may have none.
  std::optional<std::vector<Element>> block;
};

struct Binding {
  Located name;
  Value value;
};

/// `const`, which has one binding, or `enum`, which has one for each variant.
struct Declaration {
  std::optional<Located> enum_name;
  std::vector<Binding> bindings;
};

struct Document {
  std::vector<Declaration> declarations;
  std::vector<Element> elements;
};

/// Gives nothing if the file has syntax errors, and raises them all.
std::optional<Document> ParseDocument(const SourceManager& sources, FileId file,
                                      Diagnostics& diagnostics);

}  // namespace refract::project
