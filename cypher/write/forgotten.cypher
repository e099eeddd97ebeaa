// Nothing is ever unforgotten, so a reader that has as many hashes as there are has them all.
MATCH (node:FkgForgotten)
WITH count(node) AS stored
WHERE stored <> $known
MATCH (node:FkgForgotten)
RETURN node.hash AS hash
