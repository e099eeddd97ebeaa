MATCH (product:FkgProduct)
WHERE product.key STARTS WITH $prefix
RETURN properties(product) AS product
