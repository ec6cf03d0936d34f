#include "toolchain/lower/alias_tags.h"

#include <string>

#include "llvm/ADT/SmallString.h"
#include "llvm/IR/Metadata.h"

namespace refract::lower {
namespace {

/// Names a class of element types. Types that `kCopy` may turn into each other,
/// such as `Char` and `U8`, are in one class.
std::string ElementClass(const mir::Type& type) {
  switch (type.kind) {
    case mir::TypeKind::kBool:
      return "bool";
    case mir::TypeKind::kInt:
      return "i" + std::to_string(type.bits);
    case mir::TypeKind::kPointer:
      return "pointer";
    case mir::TypeKind::kOptional:
      return ElementClass(*type.element);
    case mir::TypeKind::kVec:
      return "vec of " + ElementClass(*type.element);
    default:
      return type.unique_name;
  }
}

}  // namespace

AliasTags::AliasTags(llvm::LLVMContext& context)
    : builder_(context),
      root_(builder_.createTBAARoot("Prismio")),
      plain_(builder_.createTBAAScalarTypeNode("plain", root_)) {}

llvm::MDNode* AliasTags::VecWord(const mir::Type& vec, uint64_t offset) {
  return Tag(ElementClass(vec) + " at " + llvm::Twine(offset), root_);
}

llvm::MDNode* AliasTags::Field(const mir::Type& owner,
                               const mir::Field& field) {
  return Tag(llvm::Twine(field.type->is_counted ? "reference " : "field ") +
                 field.name + " of " + owner.unique_name,
             ParentFor(*field.type));
}

llvm::MDNode* AliasTags::Element(const mir::Type& element) {
  return Tag("element " + ElementClass(element), ParentFor(element));
}

llvm::MDNode* AliasTags::Tag(const llvm::Twine& name, llvm::MDNode* parent) {
  llvm::SmallString<64> buffer;
  llvm::StringRef text = name.toStringRef(buffer);
  llvm::MDNode*& tag = tags_[text];
  if (tag == nullptr) {
    llvm::MDNode* type = builder_.createTBAAScalarTypeNode(text, parent);
    tag = builder_.createTBAAStructTagNode(type, type, /*Offset=*/0);
  }
  return tag;
}

}  // namespace refract::lower
