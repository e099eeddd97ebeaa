"""Files in, listings out: feeds, shops' exports, tables of products and folders of photos."""
