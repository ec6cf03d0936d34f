// Reads a tool's command line, and turns its outcome into an exit status.
//
// The syntax is that of GNU's tools: `-abc` is three options, a value follows
// as `-o X`, `-oX`, `--output X` or `--output=X`, options and operands mix, and
// `--` ends the options. A whole word is looked up before its letters are,
// which gives Apple's `-add_rpath`. LLVM's OptTable would need a generated
// table for each tool; here an option is declared together with its effect.

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/StringSaver.h"

namespace refract::binutils {

using Words = llvm::ArrayRef<llvm::StringRef>;

/// What `--help` and `--version` say of a tool.
struct About {
  llvm::StringRef name;
  /// Whose tool of that name it stands in for. Build systems choose their
  /// options by finding such words as "GNU strip" in the version.
  llvm::StringRef family = "GNU";
  llvm::StringRef usage;
};

class CommandLine {
 public:
  /// Takes the values that follow the option. They last as long as this object.
  using Action = std::function<llvm::Error(Words)>;

  explicit CommandLine(About about);
  CommandLine(const CommandLine&) = delete;
  CommandLine& operator=(const CommandLine&) = delete;

  /// `spelling` is the option's names and then a word for each of its values,
  /// as in "-o --output FILE". A value in brackets is optional, and can be
  /// given only after `=`. A name means what was last declared for it.
  void Add(llvm::StringRef spelling, llvm::StringRef help, Action action);
  /// An option that sets `setting` to `value`.
  template <typename T>
  void Set(llvm::StringRef spelling, llvm::StringRef help, T& setting,
           T value) {
    Add(spelling, help, [&setting, value](Words) {
      setting = value;
      return llvm::Error::success();
    });
  }
  /// An option whose last value counts.
  void Store(llvm::StringRef spelling, llvm::StringRef help,
             llvm::StringRef& setting);
  /// An option whose values all count.
  void Collect(llvm::StringRef spelling, llvm::StringRef help,
               std::vector<llvm::StringRef>& list);
  /// An option that asks for what the tool does anyway.
  void Accept(llvm::StringRef spelling, llvm::StringRef help);

  /// While `condition` holds, a word with no dash is letters, as in `ar rcs`.
  void ReadBareLettersWhile(std::function<bool()> condition);

  /// The option whose action is running, as the user spelt it.
  llvm::StringRef current_option() const { return current_option_; }
  /// A copy of `text` that lasts as long as this object.
  llvm::StringRef Save(const llvm::Twine& text) { return saver_.save(text); }

  /// Runs the actions of the options in `words` and then `work` on the
  /// operands, or prints the help or the version. Prints any errors.
  int Run(llvm::ArrayRef<const char*> words,
          llvm::function_ref<llvm::Error(Words)> work);

 private:
  struct Option {
    llvm::SmallVector<llvm::StringRef, 2> names;
    llvm::SmallVector<llvm::StringRef, 2> values;
    llvm::StringRef help;
    Action action;
  };

  const Option* Find(llvm::StringRef name) const;
  llvm::Error Read();
  llvm::Error ReadResponseFile(llvm::StringRef word);
  llvm::Error ReadOption(llvm::StringRef word);
  llvm::Error ReadLetters(llvm::StringRef word);
  llvm::Error Apply(const Option& option, llvm::StringRef name, Words attached);
  void PrintHelp() const;

  About about_;
  std::vector<Option> options_;
  std::function<bool()> wants_bare_letters_ = [] { return false; };
  llvm::BumpPtrAllocator allocator_;
  llvm::StringSaver saver_{allocator_};
  /// The words still to be read, the next one last.
  std::vector<llvm::StringRef> unread_;
  std::vector<llvm::StringRef> operands_;
  llvm::StringRef current_option_;
  bool wants_help_ = false;
  bool wants_version_ = false;
};

inline llvm::Error Failure(const llvm::Twine& message) {
  return llvm::createStringError(message);
}

/// `error` with "`subject`: " before each of its messages. Success stays so.
llvm::Error Concerning(const llvm::Twine& subject, llvm::Error error);

/// Reads `text` as a number in C's notation.
template <typename T>
llvm::Error ReadNumber(llvm::StringRef text, T& number) {
  if (!text.getAsInteger(0, number)) return llvm::Error::success();
  return Failure("`" + text + "` is not a number in range");
}

template <typename T>
struct Choice {
  llvm::StringRef name;
  T value;
};

/// Sets `setting` to the choice called `name`, or lists the choices.
template <typename T, typename Setting, size_t N>
llvm::Error Choose(llvm::StringRef name, const Choice<T> (&choices)[N],
                   Setting& setting) {
  std::string names;
  for (const Choice<T>& choice : choices) {
    if (choice.name == name) {
      setting = choice.value;
      return llvm::Error::success();
    }
    names += (names.empty() ? "" : ", ") + choice.name.str();
  }
  return Failure("`" + name + "` is not one of " + names);
}

}  // namespace refract::binutils
