UNWIND $keys AS key
MATCH (product:FkgProduct {key: key})
DETACH DELETE product
