grayset_data(explain src/explain/page)
