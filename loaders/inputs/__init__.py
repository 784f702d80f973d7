"""What users query with: gene lists, result tables, typed terms and phenopackets."""
