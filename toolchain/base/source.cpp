#include "toolchain/base/source.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "llvm/Support/MemoryBuffer.h"

namespace refract {
namespace {

constexpr llvm::StringLiteral kByteOrderMark = "\xEF\xBB\xBF";

std::vector<uint32_t> FindLineStarts(llvm::StringRef text) {
  std::vector<uint32_t> starts = {0};
  for (size_t at = text.find('\n'); at != llvm::StringRef::npos;
       at = text.find('\n', at + 1)) {
    starts.push_back(static_cast<uint32_t>(at + 1));
  }
  return starts;
}

// The line that holds `offset`, counted from 1.
uint32_t LineOf(const std::vector<uint32_t>& starts, uint32_t offset) {
  return static_cast<uint32_t>(std::ranges::upper_bound(starts, offset) -
                               starts.begin());
}

}  // namespace

FileId SourceManager::Add(std::string path, std::string stable_path,
                          std::string text) {
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  std::vector<uint32_t> line_starts = FindLineStarts(text);
  const std::scoped_lock lock(mutex_);
  files_.push_back({std::move(path), std::move(stable_path), std::move(text),
                    std::move(line_starts)});
  return static_cast<FileId>(files_.size());
}

FileId SourceManager::AddForeign(llvm::StringRef path) {
  const std::scoped_lock lock(foreign_mutex_);
  auto [entry, is_new] = foreign_files_.try_emplace(path, 0);
  if (!is_new) return entry->second;
  if (auto text = llvm::MemoryBuffer::getFile(path)) {
    entry->second = Add(path.str(), path.str(), (*text)->getBuffer().str());
  }
  return entry->second;
}

llvm::StringRef SourceManager::Path(FileId file) const {
  return Get(file).path;
}

llvm::StringRef SourceManager::StablePath(FileId file) const {
  return Get(file).stable_path;
}

llvm::StringRef SourceManager::Text(FileId file) const {
  return Get(file).text;
}

Position SourceManager::Locate(Span span) const {
  if (!span.IsValid()) return {};
  const File& file = Get(span.file);
  const uint32_t line = LineOf(file.line_starts, span.begin);
  return {file.path, line, span.begin - file.line_starts[line - 1] + 1};
}

Span SourceManager::SpanAt(FileId file, uint32_t line, uint32_t column) const {
  const File& found = Get(file);
  const size_t size = found.text.size();
  const size_t index =
      std::clamp<size_t>(line, 1, found.line_starts.size()) - 1;
  const size_t begin = std::min<size_t>(
      found.line_starts[index] + std::max(column, 1U) - 1, size);
  return {file, static_cast<uint32_t>(begin),
          static_cast<uint32_t>(std::min(begin + 1, size))};
}

llvm::StringRef SourceManager::LineText(Span span) const {
  if (!span.IsValid()) return {};
  const File& file = Get(span.file);
  const uint32_t line = LineOf(file.line_starts, span.begin);
  const size_t end = line < file.line_starts.size() ? file.line_starts[line] - 1
                                                    : file.text.size();
  llvm::StringRef text =
      llvm::StringRef(file.text).slice(file.line_starts[line - 1], end);
  text.consume_back("\r");
  return text;
}

// A file never changes or moves once added, so it can be read without the lock.
const SourceManager::File& SourceManager::Get(FileId file) const {
  const std::scoped_lock lock(mutex_);
  assert(file != 0 && file <= files_.size() && "not a file of this manager");
  return files_[file - 1];
}

}  // namespace refract
