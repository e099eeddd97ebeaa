"""Reading products from their titles: with a lexicon for what it knows exactly, and a small model for the rest."""
