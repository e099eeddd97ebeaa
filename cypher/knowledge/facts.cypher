// All that is counted. A row holds a page of posts in columns, since the driver spends more on a row than on its contents.
MATCH (post:Post)
WHERE post.revision >= $since
WITH collect(post) AS changed
UNWIND range(0, size(changed) - 1, $page) AS first
WITH changed[first..first + $page] AS posts
CALL (posts) {
  UNWIND range(0, size(posts) - 1) AS position
  WITH position, posts[position] AS post
  MATCH (post)-[:SHOWS]->(person:Person)
  RETURN collect(position) AS post_of_look, collect(person) AS people
}
CALL (people) {
  UNWIND range(0, size(people) - 1) AS position
  WITH position, people[position] AS person
  MATCH (person)-[:WEARS]->(garment:Garment)
  RETURN collect(position) AS look_of_garment, collect(garment) AS garments
}
CALL (garments) {
  UNWIND range(0, size(garments) - 1) AS position
  WITH position, garments[position] AS garment
  MATCH (garment)-[:HAS_ATTRIBUTE]->(attribute:Attribute)
  RETURN {garment: collect(position), name: collect(attribute.dimension + '=' + attribute.value)} AS attributes
}
WITH *, [post IN posts | head([(post)-[at:AT]->(:Occasion) | at])] AS ats
RETURN
  {
    id: [post IN posts | post.id],
    occasion: [at IN ats | endNode(at).name],
    source: [at IN ats | at.source],
    // Days since 1970, by the post's own clock.
    day: [post IN posts | toInteger(floor((post.taken_at.epochSeconds + post.taken_at.offsetSeconds) / 86400.0))],
    season: [post IN posts | post.season],
    country: [post IN posts | post.country],
    city: [post IN posts | post.city],
    url: [post IN posts | post.url],
    author: [post IN posts | post.author],
    hashtags: [post IN posts | post.hashtags],
    columns: [post IN posts | post.columns]
  } AS posts,
  {
    post: post_of_look,
    node: [person IN people | elementId(person)],
    gender: [person IN people | person.gender],
    age_group: [person IN people | person.age_group],
    visible: [person IN people | person.visible],
    picture: [person IN people | person.picture]
  } AS looks,
  {
    look: look_of_garment,
    category: [garment IN garments | garment.category],
    embedding: [garment IN garments | garment.embedding]
  } AS garments,
  attributes
