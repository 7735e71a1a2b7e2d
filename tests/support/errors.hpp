#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>

#include "core/error.hpp"

namespace flow3d::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// The message of the error that the work must throw, with this status.
inline std::string error_from(const std::function<void()>& work,
                              ExitStatus status = ExitStatus::bad_input) {
  try {
    work();
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), status) << error.what();
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return "";
}

}  // namespace flow3d::test
