// Turns the checker's types into MIR's, which decides how each is represented.

#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "toolchain/check/types.h"
#include "toolchain/mir/mir.h"

namespace refract::mir {

/// Adds types to a module, each once.
class TypeTable {
 public:
  TypeTable(const check::TypeStore& store, Module& module)
      : store_(store), module_(module) {}

  const Type* Of(const check::Type* type);

  const Type* Void() { return Of(store_.Void()); }
  const Type* Bool() { return Of(store_.Bool()); }
  const Type* Int() { return Of(store_.Int()); }
  const Type* Pointer() { return Of(store_.Ptr()); }
  const Type* Integer(unsigned bits, bool is_signed);
  const Type* Vec(const Type* element);
  const Type* View(const Type* element);

 private:
  const Type* Convert(const check::Type* source);
  const Type* Simple(TypeKind kind, const check::Type& source);
  const Type* Container(TypeKind kind, const Type* element,
                        uint32_t length = 0);
  const Type* Struct(const check::Type* source);
  const Type* Enum(const check::Type* source);
  /// Adds a type that its own members may mention.
  Type& Declare(TypeKind kind, const check::Type* source);
  std::vector<Field> FieldsOf(llvm::ArrayRef<check::Field> fields,
                              bool may_embed);

  const check::TypeStore& store_;
  Module& module_;
  llvm::DenseMap<const check::Type*, const Type*> converted_;
  llvm::StringMap<const Type*> simple_;
  std::map<std::tuple<TypeKind, const Type*, uint32_t>, const Type*>
      containers_;
};

}  // namespace refract::mir
