// All that is counted. `looks` repeats a post's people and garments as text, so nothing but AT is walked.
// A row holds a page of posts, since the driver spends more on a row than on its contents.
MATCH (post:Post)
WITH collect(post) AS posts
UNWIND range(0, size(posts) - 1, $page) AS first
CALL (posts, first) {
  UNWIND posts[first..first + $page] AS post
  OPTIONAL MATCH (post)-[at:AT]->(occasion)
  RETURN collect([
    elementId(post), occasion.name, at.source, post.taken_at.epochSeconds,
    post.season, post.country, post.city, post.url, post.hashtags, post.looks
  ]) AS page
}
RETURN page
