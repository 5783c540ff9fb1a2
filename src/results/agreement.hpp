// Tells from two results whether both versions of a case did the same work, with the same outcome.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plan/work_counters.hpp"
#include "results/interleaved.hpp"
#include "results/result.hpp"
#include "support/text.hpp"

namespace clbench {

// The parts of a result that describe its work.
struct WorkDescription {
  const WorkCounters& counters;
  const std::vector<BufferFingerprint>& buffers;
};

// Returns the first difference in the work counters, or in the size of a buffer that both versions
// have and that is not scratch. If `compares_inputs`, the initial values count too.
std::optional<std::string> find_work_difference(const WorkDescription& baseline,
                                                const WorkDescription& candidate,
                                                bool compares_inputs);

// Returns the names of the outputs that both versions have and whose contents are not identical.
StringList find_changed_outputs(const WorkDescription& baseline, const WorkDescription& candidate);

// Returns the agreement of versions whose shared outputs all agree. It is unverified if every
// buffer that the kernels write is scratch, or if NEW neither keeps nor checks an output of OLD.
Agreement conclude_agreement(const WorkDescription& baseline, const WorkDescription& candidate);

// Returns the agreement of versions whose outputs differ as `description` says. If an input was
// renamed, the work differs instead, because a buffer's name seeds its generated values.
Agreement conclude_disagreement(const WorkDescription& baseline, const WorkDescription& candidate,
                                const std::string& description);

// Decides on stored results, which hold hashes and checks but no values. Both cases have run.
Agreement check_stored_agreement(const CaseResult& baseline, const CaseResult& candidate);

}  // namespace clbench
