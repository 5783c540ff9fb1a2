// Breadth-first search, one level per launch.
typedef struct {
  int first_edge;
  int edge_count;
} Node;

kernel void visit(global const Node* nodes, global const int* edges, global int* depths, int depth,
                  global int* found) {
  const int id = get_global_id(0);
  if (atomic_or(&depths[id], 0) != depth) return;
  const Node node = nodes[id];
  for (int e = node.first_edge; e < node.first_edge + node.edge_count; ++e) {
    if (atomic_cmpxchg(&depths[edges[e]], -1, depth + 1) == -1) atomic_inc(found);
  }
}
