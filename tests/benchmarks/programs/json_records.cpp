// The twin of json_records.psm.

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "seeded.h"

// C++ has no JSON in its library. This is the design of `std.json`, with only
// the forms and the checks that the workload meets.

namespace {

class Writer {
 public:
  void Begin(char opening) {
    Raw({&opening, 1});
    needs_comma_ = false;
  }
  void End(char closing) {
    text_ += closing;
    needs_comma_ = true;
  }
  void Key(std::string_view name) {
    String(name);
    text_ += ':';
    needs_comma_ = false;
  }
  void String(std::string_view text) {
    Raw("\"");
    for (char c : text) {
      if (c == '"' || c == '\\') text_ += '\\';
      text_ += c;
    }
    text_ += '"';
  }
  void Raw(std::string_view json) {
    if (needs_comma_) text_ += ',';
    text_ += json;
    needs_comma_ = true;
  }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  bool needs_comma_ = false;
};

class Document {
 public:
  explicit Document(const std::string& source) : source_(source) { Value(); }

  std::span<const int> Children(int node) const {
    return std::span(links_).subspan(nodes_[node].first_link,
                                     nodes_[node].count);
  }
  std::string_view Raw(int node) const {
    return std::string_view(source_).substr(
        nodes_[node].start, nodes_[node].end - nodes_[node].start);
  }
  std::string Text(int node) const {
    std::string_view raw = Raw(node);
    std::string text;
    for (size_t at = 1; at + 1 < raw.size(); ++at)
      text += raw[at] == '\\' ? raw[++at] : raw[at];
    return text;
  }
  int Int(int node) const {
    int value = 0;
    std::from_chars(Raw(node).begin(), Raw(node).end(), value);
    return value;
  }
  int Member(int node, std::string_view name) const {
    for (int value : Children(node)) {
      if (Text(value - 1) == name) return value;
    }
    std::abort();
  }

 private:
  struct Node {
    int start = 0;
    int end = 0;
    int first_link = 0;
    int count = 0;
  };

  bool Accept(char wanted) {
    if (source_[at_] != wanted) return false;
    ++at_;
    return true;
  }
  void Expect(char wanted) {
    if (!Accept(wanted)) std::abort();
  }
  bool Word(std::string_view wanted) {
    if (source_.compare(at_, wanted.size(), wanted) != 0) return false;
    at_ += static_cast<int>(wanted.size());
    return true;
  }
  bool IsAtDigit() const { return source_[at_] >= '0' && source_[at_] <= '9'; }
  void SkipSpace() {
    while (Accept(' ') || Accept('\n') || Accept('\t') || Accept('\r')) {
    }
  }

  void Value() {
    SkipSpace();
    size_t node = nodes_.size();
    nodes_.push_back({.start = at_});
    if (Accept('"')) {
      while (!Accept('"')) {
        if (source_[at_] < ' ') std::abort();
        at_ += source_[at_] == '\\' ? 2 : 1;
      }
    } else if (Accept('-') || IsAtDigit()) {
      while (IsAtDigit()) ++at_;
    } else if (Accept('[')) {
      Container(node, ']');
    } else if (Accept('{')) {
      Container(node, '}');
    } else if (!Word("true") && !Word("false") && !Word("null")) {
      std::abort();
    }
    nodes_[node].end = at_;
    SkipSpace();
  }

  void Container(size_t node, char close) {
    int first = static_cast<int>(pending_.size());
    SkipSpace();
    while (!Accept(close)) {
      if (static_cast<int>(pending_.size()) > first) Expect(',');
      if (close == '}') {
        Value();
        Expect(':');
      }
      pending_.push_back(static_cast<int>(nodes_.size()));
      Value();
    }
    nodes_[node].first_link = static_cast<int>(links_.size());
    nodes_[node].count = static_cast<int>(pending_.size()) - first;
    links_.insert(links_.end(), pending_.begin() + first, pending_.end());
    pending_.resize(first);
  }

  const std::string& source_;
  int at_ = 0;
  std::vector<Node> nodes_;
  std::vector<int> links_;
  std::vector<int> pending_;
};

Writer Records(Random& random, int count) {
  Writer writer;
  writer.Begin('[');
  for (int id = 0; id < count; ++id) {
    writer.Begin('{');
    writer.Key("id");
    writer.Raw(std::to_string(id));
    writer.Key("name");
    writer.String(random.Word());
    writer.Key("active");
    writer.Raw(id % 3 != 0 ? "true" : "false");
    writer.Key("scores");
    writer.Begin('[');
    for (int i = 0; i < 4; ++i)
      writer.Raw(std::to_string(random.Below(100000)));
    writer.End(']');
    writer.End('}');
  }
  writer.End(']');
  return writer;
}

int64_t Total(const Document& document) {
  int64_t sum = 0;
  for (int record : document.Children(0)) {
    if (document.Raw(document.Member(record, "active")) != "true") continue;
    sum += static_cast<int64_t>(
        document.Text(document.Member(record, "name")).size());
    for (int score : document.Children(document.Member(record, "scores"))) {
      sum += document.Int(score);
    }
  }
  return sum;
}

}  // namespace

int main() {
  Random random;
  int64_t sum = 0;
  for (int round = 0; round < 10; ++round) {
    Writer writer = Records(random, 20000);
    for (int again = 0; again < 4; ++again)
      sum += Total(Document(writer.text()));
  }
  std::cout << sum << '\n';
}
