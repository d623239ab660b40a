"""Research papers: reading records, writing titles, scoring them."""
