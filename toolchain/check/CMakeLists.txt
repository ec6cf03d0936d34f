refract_library(refract_check
  SOURCES
    builtin.cpp c_interface.cpp c_text.cpp
    check.cpp constants.cpp context.cpp declare.cpp evaluate.cpp
    exact.cpp gaps.cpp globals.cpp instances.cpp library_calls.cpp library_names.cpp
    load_modules.cpp lookup.cpp members.cpp
    pin_buffers.cpp plain_data.cpp resolve_type.cpp source_tree.cpp
    test_entry.cpp traits.cpp types.cpp validate.cpp validate_traits.cpp
    body/aggregates.cpp body/assignment.cpp body/body.cpp body/branches.cpp
    body/casts.cpp body/check_function.cpp body/coerce.cpp body/collections.cpp
    body/defaults.cpp body/expressions.cpp body/indexing.cpp body/literals.cpp
    body/loops.cpp body/operators.cpp body/optionals.cpp body/paths.cpp
    body/patterns.cpp body/places.cpp body/pointers.cpp body/returns.cpp
    body/statements.cpp body/strings.cpp body/tasks.cpp body/tree_builder.cpp
    calls/apply.cpp calls/arguments.cpp calls/calls.cpp calls/dyn.cpp
    calls/explain_call.cpp calls/foreign.cpp calls/inline_assembly.cpp
    calls/intrinsics.cpp calls/match_call.cpp calls/overloads.cpp
    calls/pointer_members.cpp calls/printing.cpp calls/queries.cpp
    calls/raw_queries.cpp calls/reflect_queries.cpp
  DEPS refract_base refract_parse refract_targets
  LLVM targetparser)
