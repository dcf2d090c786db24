"""One crawl on many machines. A site has one owner at a time (thesis, 3.1), and Dask schedules."""
