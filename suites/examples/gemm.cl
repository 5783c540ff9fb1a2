// C = A * B for row-major n x n matrices, where n is a multiple of every tile size.
//
// Macros from the host:
//   TILE_M, TILE_N    the rows and columns of C that a work-group computes
//   TILE_K            the columns of A, and rows of B, in one iteration of the outer loop
//   GROUP_M, GROUP_N  the work-group's size along the rows and the columns
//   WIDTH             the vector width of B and C
//   STRIDED           1: neighbouring work-items take neighbouring vectors; 0: each takes a block
//   LOCAL_A, LOCAL_B  whether the tile of A, or of B, is copied to local memory
//   PADDING           floats after each row of A's tile, against bank conflicts
//   UNROLL            the unroll factor of the inner loop

#define CONCATENATE_TOKENS(a, b) a##b
#define CONCATENATE(a, b) CONCATENATE_TOKENS(a, b)
#if WIDTH == 1
#define VECTOR float
#else
#define VECTOR CONCATENATE(float, WIDTH)
#endif

#define GROUP_SIZE (GROUP_M * GROUP_N)
#define TILE_VECTORS (TILE_N / WIDTH)
#define ITEM_ROWS (TILE_M / GROUP_M)
#define ITEM_VECTORS (TILE_VECTORS / GROUP_N)

// The position in the tile of a work-item's row r and vector v.
#define ROW(r) (get_local_id(1) * ITEM_ROWS + (r))
#if STRIDED
#define COLUMN(v) ((v) * GROUP_N + get_local_id(0))
#else
#define COLUMN(v) (get_local_id(0) * ITEM_VECTORS + (v))
#endif

kernel __attribute__((reqd_work_group_size(GROUP_N, GROUP_M, 1))) void gemm(
    global const float* restrict a, global const float* restrict b, global float* restrict c,
    int n) {
  const int row_vectors = n / WIDTH;
  const int item = get_local_id(1) * GROUP_N + get_local_id(0);
  const size_t first_row = get_group_id(1) * TILE_M;
  const size_t first_vector = get_group_id(0) * TILE_VECTORS;
  global const float* a_tile = a + first_row * n;
  global const VECTOR* b_tile = (global const VECTOR*)b + first_vector;
#if LOCAL_A
  local float a_copy[TILE_K][TILE_M + PADDING];  // transposed
#define A(row, k) a_copy[k][row]
#else
#define A(row, k) a_tile[(row) * n + (k)]
#endif
#if LOCAL_B
  local VECTOR b_copy[TILE_K][TILE_VECTORS];
#define B(k, column) b_copy[k][column]
#else
#define B(k, column) b_tile[(k) * row_vectors + (column)]
#endif

  VECTOR sums[ITEM_ROWS][ITEM_VECTORS];
  for (int r = 0; r < ITEM_ROWS; ++r) {
    for (int v = 0; v < ITEM_VECTORS; ++v) sums[r][v] = 0;
  }
  for (int base = 0; base < n; base += TILE_K) {
#if LOCAL_A
    for (int i = item; i < TILE_M * TILE_K; i += GROUP_SIZE)
      a_copy[i % TILE_K][i / TILE_K] = a_tile[i / TILE_K * n + i % TILE_K];
#endif
#if LOCAL_B
    for (int i = item; i < TILE_K * TILE_VECTORS; i += GROUP_SIZE)
      b_copy[i / TILE_VECTORS][i % TILE_VECTORS] =
          b_tile[i / TILE_VECTORS * row_vectors + i % TILE_VECTORS];
#endif
#if LOCAL_A || LOCAL_B
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
#pragma unroll UNROLL
    for (int k = 0; k < TILE_K; ++k) {
      VECTOR b_values[ITEM_VECTORS];
      for (int v = 0; v < ITEM_VECTORS; ++v) b_values[v] = B(k, COLUMN(v));
      for (int r = 0; r < ITEM_ROWS; ++r) {
        const float a_value = A(ROW(r), k);
        for (int v = 0; v < ITEM_VECTORS; ++v) sums[r][v] += a_value * b_values[v];
      }
    }
#if LOCAL_A || LOCAL_B
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    a_tile += TILE_K;
    b_tile += TILE_K * row_vectors;
  }
  global VECTOR* c_tile = (global VECTOR*)c + first_row * row_vectors + first_vector;
  for (int r = 0; r < ITEM_ROWS; ++r) {
    for (int v = 0; v < ITEM_VECTORS; ++v) c_tile[ROW(r) * row_vectors + COLUMN(v)] = sums[r][v];
  }
}
