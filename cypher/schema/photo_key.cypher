CREATE INDEX fkg_photo_key IF NOT EXISTS FOR (node:Photo) ON (node.key)
