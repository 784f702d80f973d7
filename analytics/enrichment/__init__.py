"""Tests of a gene set against diseases as people name them, or against functions."""
