"""A search engine over the items of a store or a feed (thesis, 3.3), on Tantivy."""
