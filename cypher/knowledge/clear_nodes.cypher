// The styles and outfits that the new knowledge has no use for, unless a user's own edge holds on to one.
MATCH (node:Style|Outfit)
WHERE node.fkg AND NOT EXISTS { (node)--() }
DELETE node
