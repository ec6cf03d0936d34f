// Which types concern the collector. tests/memory runs programs that need it.

#include <gtest/gtest.h>

#include <cstdint>
#include <map>
#include <string>

#include "tests/unit/mir/compiled.h"

namespace refract::mir {
namespace {

/// The group of each type that `Root`, declared in `types`, reaches.
std::map<std::string, uint32_t> GroupsOf(llvm::StringRef types) {
  const Compiled compiled(
      (types + "\nfn main() { let mut roots: Vec<Root> = []\n roots.clear() }")
          .str());
  std::map<std::string, uint32_t> groups;
  for (const Type& type : compiled.module().types) {
    groups[type.name] = type.cycle_group;
  }
  return groups;
}

TEST(CycleGroups, AStructThatReachesItselfHasOne) {
  EXPECT_NE(GroupsOf("struct Root { next: Root? }").at("Root"), 0U);
}

TEST(CycleGroups, AVecOnTheWaySharesIt) {
  const auto groups = GroupsOf("struct Root { children: Vec<Root> }");
  EXPECT_NE(groups.at("Root"), 0U);
  EXPECT_EQ(groups.at("Vec<Root>"), groups.at("Root"));
}

TEST(CycleGroups, EnumsAloneHaveNone) {
  EXPECT_EQ(GroupsOf("enum Root { Leaf, Fork(Root, Root) }").at("Root"), 0U);
}

TEST(CycleGroups, AnEnumHasOneThroughAVec) {
  EXPECT_NE(GroupsOf("enum Root { Leaf, Fork(Vec<Root>) }").at("Root"), 0U);
}

TEST(CycleGroups, WhatOnlyHoldsACycleHasNone) {
  const auto groups = GroupsOf(R"(
    struct Ring { next: Ring? }
    struct Chain { next: Chain? }
    struct Root { ring: Ring, chain: Chain }
  )");
  EXPECT_EQ(groups.at("Root"), 0U);
  EXPECT_NE(groups.at("Ring"), 0U);
  EXPECT_NE(groups.at("Chain"), 0U);
  EXPECT_NE(groups.at("Ring"), groups.at("Chain"));
}

}  // namespace
}  // namespace refract::mir
