// The plain way to count whatToWear: walk the facts. It leaves out the regions in view, so it does a little less.
MATCH (post:Post)
WHERE ($country IS NULL OR post.country = $country)
  AND ($city IS NULL OR post.city = $city)
  AND ($season IS NULL OR post.season = toLower($season))
  AND ($months IS NULL OR post.taken_at.month IN $months)
  AND ($hashtag IS NULL OR $hashtag IN post.hashtags)
  AND ($countries IS NULL OR post.country IN $countries)
  AND ($cities IS NULL OR post.city IN $cities)
  AND ($hashtags IS NULL OR any(hashtag IN $hashtags WHERE hashtag IN post.hashtags))
  AND all(wanted IN coalesce($columns, []) WHERE any(pair IN [own IN post.columns | split(own, '=')]
    WHERE pair[0] = wanted.name AND coalesce(pair[1] IN wanted.values, wanted.min <= toFloat(pair[1]) <= wanted.max)))
  AND ($since IS NULL OR date(post.taken_at) >= date($since))
  AND ($until IS NULL OR date(post.taken_at) <= date($until))
  AND ($statedOccasion IS NULL OR NOT EXISTS { (post)-[:AT {source: 'picture'}]->() })
WITH post, CASE WHEN $occasion IN [(post)-[:AT]->(occasion) | occasion.name] THEN post END AS there
MATCH (post)-[:SHOWS]->(person)
WHERE ($gender IS NULL OR person.gender = toLower($gender))
  AND ($ageGroup IS NULL OR person.age_group = toLower($ageGroup))
MATCH (person)-[:WEARS]->(garment)
RETURN
  garment.category AS category,
  [name IN $by | head([(garment)-[:HAS_ATTRIBUTE]->(attribute {dimension: name}) | attribute.value])] AS values,
  count(there) AS count, count(DISTINCT there) AS posts, count(DISTINCT there.author) AS authors, count(*) AS anywhere
