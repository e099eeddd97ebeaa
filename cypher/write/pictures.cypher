MATCH (person:Person)
WHERE person.picture IS NOT NULL
RETURN person.picture AS picture
UNION
MATCH (product:FkgProduct)
WHERE product.picture IS NOT NULL
RETURN product.picture AS picture
