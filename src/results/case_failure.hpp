// Which results make a command fail.
#pragma once

#include "plan/status.hpp"
#include "results/result.hpp"

namespace clbench {

// An `unchecked` case fails if its checks prove nothing, or if it could not be sanitized, which its
// message then says. It does not fail for having no checks.
inline bool has_failed(const CaseResult& result) {
  if (result.status != Status::unchecked) return is_failure(result.status);
  return !result.checks.empty() || (result.settings.sanitize && !result.message.empty());
}

}  // namespace clbench
