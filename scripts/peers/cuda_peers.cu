// Times NVIDIA's libraries as clbench times a hot case: the median of 21 runs, each queued behind
// a running kernel. Reads one request per line, "OPERATION INPUT_FILE COUNT [LENGTH]", and prints
// the time in ns.
#include <algorithm>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <sstream>
#include <vector>

#include <cub/cub.cuh>
#include <curand.h>
#include <thrust/complex.h>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

namespace {

template <class T>
using DeviceVector = thrust::device_vector<T>;
using Complex = thrust::complex<float>;

struct Request {
  std::string input_path;
  size_t count = 0;
  size_t length = 0;
};

template <class Status>
void check_status(Status status) {
  if (status != Status(0)) throw std::runtime_error("CUDA error " + std::to_string(int(status)));
}

template <class T>
T* get_pointer(DeviceVector<T>& vector) {
  return thrust::raw_pointer_cast(vector.data());
}

template <class T>
DeviceVector<T> load_input(const Request& request) {
  std::vector<T> values(request.count);
  std::ifstream file(request.input_path, std::ios::binary);
  file.exceptions(std::ios::failbit);
  file.read(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
  return values;
}

__global__ void busy_wait(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) continue;
}

double measure_median_ns(const std::function<void()>& run) {
  cudaEvent_t begin;
  cudaEvent_t end;
  check_status(cudaEventCreate(&begin));
  check_status(cudaEventCreate(&end));
  run();
  std::vector<float> times(21);
  for (float& milliseconds : times) {
    busy_wait<<<1, 1>>>(1000000);
    check_status(cudaEventRecord(begin));
    run();
    check_status(cudaEventRecord(end));
    check_status(cudaEventSynchronize(end));
    check_status(cudaEventElapsedTime(&milliseconds, begin, end));
  }
  check_status(cudaGetLastError());
  std::sort(times.begin(), times.end());
  return 1e6 * times[times.size() / 2];
}

// The first `call`, with a null pointer, queries the size of the temporary storage.
template <class Call>
double time_cub(Call call) {
  size_t bytes = 0;
  check_status(call(nullptr, bytes));
  DeviceVector<char> temp_storage(bytes + 1);
  return measure_median_ns([&] { check_status(call(get_pointer(temp_storage), bytes)); });
}

template <class Key>
double time_sort_keys(const Request& request) {
  DeviceVector<Key> in = load_input<Key>(request), out(request.count);
  return time_cub([&](void* temp_storage, size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(temp_storage, bytes, get_pointer(in), get_pointer(out),
                                          int(request.count));
  });
}

template <class Key>
double time_sort_pairs(const Request& request) {
  DeviceVector<Key> in = load_input<Key>(request), out(request.count);
  DeviceVector<unsigned> values(request.count), sorted(request.count);
  thrust::sequence(values.begin(), values.end());
  return time_cub([&](void* temp_storage, size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(temp_storage, bytes, get_pointer(in), get_pointer(out),
                                           get_pointer(values), get_pointer(sorted),
                                           int(request.count));
  });
}

double time_segmented_sort(const Request& request) {
  const int array_count = request.count / request.length;
  DeviceVector<int> in = load_input<int>(request), out(request.count), offsets(array_count + 1);
  thrust::sequence(offsets.begin(), offsets.end(), 0, int(request.length));
  return time_cub([&](void* temp_storage, size_t& bytes) {
    return cub::DeviceSegmentedSort::SortKeys(temp_storage, bytes, get_pointer(in),
                                              get_pointer(out), request.count, array_count,
                                              get_pointer(offsets), get_pointer(offsets) + 1);
  });
}

template <int block_threads, int radix_bits>
__global__ void sort_blocks(const int* in, int* out) {
  using Sort =
      cub::BlockRadixSort<int, block_threads, 2048 / block_threads, cub::NullType, radix_bits>;
  __shared__ typename Sort::TempStorage temp_storage;
  int keys[2048 / block_threads];
  cub::LoadDirectStriped<block_threads>(threadIdx.x, in + blockIdx.x * 2048, keys);
  Sort(temp_storage).SortBlockedToStriped(keys);
  cub::StoreDirectStriped<block_threads>(threadIdx.x, out + blockIdx.x * 2048, keys);
}

// Sorts arrays of 2048 keys, and returns the best time over several block sizes and radix widths.
double time_block_sort(const Request& request) {
  DeviceVector<int> in = load_input<int>(request), out(request.count);
  const auto time_kernel = [&](auto kernel, int block_threads) {
    return measure_median_ns([&] {
      kernel<<<request.count / 2048, block_threads>>>(get_pointer(in), get_pointer(out));
    });
  };
  return std::min({time_kernel(sort_blocks<64, 4>, 64), time_kernel(sort_blocks<64, 6>, 64),
                   time_kernel(sort_blocks<128, 4>, 128), time_kernel(sort_blocks<128, 5>, 128),
                   time_kernel(sort_blocks<128, 6>, 128), time_kernel(sort_blocks<256, 4>, 256)});
}

double time_scan(const Request& request) {
  DeviceVector<unsigned> in = load_input<unsigned>(request), out(request.count);
  return time_cub([&](void* temp_storage, size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(temp_storage, bytes, get_pointer(in), get_pointer(out),
                                         int(request.count));
  });
}

double time_sum(const Request& request) {
  DeviceVector<float> in = load_input<float>(request), out(1);
  return time_cub([&](void* temp_storage, size_t& bytes) {
    return cub::DeviceReduce::Sum(temp_storage, bytes, get_pointer(in), get_pointer(out),
                                  int(request.count));
  });
}

template <curandRngType_t kind>
double time_curand(const Request& request) {
  DeviceVector<float> out(request.count);
  curandGenerator_t generator;
  check_status(curandCreateGenerator(&generator, kind));
  const double time = measure_median_ns(
      [&] { check_status(curandGenerateUniform(generator, get_pointer(out), request.count)); });
  check_status(curandDestroyGenerator(generator));
  return time;
}

struct Atanh {
  __device__ Complex operator()(Complex z) const { return thrust::atanh(z); }
};

double time_complex_atanh(const Request& request) {
  DeviceVector<Complex> in = load_input<Complex>(request), out(request.count);
  return measure_median_ns([&] {
    thrust::transform(thrust::cuda::par_nosync, in.begin(), in.end(), out.begin(), Atanh());
  });
}

double time_copy(const Request& request) {
  DeviceVector<unsigned> in = load_input<unsigned>(request), out(request.count);
  return measure_median_ns([&] {
    check_status(cudaMemcpyAsync(get_pointer(out), get_pointer(in), 4 * request.count,
                                 cudaMemcpyDeviceToDevice));
  });
}

}  // namespace

int main() {
  const std::map<std::string, double (*)(const Request&)> operations{
      {"sort_uint", time_sort_keys<unsigned>},
      {"sort_float", time_sort_keys<float>},
      {"sort_ulong", time_sort_keys<uint64_t>},
      {"sort_uint_pairs", time_sort_pairs<unsigned>},
      {"sort_float_pairs", time_sort_pairs<float>},
      {"segmented_sort", time_segmented_sort},
      {"block_sort", time_block_sort},
      {"scan", time_scan},
      {"sum", time_sum},
      {"xorwow", time_curand<CURAND_RNG_PSEUDO_DEFAULT>},
      {"philox", time_curand<CURAND_RNG_PSEUDO_PHILOX4_32_10>},
      {"atanh", time_complex_atanh},
      {"copy", time_copy}};
  for (std::string line; std::getline(std::cin, line);) {
    std::string operation;
    Request request;
    std::istringstream(line) >> operation >> request.input_path >> request.count >> request.length;
    std::cout << operations.at(operation)(request) << std::endl;
  }
}
