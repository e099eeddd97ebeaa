CREATE INDEX fkg_wears_at_ranking IF NOT EXISTS FOR ()-[edge:WEARS_AT]-() ON (edge.ranking, edge.rank)
