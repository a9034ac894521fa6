"""Claims and evidence in, findings and ratings out."""
