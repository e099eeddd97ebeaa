UNWIND $rows AS row
MERGE (product:FkgProduct {key: row.key})
ON CREATE SET product.fkg = true, product.catalogue = $name
SET product += row
