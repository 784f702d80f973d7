"""The figures of docs/accuracy.md and docs/papers.md."""
