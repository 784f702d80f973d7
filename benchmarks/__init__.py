"""Speed, memory and accuracy, measured on real servers. See docs/speed.md."""
