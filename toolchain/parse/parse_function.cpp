// Functions, properties and `extern fn`, with their markers and parameters.

#include <bit>

#include "llvm/Support/SaveAndRestore.h"
#include "toolchain/parse/parser.h"

namespace refract::parse {
namespace {

using enum TokenKind;

// More than there are markers. Looking no further keeps the cost of a long run
// of statements such as `hot hot hot` linear.
constexpr unsigned kLongestMarkerRun = 24;

bool IsMarker(Word word) {
  switch (word) {
    case Word::kAlign:
    case Word::kAsync:
    case Word::kCold:
    case Word::kConst:
    case Word::kExport:
    case Word::kHot:
    case Word::kInline:
    case Word::kNaked:
    case Word::kNoinline:
    case Word::kNoreturn:
    case Word::kSection:
      return true;
    default:
      return false;
  }
}

bool TakesArgument(Word marker) {
  return marker == Word::kInline || marker == Word::kSection ||
         marker == Word::kAlign;
}

// Two markers that cannot go together, or null.
const char* FindConflict(const ast::Markers& markers) {
  const bool is_inline = markers.inlining == ast::Inlining::kHint ||
                         markers.inlining == ast::Inlining::kAlways;
  if (markers.is_cold && markers.is_hot) return "`cold` and `hot`";
  if (markers.is_cold && is_inline) return "`cold` and `inline`";
  if (markers.is_naked && is_inline) return "`naked` and `inline`";
  if (markers.is_const && markers.is_async) return "`const` and `async`";
  if (markers.is_const && markers.is_naked) return "`const` and `naked`";
  if (markers.is_const && markers.is_noreturn) return "`const` and `noreturn`";
  return nullptr;
}

ast::ContractKind ContractOf(Word word) {
  switch (word) {
    case Word::kBorrow:
      return ast::ContractKind::kBorrow;
    case Word::kBytes:
      return ast::ContractKind::kBytes;
    case Word::kRetain:
      return ast::ContractKind::kRetain;
    case Word::kRetainIn:
      return ast::ContractKind::kRetainIn;
    case Word::kConsume:
      return ast::ContractKind::kConsume;
    case Word::kOut:
      return ast::ContractKind::kOut;
    case Word::kAlias:
      return ast::ContractKind::kAlias;
    case Word::kProduce:
      return ast::ContractKind::kProduce;
    default:
      return ast::ContractKind::kNone;
  }
}

}  // namespace

// The number of tokens from here on that could be markers.
uint32_t Parser::MarkersSize() const {
  uint32_t size = 0;
  for (unsigned run = 0; run < kLongestMarkerRun && IsMarker(Peek(size).word);
       ++run) {
    const Word marker = Peek(size++).word;
    if (TakesArgument(marker) && At(kOpenParen, size)) size = AfterGroup(size);
  }
  return size;
}

bool Parser::AtFunction() const {
  const bool is_tracked =
      At(Word::kTracked) &&
      (AtOnSameLine(kFn, 1) ||
       (Peek(1).word == Word::kProp && AtOnSameLine(kName, 1)));
  const bool is_test =
      At(Word::kTest) &&
      AtOnSameLine(kFn, AtOnSameLine(kOpenParen, 1) ? AfterGroup(1) : 1);
  return At(kFn, MarkersSize()) || is_tracked || is_test ||
         (At(Word::kProp) && AtOnSameLine(kName, 1));
}

ast::Markers Parser::ParseMarkers() {
  ast::Markers markers;
  if (At(Word::kTest)) {
    SetMarker(markers.is_test);
    if (At(kOpenParen)) {
      const uint32_t open = Open(kOpenParen);
      markers.must_panic = Take(Word::kPanics);
      if (!markers.must_panic) FailExpected("`panics`");
      Close(open, "`)`");
    }
  }
  if (At(Word::kTracked)) SetMarker(markers.is_tracked);
  while (IsMarker(Peek().word)) ParseMarker(markers);
  return markers;
}

void Parser::ParseMarker(ast::Markers& markers) {
  switch (Peek().word) {
    case Word::kInline:
    case Word::kNoinline:
      return ParseInlining(markers.inlining);
    case Word::kCold:
      return SetMarker(markers.is_cold);
    case Word::kHot:
      return SetMarker(markers.is_hot);
    case Word::kNoreturn:
      return SetMarker(markers.is_noreturn);
    case Word::kConst:
      return SetMarker(markers.is_const);
    case Word::kAsync:
      return SetMarker(markers.is_async);
    case Word::kNaked:
      return SetMarker(markers.is_naked);
    default:
      return ParsePlacement(markers.placement);
  }
}

void Parser::SetMarker(bool& flag) {
  const ast::Name marker = TakeName();
  if (std::exchange(flag, true)) {
    Error(kTokenCode, marker.span, "`" + marker.text + "` is written twice");
  }
}

void Parser::ParsePlacement(ast::Placement& placement) {
  if (At(Word::kExport)) return SetMarker(placement.is_export);
  const bool is_section = At(Word::kSection);
  bool is_set = is_section ? !placement.section.empty() : placement.align != 0;
  SetMarker(is_set);
  const uint32_t open = Open(kOpenParen);
  const Span argument = Here();
  if (is_section) {
    placement.section = Value(Expect(kString));
    if (placement.section.empty()) {
      Error(kTokenCode, argument, "a section's name cannot be empty");
    }
  } else {
    placement.align = ParseSmallInteger();
    if (!std::has_single_bit(placement.align)) {
      Error(kTokenCode, argument, "an alignment must be a power of two");
    }
  }
  Close(open, "`)`");
}

void Parser::ParseInlining(ast::Inlining& inlining) {
  if (inlining != ast::Inlining::kDefault) {
    Error(kTokenCode, Here(),
          "a function takes only one of `inline` and `noinline`, once");
  }
  const bool is_inline = Advance().word == Word::kInline;
  inlining = is_inline ? ast::Inlining::kHint : ast::Inlining::kNever;
  if (!is_inline || !At(kOpenParen)) return;
  const uint32_t open = Open(kOpenParen);
  if (Take(Word::kAlways)) {
    inlining = ast::Inlining::kAlways;
  } else if (Take(Word::kNever)) {
    inlining = ast::Inlining::kNever;
  } else {
    FailExpected("`always` or `never`");
  }
  Close(open, "`)`");
}

void Parser::CheckMarkers(const ast::Markers& markers, Span span, Owner owner) {
  if (const char* conflict = FindConflict(markers)) {
    Error(kTokenCode, span,
          llvm::Twine("a function cannot be both ") + conflict);
  }
  if (markers.is_test && owner != Owner::kFile) {
    Error(kDeclarationCode, span, "a `test fn` is declared at top level");
  }
  const ast::Placement& placement = markers.placement;
  if ((owner == Owner::kImpl || owner == Owner::kTrait) &&
      (markers.is_naked || placement.is_export || placement.align != 0 ||
       !placement.section.empty())) {
    Error(kTokenCode, span,
          "a method cannot be marked `export`, `naked`, `section` or `align`");
  }
}

ast::FunctionDecl* Parser::ParseFunction(Owner owner) {
  const uint32_t header = position();
  auto* function = New<ast::FunctionDecl>(Here());
  function->markers = ParseMarkers();
  CheckMarkers(function->markers, From(function->span), owner);
  function->is_property = Advance().word == Word::kProp;
  if (function->is_property &&
      (owner == Owner::kBlock || owner == Owner::kTrait)) {
    Error(kDeclarationCode, function->span,
          "a property is declared in an `impl` or at top level");
  }
  ParseSignature(*function, owner);
  if (owner != Owner::kTrait || At(kOpenBrace) || failed()) {
    const llvm::SaveAndRestore returns(may_return_value_,
                                       function->result != nullptr);
    function->body = ParseBody(header);
  }
  return Finish(function);
}

void Parser::ParseSignature(ast::FunctionDecl& function, Owner owner) {
  const bool is_method = owner == Owner::kTrait || owner == Owner::kImpl;
  function.name = is_method && At(kDefault)
                      ? TakeName()
                      : ParseName("a name for the function");
  function.generics.params = ParseTypeParams();
  Vector<ast::Param> params;
  ParseList(kOpenParen, [&] { params.push_back(ParseParam(owner, params)); });
  function.params = Keep(params);
  if (At(kColon)) Fail(kTokenCode, "a function's result type follows `->`");
  if (Take(kArrow)) function.result = ParseType();
  function.generics.where = ParseWhere();
  if (function.is_property &&
      (params.size() != 1 || params[0].is_pack || !function.result)) {
    Error(kDeclarationCode, function.name.span,
          "a property has exactly one parameter, and a result type");
  }
}

ast::Param Parser::ParseParam(Owner owner, ast::List<ast::Param> earlier) {
  ast::Param param;
  if (At(kMut)) {
    Error(kTokenCode, SpanOf(Advance()),
          "a parameter cannot be `mut`; mark it `inout`, or copy it to a "
          "`let mut`");
  }
  if (Take(kSink)) {
    param.mode = ast::ParamMode::kSink;
  } else if (Take(kInout)) {
    param.mode = ast::ParamMode::kInout;
  }
  param.is_unique = At(kName, 1) && Take(Word::kUnique);
  param.is_pack = Take(kEllipsis);
  const bool is_receiver = At(Word::kSelf) && !At(kColon, 1) && !param.is_pack;
  param.name = ParseName("a parameter's name");

  if (!is_receiver) {
    param.type = ParseAnnotation(param.name);
  } else if (owner != Owner::kTrait && owner != Owner::kImpl) {
    Error(kDeclarationCode, param.name.span,
          "`self` needs a type outside a trait or `impl`");
  } else if (!earlier.empty()) {
    Error(kDeclarationCode, param.name.span,
          "`self` must be the first parameter");
  }
  if (param.is_pack && owner == Owner::kClosure) {
    Error(kDeclarationCode, param.name.span, "a closure cannot have a pack");
  } else if (!param.is_pack && !earlier.empty() && earlier.back().is_pack) {
    Error(kDeclarationCode, param.name.span,
          "packs must come after all the other parameters");
  }
  return param;
}

ast::FunctionDecl* Parser::ParseExternFunction() {
  auto* function = TakeAs<ast::FunctionDecl>();
  function->is_extern = true;
  if (!Take(kFn)) FailExpected("`fn` or `let` after `extern`");
  function->name = ParseName("a name for the function");
  if (At(kLess)) Fail(kDeclarationCode, "an `extern fn` cannot be generic");
  Vector<ast::Param> params;
  ParseList(kOpenParen, [&] {
    if (function->is_c_variadic) {
      Fail(kDeclarationCode, "`...` must come last");
    } else if (Take(kEllipsis)) {
      function->is_c_variadic = true;
      if (At(kName))
        Fail(kDeclarationCode, "an `extern fn` cannot have a pack");
    } else {
      ast::Param& param = params.emplace_back();
      param.name = ParseName("a parameter's name");
      param.type = ParseAnnotation(param.name);
      param.contract = ParseContract(/*of_result=*/false);
    }
  });
  function->params = Keep(params);
  if (Take(kArrow)) {
    function->result = ParseType();
    function->result_contract = ParseContract(/*of_result=*/true);
  }
  // These promise something about the callee, so it is safe to ignore them.
  while (At(Word::kPure) || At(Word::kNocallback)) Advance();
  if (At(kOpenBrace)) Fail(kDeclarationCode, "an `extern fn` has no body");
  return function;
}

ast::Contract Parser::ParseContract(bool of_result) {
  using enum ast::ContractKind;
  ast::Contract contract{.kind = ContractOf(Peek().word)};
  if (contract.kind == ast::ContractKind::kNone) return contract;
  const ast::Name word = TakeName();
  if (of_result != (contract.kind == kAlias || contract.kind == kProduce)) {
    Error(kDeclarationCode, word.span,
          "`" + word.text + "` is a contract for a " +
              (of_result ? "parameter, not a result"
                         : "result, not a parameter"));
  }
  if (contract.kind == kRetainIn || contract.kind == kProduce) {
    const uint32_t open = Open(kOpenParen);
    if (contract.kind == kRetainIn) {
      contract.holder = ParseSmallInteger();
    } else {
      contract.deallocator = ParseName("the function that frees it").text;
    }
    Close(open, "`)`");
  }
  contract.span = From(word.span);
  return contract;
}

}  // namespace refract::parse
