"""The version of genekg."""

VERSION = "0.2.0"
