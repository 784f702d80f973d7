"""Questions about patients: reading them, ranking their genes and diseases, and learning from solved ones."""
