"""What is known of dressing without counting: dress codes, whole outfits, mismatches and wearers."""
