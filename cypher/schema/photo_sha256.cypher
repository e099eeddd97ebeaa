CREATE INDEX fkg_photo_sha256 IF NOT EXISTS FOR (node:Photo) ON (node.sha256)
