#include "toolchain/base/input_log.h"

#include <fstream>

#include "tests/unit/folder_test.h"
#include "toolchain/base/wire.h"

namespace refract {
namespace {

class Inputs : public FolderTest {
 protected:
  void Write(const std::string& name, const char* text) {
    std::ofstream(PathOf(name)) << text;
  }
  InputLog log_;
};

TEST_F(Inputs, AnEditShowsHoweverSoonItComes) {
  Write("a", "one");
  log_.Add(PathOf("a"));
  Write("a", "two");
  EXPECT_FALSE(AreUnchanged(log_.all()));
  Write("a", "one");
  EXPECT_TRUE(AreUnchanged(log_.all()));
}

TEST_F(Inputs, AFileThatAppearsShowsOnlyWhereItWasSought) {
  log_.Add(PathOf("sought"));
  log_.Add(PathOf(""));
  Write("other", "");
  EXPECT_TRUE(AreUnchanged(log_.all()));
  Write("sought", "");
  EXPECT_FALSE(AreUnchanged(log_.all()));
}

TEST_F(Inputs, AListingIgnoresHiddenFiles) {
  log_.AddListing(PathOf(""));
  Write(".swap", "");
  EXPECT_TRUE(AreUnchanged(log_.all()));
  Write("new", "");
  EXPECT_FALSE(AreUnchanged(log_.all()));
}

TEST_F(Inputs, TwoStatesOfOneFileNeverMatch) {
  Write("a", "one");
  log_.Add(PathOf("a"));
  Write("a", "two");
  InputLog later;
  later.Add(PathOf("a"));
  log_.Merge(later.all());
  Write("a", "one");
  EXPECT_FALSE(AreUnchanged(log_.all()));
}

TEST(Wire, ReadsBackOnlyWhatIsWhole) {
  WireWriter out;
  out.Number(7);
  out.String({"\0\xff", 2});
  const std::string bytes = out.Finish();
  WireReader in = *WireReader::Open(bytes);
  EXPECT_EQ(in.Number(), 7U);
  EXPECT_EQ(in.String(), std::string("\0\xff", 2));
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_FALSE(WireReader::Open(bytes.substr(0, size))) << size;
  }
}

}  // namespace
}  // namespace refract
