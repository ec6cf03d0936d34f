#include "toolchain/lower/static_data.h"

#include <algorithm>
#include <array>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/ErrorHandling.h"

namespace refract::lower {
namespace {

using mir::ConstantKind;
using mir::TypeKind;

constexpr uint32_t kImmortalCount = 0xFFFF'FFFF;

}  // namespace

bool RefersToStorage(const mir::Type& type) {
  return type.kind == TypeKind::kFlat || type.kind == TypeKind::kView;
}

/// Static data under construction: constants at rising offsets, and zeros in
/// between.
class StaticData::Image {
 public:
  explicit Image(const llvm::Module& module) : module_(module) {}

  void Put(uint64_t offset, llvm::Constant* piece) {
    PadTo(offset);
    pieces_.push_back(piece);
    size_ += module_.getDataLayout().getTypeAllocSize(piece->getType());
  }

  llvm::Constant* Finish(uint64_t size) {
    PadTo(size);
    if (pieces_.size() == 1) {
      return pieces_.front();
    }
    // An array of numbers is far smaller in LLVM than a struct of them.
    if (!pieces_.empty() && llvm::all_of(pieces_, [&](llvm::Constant* piece) {
          return piece->getType() == pieces_.front()->getType();
        })) {
      return llvm::ConstantArray::get(
          llvm::ArrayType::get(pieces_.front()->getType(), pieces_.size()),
          pieces_);
    }
    return llvm::ConstantStruct::getAnon(module_.getContext(), pieces_,
                                         /*Packed=*/true);
  }

 private:
  void PadTo(uint64_t offset) {
    if (offset > size_) {
      pieces_.push_back(llvm::ConstantAggregateZero::get(llvm::ArrayType::get(
          llvm::Type::getInt8Ty(module_.getContext()), offset - size_)));
      size_ = offset;
    }
  }

  const llvm::Module& module_;
  std::vector<llvm::Constant*> pieces_;
  uint64_t size_ = 0;
};

Value StaticData::ValueOf(const mir::Constant& constant) {
  const mir::Type& type = *constant.type;
  const Layout& layout = layouts_.Of(type);
  if (layout.in_memory) {
    return {NewConstant(BytesOf(constant), layout.align, "constant")};
  }
  Value value;
  switch (constant.kind) {
    case ConstantKind::kZero:
      for (const Part& part : layout.parts) {
        value.push_back(llvm::Constant::getNullValue(part.type));
      }
      if (type.kind == TypeKind::kOptional &&
          NoneFormOf(type) == NoneForm::kStringLength) {
        value[kStringLow] = Integer(64, kNoString);
      }
      return value;
    case ConstantKind::kBits: {
      llvm::Type* scalar = layout.parts[0].type;
      return {llvm::ConstantExpr::getBitCast(
          llvm::ConstantInt::get(
              module_.getContext(),
              constant.bits.zextOrTrunc(scalar->getScalarSizeInBits())),
          scalar)};
    }
    case ConstantKind::kString:
      return StringValue(constant.text);
    case ConstantKind::kCString:
      return {CString(constant.text)};
    case ConstantKind::kFunction:
      return {llvm::ConstantExpr::getPtrToInt(functions_.at(constant.function),
                                              layout.parts[0].type)};
    case ConstantKind::kSome:
      value = ValueOf(*constant.parts[0]);
      if (NoneFormOf(type) == NoneForm::kFlag) {
        value.push_back(Integer(1, 1));
      }
      return value;
    case ConstantKind::kParts:
      if (type.kind == TypeKind::kObject) return {ObjectBlock(constant)};
      return ReferenceValue(constant, NewStorage(constant));
  }
  llvm_unreachable("unknown constant kind");
}

llvm::Constant* StaticData::BytesOf(const mir::Constant& constant) {
  Image image(module_);
  Write(image, 0, constant);
  return image.Finish(layouts_.Of(*constant.type).size);
}

llvm::GlobalVariable* StaticData::NewStorage(const mir::Constant& constant) {
  const mir::Type& type = *constant.type;
  assert(RefersToStorage(type));
  Image image(module_);
  uint64_t size = 0;
  llvm::Align align;
  if (type.kind == TypeKind::kFlat) {
    WriteFields(image, 0, constant);
    size = layouts_.Fields(type).size;
    align = layouts_.Fields(type).align;
  } else {
    WriteElements(image, 0, constant);
    size = layouts_.Stride(type) * constant.parts.size();
    align = layouts_.Of(*type.element).align;
  }
  return NewVariable(image.Finish(size), align);
}

llvm::Constant* StaticData::ObjectBlock(const mir::Constant& constant) {
  const Record& record = layouts_.Fields(*constant.type);
  Image image(module_);
  image.Put(0, Integer(32, kImmortalCount));
  WriteFields(image, record.OffsetInBlock(), constant);
  return NewVariable(image.Finish(record.BlockSize()),
                     std::max(record.align, llvm::Align(kRefractSizeStep)));
}

llvm::GlobalVariable* StaticData::NewVariable(llvm::Constant* bytes,
                                              llvm::Align align) {
  llvm::GlobalVariable* storage = NewConstant(bytes, align, "storage");
  storage->setConstant(false);
  storage->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::None);
  return storage;
}

llvm::Constant* StaticData::ReferenceTo(const mir::Constant& constant,
                                        llvm::GlobalVariable* storage) {
  Image image(module_);
  WriteParts(image, 0, *constant.type, ReferenceValue(constant, storage));
  return image.Finish(layouts_.Of(*constant.type).size);
}

