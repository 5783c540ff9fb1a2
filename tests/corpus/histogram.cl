// Counts bytes in 16 bins, with local and global atomics.
kernel void histogram(global const uchar* x, global int* y) {
  local int bins[16];
  const int lane = get_local_id(0);
  if (lane < 16) bins[lane] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&bins[x[get_global_id(0)] >> 4]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane < 16) atomic_add(&y[lane], bins[lane]);
}
