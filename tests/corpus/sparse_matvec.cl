// Multiplies a vector by a sparse matrix with 6 entries in each row.
kernel void sparse_matvec(global const float* values, global const int* columns,
                          global const float* x, global float* y) {
  const int i = get_global_id(0);
  float sum = 0.0f;
  for (int k = i * 6; k < i * 6 + 6; ++k) sum += values[k] * x[columns[k]];
  y[i] = sum;
}
