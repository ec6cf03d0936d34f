#include "toolchain/check/pin_buffers.h"

#include "llvm/ADT/SetVector.h"
#include "toolchain/check/lookup.h"

namespace refract::check {

void PinBuffers(Context& context) {
  llvm::SetVector<const Type*> pinned;
  for (const Type& type : context.types.all()) {
    if (IsLibraryType(&type, "Buffer")) pinned.insert(&type);
  }
  if (pinned.empty()) return;

  llvm::DenseMap<const Type*, TypeList> holders;
  for (const Type& type : context.types.all()) {
    auto hold = [&](llvm::ArrayRef<Field> fields) {
      for (const Field& field : fields) holders[field.type].push_back(&type);
    };
    hold(type.members.fields);
    for (const Variant& variant : type.members.variants) hold(variant.fields);
    for (const Type* arg : type.args) holders[arg].push_back(&type);
  }
  for (size_t next = 0; next < pinned.size(); ++next) {
    pinned.insert_range(holders.lookup(pinned[next]));
  }
  for (Variable& variable : context.program.variables) {
    variable.is_pinned |= pinned.contains(variable.type);
  }
}

}  // namespace refract::check
