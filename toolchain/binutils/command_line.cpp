#include "toolchain/binutils/command_line.h"

#include <system_error>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace refract::binutils {
namespace {

/// A reader that has seen enough, as `head` does, is no failure.
llvm::Error FlushResults() {
  llvm::outs().flush();
  std::error_code error = llvm::outs().error();
  llvm::outs().clear_error();
  if (!error || error == std::errc::broken_pipe) return llvm::Error::success();
  return Failure("cannot write the standard output: " + error.message());
}

}  // namespace

CommandLine::CommandLine(About about) : about_(about) {
  Set("-h --help", "Print this text", wants_help_, true);
  Set("-V --version", "Print the version", wants_version_, true);
}

void CommandLine::Add(llvm::StringRef spelling, llvm::StringRef help,
                      Action action) {
  Option option = {.help = help, .action = std::move(action)};
  for (llvm::StringRef word : llvm::split(spelling, ' ')) {
    (word.starts_with("-") ? option.names : option.values).push_back(word);
    for (Option& earlier : options_) llvm::erase(earlier.names, word);
  }
  options_.push_back(std::move(option));
}

void CommandLine::Store(llvm::StringRef spelling, llvm::StringRef help,
                        llvm::StringRef& setting) {
  Add(spelling, help, [&setting](Words values) {
    setting = values.front();
    return llvm::Error::success();
  });
}

void CommandLine::Collect(llvm::StringRef spelling, llvm::StringRef help,
                          std::vector<llvm::StringRef>& list) {
  Add(spelling, help, [&list](Words values) {
    list.push_back(values.front());
    return llvm::Error::success();
  });
}

void CommandLine::Accept(llvm::StringRef spelling, llvm::StringRef help) {
  Add(spelling, help, [](Words) { return llvm::Error::success(); });
}

void CommandLine::ReadBareLettersWhile(std::function<bool()> condition) {
  wants_bare_letters_ = std::move(condition);
}

int CommandLine::Run(llvm::ArrayRef<const char*> words,
                     llvm::function_ref<llvm::Error(Words)> work) {
  unread_.assign(words.rbegin(), words.rend());
  auto run = [&]() -> llvm::Error {
    if (auto error = Read()) return error;
    if (wants_help_) {
      PrintHelp();
    } else if (wants_version_) {
      llvm::outs() << "refract " << about_.name << ", compatible with "
                   << about_.family << ' ' << about_.name
                   << "\nLLVM version " LLVM_VERSION_STRING "\n";
    } else {
      return work(operands_);
    }
    return llvm::Error::success();
  };
  llvm::Error outcome = run();
  int status = 0;
  llvm::handleAllErrors(llvm::joinErrors(std::move(outcome), FlushResults()),
                        [&](const llvm::ErrorInfoBase& error) {
                          llvm::errs()
                              << "refract " << about_.name
                              << ": error: " << error.message() << '\n';
                          status = 1;
                        });
  return status;
}

const CommandLine::Option* CommandLine::Find(llvm::StringRef name) const {
  for (const Option& option : options_) {
    if (llvm::is_contained(option.names, name)) return &option;
  }
  return nullptr;
}

llvm::Error CommandLine::Read() {
  bool has_options = true;
  while (!unread_.empty()) {
    llvm::StringRef word = unread_.back();
    unread_.pop_back();
    // Only here is `@` special: `@rpath/x` as an option's value is no file.
    if (word.starts_with("@")) {
      if (auto error = ReadResponseFile(word)) return error;
    } else if (has_options && word == "--") {
      has_options = false;
    } else if (has_options && word.starts_with("-") && word != "-") {
      if (auto error = ReadOption(word)) return error;
    } else if (has_options && wants_bare_letters_()) {
      if (auto error = ReadLetters(word)) return error;
    } else {
      operands_.push_back(word);
    }
  }
  return llvm::Error::success();
}

llvm::Error CommandLine::ReadResponseFile(llvm::StringRef word) {
  llvm::SmallVector<const char*> words = {Save(word).data()};
  llvm::cl::ExpansionContext context(allocator_,
                                     llvm::cl::TokenizeGNUCommandLine);
  if (auto error = context.expandResponseFiles(words)) return error;
  if (words.size() == 1 && words.front() == word) {
    // With no such response file, the word is itself a file's name.
    operands_.push_back(word);
  } else {
    llvm::append_range(unread_, llvm::reverse(words));
  }
  return llvm::Error::success();
}

llvm::Error CommandLine::ReadOption(llvm::StringRef word) {
  if (const Option* option = Find(word)) return Apply(*option, word, {});
  if (!word.starts_with("--")) return ReadLetters(word);
  auto [name, value] = word.split('=');
  const Option* option = Find(name);
  if (!option) return Failure("the option `" + name + "` is not supported");
  if (option->values.empty()) return Failure("`" + name + "` takes no value");
  return Apply(*option, name, value);
}

llvm::Error CommandLine::ReadLetters(llvm::StringRef word) {
  llvm::StringRef letters = word;
  letters.consume_front("-");
  while (!letters.empty()) {
    llvm::StringRef name = Save("-" + letters.take_front());
    letters = letters.drop_front();
    const Option* option = Find(name);
    if (!option) {
      return Failure("the option `" + name + "`" +
                     (name == word ? "" : " in `" + word.str() + "`") +
                     " is not supported");
    }
    if (!option->values.empty() && !letters.empty()) {
      return Apply(*option, name, letters);
    }
    if (auto error = Apply(*option, name, {})) return error;
  }
  return llvm::Error::success();
}

llvm::Error CommandLine::Apply(const Option& option, llvm::StringRef name,
                               Words attached) {
  llvm::SmallVector<llvm::StringRef, 2> values(attached);
  while (values.size() < option.values.size() &&
         !option.values[values.size()].starts_with("[")) {
    if (unread_.empty()) {
      return Failure("`" + name + "` needs " + llvm::join(option.values, " "));
    }
    values.push_back(unread_.back());
    unread_.pop_back();
  }
  current_option_ = name;
  return Concerning(name, option.action(values));
}

void CommandLine::PrintHelp() const {
  constexpr unsigned kWidth = 36;
  auto print = [](llvm::StringRef spelling, llvm::StringRef help) {
    llvm::outs() << "  " << llvm::left_justify(spelling, kWidth);
    if (spelling.size() > kWidth) (llvm::outs() << '\n').indent(kWidth + 2);
    llvm::outs() << "  " << help << '\n';
  };
  llvm::outs() << "Usage: refract " << about_.name << ' ' << about_.usage
               << "\n\n";
  for (const Option& option : options_) {
    std::string spelling = llvm::join(option.names, ", ");
    for (llvm::StringRef value : option.values) {
      spelling += (value.starts_with("[") ? "" : " ") + value.str();
    }
    print(spelling, option.help);
  }
  print("@FILE", "Read more words from the file");
}

llvm::Error Concerning(const llvm::Twine& subject, llvm::Error error) {
  return llvm::handleErrors(
      std::move(error), [&](const llvm::ErrorInfoBase& cause) {
        return Failure("`" + subject + "`: " + cause.message());
      });
}

}  // namespace refract::binutils
