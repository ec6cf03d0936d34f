#include "toolchain/mir/escapes.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "toolchain/mir/effects.h"

namespace refract::mir {
namespace {

using enum Escape::Kind;

// In bytes. A recursive function gets little, since its frames pile up.
constexpr uint64_t kLargestObject = 512;
constexpr uint64_t kFrameBudget = 4096;
constexpr uint64_t kRecursiveFrameBudget = 192;

/// Whether a value refers to a block that could lie in a frame.
bool RefersToObject(const Type& type) {
  const Type& held = type.kind == TypeKind::kOptional ? *type.element : type;
  return held.is_counted && held.kind != TypeKind::kString;
}

/// Whether all objects of the type have one size.
bool IsRelocatable(const Type& type) {
  return type.kind == TypeKind::kFlat || type.kind == TypeKind::kObject ||
         type.kind == TypeKind::kVec;
}

uint64_t SizeOfFields(llvm::ArrayRef<Field> fields);

/// About the size of a value on a 64-bit target.
uint64_t SizeOfValue(const Type& type) {
  constexpr uint64_t kWord = 8;
  uint64_t size = 0;
  switch (type.kind) {
    case TypeKind::kBool:
      return 1;
    case TypeKind::kInt:
      return (type.bits + 7) / 8;
    case TypeKind::kArray:
      return std::min(SizeOfValue(*type.element), kLargestObject) * type.length;
    case TypeKind::kOptional:
      return SizeOfValue(*type.element) + 1;
    case TypeKind::kInlineEnum:
      for (const Variant& variant : type.variants) {
        size = std::max(size, SizeOfFields(variant.fields));
      }
      return kWord + size;
    case TypeKind::kString:
    case TypeKind::kFlat:
    case TypeKind::kSlice:
    case TypeKind::kView:
      return 2 * kWord;
    default:
      return kWord;
  }
}

/// The count stops soon after `kLargestObject`.
uint64_t SizeOfFields(llvm::ArrayRef<Field> fields) {
  uint64_t size = 0;
  for (const Field& field : fields) {
    if (size > kLargestObject) break;
    size += field.embedded ? SizeOfFields(field.type->fields)
                           : SizeOfValue(*field.type);
  }
  return size;
}

/// About the size of the object that `instr` makes or moves.
uint64_t SizeOfObject(const Type& type, const Instr& instr) {
  switch (type.kind) {
    case TypeKind::kVec:
      return 24;
    case TypeKind::kBoxedEnum:
      return 16 + SizeOfFields(type.variants[instr.index].fields);
    case TypeKind::kView:
      return 16 + (instr.operands.size() * SizeOfValue(*type.element));
    default:
      return 8 + SizeOfFields(type.fields);
  }
}

}  // namespace

/// States what the body of one function means for its webs.
class Escapes::Scanner {
 public:
  Scanner(Escapes& analysis, FunctionId id)
      : analysis_(analysis),
        id_(id),
        function_(analysis.module_.functions[id]),
        webs_(analysis.webs_[id]),
        has_place_(webs_.size()),
        room_(analysis.graph_.IsRecursive(id) ? kRecursiveFrameBudget
                                              : kFrameBudget) {}

  void Run() {
    for (LocalId param = 0; param < function_.params.size(); ++param) {
      if (webs_[param] == kNoWeb) continue;
      ComesFromElsewhere(param, {});
      // Releasing a flat struct with no block does nothing, but any other
      // object would be freed.
      if (function_.params[param].is_owned &&
          TypeOf(param).kind != TypeKind::kFlat) {
        LetEscape(param, {kStored, function_.span});
      }
    }
    for (const Block& block : function_.blocks) {
      for (const Instr& instr : block.instrs) {
        for (size_t at = 0; at < instr.operands.size(); ++at) Use(instr, at);
        if (HasWeb(instr.result)) Define(instr);
      }
      if (HasWeb(block.exit.value)) Return(block.exit);
    }
  }

