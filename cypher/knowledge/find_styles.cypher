MATCH (style:Style)
WHERE style.key IN $keys
RETURN style.key AS key
