// Times single-threaded host libraries: the median of 21 runs with warm caches. Reads one request
// per line, "OPERATION INPUT_FILE COUNT [LENGTH]", and prints the time in ns.
#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <numeric>
#include <ratio>
#include <sstream>
#include <string>
#include <vector>

#include <hwy/contrib/sort/vqsort.h>

namespace {

using Keys = std::vector<uint32_t>;

// Each run starts from a fresh copy, which is not timed.
template <class Run>
double measure_median_ns(const Keys& input, size_t run_count, Run run) {
  std::vector<double> times(run_count);
  Keys keys;
  for (double& time : times) {
    keys = input;
    const auto start = std::chrono::steady_clock::now();
    run(keys);
    asm volatile("" : : "r"(keys.data()) : "memory");
    time =
        std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times);
  return times[run_count / 2];
}

double time_operation(const std::string& operation, const Keys& input, size_t length) {
  if (operation == "std_sort")
    return measure_median_ns(input, 3, [](Keys& keys) {
      std::sort(keys.begin(), keys.end());  // NOLINT(modernize-use-ranges): the measured peer
    });
  if (operation == "std_scan") {
    return measure_median_ns(input, 21, [&](Keys& out) {
      std::exclusive_scan(input.begin(), input.end(), out.begin(), 0U);
    });
  }
  const hwy::Sorter sorter;
  return measure_median_ns(input, 21, [&](Keys& keys) {
    for (size_t offset = 0; offset < keys.size(); offset += length)
      sorter(&keys[offset], length, hwy::SortAscending());
  });
}

}  // namespace

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    std::string operation;
    std::string path;
    size_t count = 0;
    size_t length = 0;
    std::istringstream(line) >> operation >> path >> count >> length;
    Keys input(count);
    if (!std::ifstream(path, std::ios::binary)
             .read(reinterpret_cast<char*>(input.data()), long(4 * count)))
      return 1;
    std::cout << time_operation(operation, input, length > 0 ? length : count) << '\n'
              << std::flush;
  }
}
