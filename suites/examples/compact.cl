// Appends the values above `threshold` to `selected`, in no particular order. Each work-group
// counts its values in local memory, and reserves their range with one global atomic.
kernel void compact(global const float* values, float threshold, global float* selected,
                    global int* selected_count) {
  local int group_count;
  local int group_offset;
  const float value = values[get_global_id(0)];
  const bool is_selected = value > threshold;

  if (get_local_id(0) == 0) group_count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const int rank = is_selected ? atomic_inc(&group_count) : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) group_offset = atomic_add(selected_count, group_count);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (is_selected) selected[group_offset + rank] = value;
}
