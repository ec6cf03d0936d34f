#include "toolchain/driver/timings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace refract::driver {

void Timings::EndPhase(llvm::StringLiteral name) {
  Clock::time_point now = Clock::now();
  phases_.emplace_back(name, now - phase_start_);
  phase_start_ = now;
}

void Timings::EndBackEnd(const lower::Times& times) {
  phases_.emplace_back("lower", times.lower);
  phases_.emplace_back("optimize", times.optimize);
  phases_.emplace_back("emit", times.emit);
  phase_start_ = Clock::now();
}

void Timings::EndAll() { phases_.emplace_back("total", Clock::now() - start_); }

void Timings::Print(llvm::StringRef target, DiagnosticFormat format,
                    llvm::raw_ostream& out) const {
  if (phases_.empty()) return;
  if (format == DiagnosticFormat::kText) {
    out << "timings" << (target.empty() ? "" : " for ") << target << ": ";
    llvm::ListSeparator comma;
    for (const auto& [name, time] : phases_) {
      out << comma << llvm::formatv("{0} {1:f1} ms", name, time.count());
    }
  } else {
    llvm::json::OStream json(out);
    json.object([&] {
      json.attribute("kind", "timings");
      json.attribute("schemaVersion", 1);
      json.attribute("target", target.empty() ? llvm::json::Value(nullptr)
                                              : llvm::json::Value(target));
      json.attributeObject("milliseconds", [&] {
        for (const auto& [name, time] : phases_) {
          json.attributeBegin(name);
          json.rawValue(llvm::formatv("{0:f3}", time.count()).str());
          json.attributeEnd();
        }
      });
    });
  }
  out << '\n';
}

}  // namespace refract::driver