llvm::Constant* StaticData::EmptyBlock() {
  if (empty_block_ == nullptr) {
    empty_block_ = NewConstant(Integer(64, kImmortalCount),
                               llvm::Align(kRefractSizeStep), "empty");
  }
  return empty_block_;
}

llvm::Constant* StaticData::VariantBlock(const mir::Type& type,
                                         size_t variant) {
  llvm::Constant*& block = variant_blocks_[{&type, variant}];
  if (block == nullptr) {
    const Record& record = layouts_.Variants(type)[variant];
    Image image(module_);
    image.Put(0, Integer(32, kImmortalCount));
    WriteParts(image, record.OffsetInBlock(), *type.element,
               {llvm::ConstantInt::get(module_.getContext(),
                                       type.variants[variant].number)});
    block = NewConstant(image.Finish(record.BlockSize()),
                        llvm::Align(kRefractSizeStep), "variant");
  }
  return block;
}

llvm::Constant* StaticData::CString(llvm::StringRef text) {
  llvm::Constant*& address = c_strings_[text];
  if (address == nullptr) {
    address = NewConstant(
        llvm::ConstantDataArray::getString(module_.getContext(), text),
        llvm::Align(1), "text");
  }
  return address;
}

llvm::GlobalVariable* StaticData::NewConstant(llvm::Constant* bytes,
                                              llvm::Align align,
                                              const llvm::Twine& name) {
  auto* variable = new llvm::GlobalVariable(
      module_, bytes->getType(), /*isConstant=*/true,
      llvm::GlobalValue::PrivateLinkage, bytes, "refract." + name);
  variable->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
  variable->setAlignment(align);
  return variable;
}

Value StaticData::StringValue(llvm::StringRef text) {
  if (text.size() > kInlineStringLimit) {
    return {
        Integer(64, text.size()),
        llvm::ConstantExpr::getPtrToInt(
            StringBuffer(text), llvm::Type::getInt64Ty(module_.getContext()))};
  }
  std::array<char, 16> bytes = {static_cast<char>(text.size())};
  llvm::copy(text, bytes.begin() + 4);
  return {Integer(64, llvm::support::endian::read64le(bytes.data())),
          Integer(64, llvm::support::endian::read64le(bytes.data() + 8))};
}

llvm::Constant* StaticData::StringBuffer(llvm::StringRef text) {
  llvm::Constant*& buffer = string_buffers_[text];
  if (buffer == nullptr) {
    Image image(module_);
    image.Put(0, Integer(32, kImmortalCount));
    image.Put(kRefractBufferPrefix,
              llvm::ConstantDataArray::getString(module_.getContext(), text,
                                                 /*AddNull=*/false));
    buffer = NewConstant(image.Finish(kRefractBufferPrefix + text.size()),
                         llvm::Align(kRefractSizeStep), "string");
  }
  return buffer;
}

Value StaticData::ReferenceValue(const mir::Constant& constant,
                                 llvm::Constant* storage) {
  llvm::Constant* no_block = llvm::Constant::getNullValue(storage->getType());
  if (constant.type->kind == TypeKind::kFlat) {
    return {storage, no_block};
  }
  return {storage, Integer(32, constant.parts.size()), no_block};
}

void StaticData::Write(Image& image, uint64_t offset,
                       const mir::Constant& constant) {
  const mir::Type& type = *constant.type;
  if (constant.kind == ConstantKind::kSome) {
    Write(image, offset, *constant.parts[0]);
    if (NoneFormOf(type) == NoneForm::kFlag) {
      image.Put(offset + layouts_.Of(*type.element).size, Integer(8, 1));
    }
  } else if (constant.kind == ConstantKind::kString &&
             constant.text.size() > kInlineStringLimit) {
    // An object file cannot widen a 32-bit address to the high word.
    image.Put(offset, Integer(64, constant.text.size()));
    image.Put(offset + 8, StringBuffer(constant.text));
  } else if (layouts_.Of(type).in_memory) {
    WriteElements(image, offset, constant);
  } else if (RefersToStorage(type)) {
    WriteParts(image, offset, type,
               ReferenceValue(constant, NewStorage(constant)));
  } else {
    WriteParts(image, offset, type, ValueOf(constant));
  }
}

void StaticData::WriteParts(Image& image, uint64_t offset,
                            const mir::Type& type, const Value& value) {
  for (auto [part, word] : llvm::zip_equal(layouts_.Of(type).parts, value)) {
    auto* piece = llvm::cast<llvm::Constant>(word);
    if (part.type != part.stored_type) {
      const llvm::APInt& number = piece->getUniqueInteger();
      unsigned bits = part.stored_type->getIntegerBitWidth();
      piece = llvm::ConstantInt::get(part.stored_type, part.is_signed
                                                           ? number.sext(bits)
                                                           : number.zext(bits));
    }
    image.Put(offset + part.offset, piece);
  }
}

void StaticData::WriteElements(Image& image, uint64_t offset,
                               const mir::Constant& constant) {
  for (const mir::Constant* element : constant.parts) {
    Write(image, offset, *element);
    offset += layouts_.Stride(*constant.type);
  }
}

void StaticData::WriteFields(Image& image, uint64_t offset,
                             const mir::Constant& constant) {
  const Record& record = layouts_.Fields(*constant.type);
  for (auto [index, field] : llvm::enumerate(constant.parts)) {
    if (constant.type->fields[index].embedded) {
      WriteFields(image, offset + record.offsets[index], *field);
    } else {
      Write(image, offset + record.offsets[index], *field);
    }
  }
}

llvm::ConstantInt* StaticData::Integer(unsigned bits, uint64_t value) {
  return llvm::ConstantInt::get(module_.getContext(), llvm::APInt(bits, value));
}

}  // namespace refract::lower
