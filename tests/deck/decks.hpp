#pragma once

#include "case/case.hpp"
#include "deck/deck.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace flow3d::test {

inline Case read_text(const std::string& text, const Parameters& overrides = {}) {
  const Scratch scratch;
  return read_case({scratch.write("deck.xml", text)}, overrides);
}

struct Fault {
  const char* from;
  const char* to;
  const char* message;
};

/// Each is made on one line of the deck, and must be reported on that line.
inline void expect_faults(const std::string& text, const std::vector<Fault>& faults) {
  for (const Fault& fault : faults) {
    const std::string before = text.substr(0, text.find(fault.from));
    const auto line = 1 + std::count(before.begin(), before.end(), '\n');

    EXPECT_THAT(
        error_from([&] { read_text(replaced(text, fault.from, fault.to)); }),
        AllOf(HasSubstr("deck.xml:" + std::to_string(line) + ": "), HasSubstr(fault.message)));
  }
}

}  // namespace flow3d::test
