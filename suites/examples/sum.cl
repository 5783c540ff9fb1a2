// Each work-group adds up its part of the values in local memory. The group size is a power of two.
kernel void group_sums(global const float* values, uint n, global float* sums,
                       local float* temp_storage) {
  const uint local_id = get_local_id(0);
  float sum = 0;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) sum += values[i];
  temp_storage[local_id] = sum;
  for (uint step = get_local_size(0) / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (local_id < step) temp_storage[local_id] += temp_storage[local_id + step];
  }
  if (local_id == 0) sums[get_group_id(0)] = temp_storage[0];
}