 private:
  const Type& TypeOf(LocalId local) const {
    return *function_.locals[local].type;
  }
  bool HasWeb(LocalId local) const {
    return local != kNoLocal && webs_[local] != kNoWeb;
  }
  void LetEscape(LocalId local, Escape reason) {
    analysis_.causes_.emplace_back(Escaping(webs_[local]), reason);
  }
  void StaysOnHeap(LocalId local, Escape reason) {
    analysis_.lesser_causes_.emplace_back(OnHeap(webs_[local]), reason);
  }
  void ComesFromElsewhere(LocalId local, Span span) {
    StaysOnHeap(local, {kMixed, span});
  }
  void Imply(FactId premise, FactId fact, Escape reason) {
    analysis_.facts_[premise].implies.push_back({fact, reason});
  }

  void Use(const Instr& instr, size_t position) {
    LocalId local = instr.operands[position];
    if (!HasWeb(local)) return;
    if (instr.op == Op::kRetain) {
      analysis_.lesser_causes_.emplace_back(Escaping(webs_[local]),
                                            Escape{kShared, instr.span});
    } else if (instr.op == Op::kCall) {
      Pass(instr, position);
    } else if (Exposes(instr)) {
      LetEscape(local, {kExposed, instr.span});
    } else if (Consumes(function_, instr, position)) {
      // A vector takes a copy of a flat struct, and releases the original.
      bool is_copied =
          instr.op == Op::kBuiltin && TypeOf(local).kind == TypeKind::kFlat;
      if (!is_copied) LetEscape(local, {kStored, instr.span});
    }
  }

  void Pass(const Instr& call, size_t position) {
    const Function& callee = *call.callee;
    LocalId argument = call.operands[position];
    Escape reason = {kPassed, call.span, &callee};
    if (position >= callee.params.size() || callee.markers.is_naked) {
      LetEscape(argument, reason);
    } else if (!callee.blocks.empty()) {
      WebId param = analysis_.webs_[analysis_.graph_.IdOf(callee)][position];
      Imply(Escaping(param), Escaping(webs_[argument]), reason);
    } else if (callee.params[position].may_escape) {
      LetEscape(argument, reason);
    }
  }

  void Define(const Instr& instr) {
    LocalId result = instr.result;
    if (instr.op == Op::kCall) {
      FunctionId callee = analysis_.graph_.IdOf(*instr.callee);
      Imply(ReturnsBlock(callee), OnHeap(webs_[result]), {kMixed, instr.span});
      if (!instr.callee->blocks.empty() && IsRelocatable(TypeOf(result))) {
        analysis_.calls_.push_back({id_, callee, webs_[result]});
        NeedsPlace(instr);
      }
    } else if (MakesObject(function_, instr)) {
      NeedsPlace(instr);
    } else if (!SharesBlock(function_, instr)) {
      ComesFromElsewhere(result, instr.span);
    } else if (function_.locals[result].is_owner &&
               OriginOf(instr) == Origin::kSame) {
      ChangeOwner(instr);
    }
  }

  void ChangeOwner(const Instr& instr) {
    const Type& type = TypeOf(instr.result);
    if (IsRelocatable(type) && instr.op == Op::kCopy) {
      NeedsPlace(instr);
    } else if (type.kind == TypeKind::kBoxedEnum ||
               type.kind == TypeKind::kView) {
      LetEscape(instr.result, {kMoved, instr.span});
    } else {
      LetEscape(instr.result, {kWrapped, instr.span});
    }
  }

  void NeedsPlace(const Instr& instr) {
    if (has_place_[instr.result]) return;
    has_place_[instr.result] = true;
    uint64_t size = SizeOfObject(TypeOf(instr.result), instr);
    if (size > std::min(room_, kLargestObject)) {
      StaysOnHeap(instr.result, {kTooLarge, instr.span});
    } else {
      room_ -= size;
    }
  }

  void Return(const Exit& exit) {
    WebId web = webs_[exit.value];
    analysis_.is_returned_[web] = true;
    Imply(OnHeap(web), ReturnsBlock(id_), {});
    Imply(ReturnsBlock(id_), Escaping(web), {kReturned, exit.span});
  }

