// The numbers come in columns, which travel several times faster than a map for each edge.
UNWIND range(0, size($edge) - 1) AS row
MATCH ()-[edge]->()
WHERE elementId(edge) = $edge[row]
SET edge += {
  count: $count[row], posts: $posts[row], authors: $authors[row], total: $total[row], share: $share[row],
  lift: $lift[row], weight: $weight[row], distinctiveness: $distinctiveness[row], rank: $rank[row]}
