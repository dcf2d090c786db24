"""Which addresses a site has, which of them are the same, and which to fetch next."""