  Escapes& analysis_;
  FunctionId id_;
  const Function& function_;
  llvm::ArrayRef<WebId> webs_;
  std::vector<bool> has_place_;
  uint64_t room_;
};

Escapes::Escapes(const Module& module, const CallGraph& graph)
    : module_(module),
      graph_(graph),
      facts_(module.functions.size()),
      webs_(module.functions.size()) {
  for (FunctionId id = 0; id < webs_.size(); ++id) FindWebs(id);
  is_returned_.resize(facts_.size());
  for (FunctionId id = 0; id < webs_.size(); ++id) {
    if (!module.functions[id].blocks.empty()) Scanner(*this, id).Run();
  }
  for (auto [fact, reason] : causes_) Establish(fact, reason);
  KeepConventions();
  for (auto [fact, reason] : lesser_causes_) Establish(fact, reason);
  KeepUnwantedResults();
}

std::optional<Escape> Escapes::WhyOnHeap(FunctionId function,
                                         LocalId local) const {
  return facts_[OnHeap(webs_[function][local])].reason;
}

bool Escapes::IsInFrame(FunctionId function, LocalId local) const {
  WebId web = webs_[function][local];
  return web != kNoWeb && !Holds(OnHeap(web));
}

bool Escapes::MayEscape(FunctionId function, LocalId param) const {
  WebId web = webs_[function][param];
  return web != kNoWeb && Holds(Escaping(web));
}

bool Escapes::FillsResult(FunctionId function) const {
  return !Holds(ReturnsBlock(function));
}

void Escapes::FindWebs(FunctionId id) {
  const Function& function = module_.functions[id];
  llvm::IntEqClasses classes(function.locals.size());
  for (const Block& block : function.blocks) {
    for (const Instr& instr : block.instrs) {
      if (instr.result != kNoLocal && SharesBlock(function, instr)) {
        classes.join(instr.result, instr.operands[0]);
      }
    }
  }
  classes.compress();

  std::vector<WebId> numbers(classes.getNumClasses(), kNoWeb);
  webs_[id].resize(function.locals.size(), kNoWeb);
  for (auto [local, info] : llvm::enumerate(function.locals)) {
    if (!RefersToObject(*info.type)) continue;
    WebId& web = numbers[classes[local]];
    if (web == kNoWeb) {
      web = facts_.size();
      facts_.resize(OnHeap(web) + 1);
      facts_[Escaping(web)].implies.push_back({OnHeap(web), std::nullopt});
    }
    webs_[id][local] = web;
  }
}

// Callers that are not seen here rely on the convention that the type gives. A
// recursive function is usually building a structure, so only a flat result is
// worth a copy there.
void Escapes::KeepConventions() {
  for (auto [id, function] : llvm::enumerate(module_.functions)) {
    if (function.linkage != Linkage::kInternal || function.is_callback ||
        !IsRelocatable(*function.result) ||
        (graph_.IsRecursive(id) && function.result->kind != TypeKind::kFlat)) {
      Establish(ReturnsBlock(id), {});
    }
  }
  for (const MethodTable& table : module_.method_tables) {
    for (const Function* method : table) {
      Establish(ReturnsBlock(graph_.IdOf(*method)), {});
    }
  }
}

// If every caller would put a result on the heap, it may as well be made there.
void Escapes::KeepUnwantedResults() {
  std::vector<llvm::SmallVector<FunctionId, 0>> forwarded(webs_.size());
  std::vector<FunctionId> pending;
  for (const Call& call : calls_) {
    if (Holds(OnHeap(call.result))) continue;
    if (is_returned_[call.result]) {
      forwarded[call.caller].push_back(call.callee);
    } else {
      pending.push_back(call.callee);
    }
  }
  std::vector<bool> is_wanted(webs_.size());
  while (!pending.empty()) {
    FunctionId next = pending.back();
    pending.pop_back();
    if (!is_wanted[next]) llvm::append_range(pending, forwarded[next]);
    is_wanted[next] = true;
  }
  for (FunctionId id = 0; id < webs_.size(); ++id) {
    if (!is_wanted[id]) Establish(ReturnsBlock(id), {});
  }
}

void Escapes::Establish(FactId fact, Escape reason) {
  llvm::SmallVector<std::pair<FactId, Escape>> pending = {{fact, reason}};
  while (!pending.empty()) {
    auto [next, why] = pending.pop_back_val();
    if (Holds(next)) continue;
    facts_[next].reason = why;
    for (const Implication& implied : facts_[next].implies) {
      pending.emplace_back(implied.fact, implied.reason.value_or(why));
    }
  }
}

}  // namespace refract::mir
